// Every vehicle in every frame of a recording.

import { VEHICLE_CELLS, readVehicle } from "./rows.js";
import { eachRow } from "./track.js";

/** @import { Reader } from "./track.js" */

export class Fleet {
  /**
   * @param {Reader} reader
   * @param {number} step Recorded frames for each one that was kept.
   */
  constructor(reader, step) {
    this.trips = Array.from({ length: reader.number() }, () => {
      const [first, last] = [reader.number() / step, reader.number() / step];
      const cells = new Int32Array((last - first + 1) * VEHICLE_CELLS);
      let filled = 0;
      /** @param {number} frame */
      const holdUntil = (frame) => {
        for (const end = (Math.min(frame, last + 1) - first) * VEHICLE_CELLS; filled < end; filled++) {
          cells[filled] = cells[filled - VEHICLE_CELLS];
        }
      };
      eachRow(reader.track(), (frame, row) => {
        holdUntil(frame / step);
        if (filled < cells.length) cells.set(row, (filled += VEHICLE_CELLS) - VEHICLE_CELLS);
      });
      holdUntil(Infinity);
      return { first, last, cells };
    });
  }

  /** @param {number} time In frames; between two, a vehicle is between its two positions. */
  at(time) {
    const frame = Math.floor(time);
    return this.trips.flatMap(({ first, last, cells }) => {
      if (frame < first || frame > last) return [];
      const [now, next] = [frame, Math.min(frame + 1, last)].map((it) => readVehicle(cells, (it - first) * VEHICLE_CELLS));
      const turn = next.heading - now.heading;
      now.x += (next.x - now.x) * (time - frame);
      now.y += (next.y - now.y) * (time - frame);
      now.heading += (turn - 2 * Math.PI * Math.round(turn / (2 * Math.PI))) * (time - frame);
      return now;
    });
  }
}
