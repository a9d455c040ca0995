// Reading the page's packed data. The format of a track is described in track.rs.

import { part } from "./dom.js";

/** @param {string} name */
export async function unpack(name) {
  const block = part(`${name}-data`);
  const text = atob(block.textContent ?? "");
  block.remove();
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export class Reader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  get done() {
    return this.at >= this.bytes.length;
  }

  number() {
    let number = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++];
      number |= (byte & 0x7f) << shift;
      if (!(byte & 0x80)) return number >>> 0;
    }
  }

  track() {
    const length = this.number();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }
}

/**
 * Calls `visit` with each change of a track. The row is reused from one call to the next.
 * @param {Uint8Array} track
 * @param {(frame: number, row: number[]) => void} visit
 */
export function eachRow(track, visit) {
  const reader = new Reader(track);
  /** @type {number[]} */
  const row = [];
  for (let frame = 0; !reader.done; ) {
    frame += reader.number();
    const length = reader.number();
    while (row.length < length) row.push(0);
    if (row.length > length) row.length = length;
    for (let cell = -1, gap = reader.number(); gap > 0; gap = reader.number()) {
      const zigzag = reader.number();
      cell += gap;
      row[cell] = (row[cell] + ((zigzag >>> 1) ^ -(zigzag & 1))) | 0;
    }
    visit(frame, row);
  }
}

/**
 * A value through time.
 * @template T
 */
export class Changes {
  /** @type {{ frame: number, value: T }[]} */
  entries = [];

  /**
   * @template V
   * @param {Uint8Array} track
   * @param {number} frameStep Recorded frames for each one that was kept.
   * @param {(row: number[]) => V} read
   */
  static of(track, frameStep, read) {
    /** @type {Changes<V>} */
    const changes = new Changes();
    eachRow(track, (frame, row) => changes.entries.push({ frame: frame / frameStep, value: read(row) }));
    return changes;
  }

  /**
   * How many changes have come by a frame.
   * @param {number} frame
   */
  countAt(frame) {
    let [low, high] = [0, this.entries.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.entries[middle].frame <= frame) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /**
   * @param {number} frame
   * @returns {T | undefined}
   */
  at(frame) {
    return this.entries[this.countAt(frame) - 1]?.value;
  }
}

/** @param {number[]} cells */
export const pairs = (cells) =>
  Array.from({ length: cells.length / 2 }, (_, at) => [cells[2 * at], cells[2 * at + 1]]);

/** @typedef {[x: number, y: number]} Point Metres. */

/**
 * @param {number[]} cells Centimetres: x, y, x, y…
 * @returns {Point[]}
 */
export const pointsOf = (cells) => pairs(cells).map(([x, y]) => [x / 100, y / 100]);
