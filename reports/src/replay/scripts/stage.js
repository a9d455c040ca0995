// What stays the same all through the replay, as stage.rs writes it.

/**
 * @typedef {object} Key
 * @property {string} name
 * @property {[number, number] | null} range
 * @property {boolean} world
 * @property {boolean} need
 * @property {[number, number] | null} urgent
 *
 * @typedef {{ title: string, svg: string | null, problem: string | null }} Drawing
 * @typedef {[column: number, row: number, cells: number, decimetres: number, storey: number]} Run
 * @typedef {{ level: number, corner: [number, number], side: number, runs: Run[] }} Relief
 * @typedef {ReturnType<typeof readPlace>} Place
 * @typedef {{ width: number, cycle_s: number, open_s: number, offset_s: number }} Signal
 *
 * @typedef {object} Stage Lines are steps in centimetres; see {@link Line}.
 * @property {string | null} credit
 * @property {number} start_s
 * @property {number} frame_s
 * @property {[number, number]} origin
 * @property {{ level: number, rings: number[][] }[]} ground
 * @property {number[]} storeys
 * @property {Relief[]} relief
 * @property {{ kind: string, ends: number[], storeys: [number, number], one_way: boolean }[]} links
 * @property {{ points: number[], level: number }[]} roads
 * @property {number[][]} stop_lines
 * @property {number[][]} buildings
 * @property {[ends: number[], storey: number][]} lanes
 * @property {(Signal & { ends: number[], storey: number })[]} crossings
 * @property {Parameters<typeof readPlace>[0][]} places
 * @property {{ facing: number, field_of_view: number | null }[]} viewers
 * @property {number[]} tier_distances
 * @property {string[]} tiers
 * @property {string[]} statuses
 * @property {string[]} kinds
 * @property {number[]} kinds_in_use
 * @property {boolean} has_parties
 * @property {string[]} goals
 * @property {string[]} actions
 * @property {string[]} phases
 * @property {Key[]} keys
 * @property {Drawing[][]} professions
 * @property {string} selector_numbers
 */

/** A box on the map, in metres. */
export class Bounds {
  left = Infinity;
  bottom = Infinity;
  right = -Infinity;
  top = -Infinity;

  /**
   * @param {number} x
   * @param {number} y
   */
  grow(x, y) {
    this.left = Math.min(this.left, x);
    this.right = Math.max(this.right, x);
    this.bottom = Math.min(this.bottom, y);
    this.top = Math.max(this.top, y);
  }
}

/** Points in metres, and the box around them. */
export class Line extends Bounds {
  /** @param {number[]} steps Centimetres from the point before: x, y, x, y… */
  constructor(steps) {
    super();
    this.points = steps.slice();
    for (let at = 0, x = 0, y = 0; at < steps.length; at += 2) {
      x += steps[at];
      y += steps[at + 1];
      this.points[at] = x / 100;
      this.points[at + 1] = y / 100;
      this.grow(x / 100, y / 100);
    }
  }
}

/** @param {{ name: string, storey: number, shut: boolean, queue: number[], slots: number[] }} place */
export const readPlace = (place) => ({ ...place, queue: new Line(place.queue), slots: new Line(place.slots) });

/** The map, ready to draw. */
export class Scenery {
  /** @param {Stage} stage */
  constructor(stage) {
    /** @param {number[][]} all */
    const lines = (all) => all.map((steps) => new Line(steps));
    const levels = [...new Set([...stage.ground, ...stage.roads].map(({ level }) => level))].sort((a, b) => a - b);
    this.levels = levels.map((level) => {
      const areas = stage.ground.filter((area) => area.level === level);
      return { level, rings: lines(areas.flatMap(({ rings }) => rings)) };
    });
    this.roads = stage.roads.map(({ points, level }) => Object.assign(new Line(points), { level }));
    this.stopLines = lines(stage.stop_lines);
    this.buildings = lines(stage.buildings);
    this.lanes = stage.lanes.map(([ends, storey]) => Object.assign(new Line(ends), { storey }));
    this.links = stage.links.map((link) => ({ ...link, line: new Line(link.ends) }));
    this.crossings = stage.crossings.map((signal) => ({ ...signal, line: new Line(signal.ends) }));
    this.places = stage.places.map(readPlace);
    this.bounds = new Bounds();
    for (const ring of [...this.levels.flatMap(({ rings }) => rings), ...this.roads]) {
      this.bounds.grow(ring.left, ring.bottom);
      this.bounds.grow(ring.right, ring.top);
    }
  }
}
