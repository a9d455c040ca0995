// The ground of a map with heights, a storey at a time.
//
// A level's outline may span storeys, and overlaps its neighbours. So it is painted with a picture of its
// heights that is clear wherever the ground is another storey's or another level's.

import { trace } from "./ground.js";

/** @import { Camera } from "./camera.js" */
/** @import { Relief, Run, Scenery, Stage } from "./stage.js" */

/** Metres from a storey's floor at which ground is shaded most. */
const DEEPEST_SHADE = 3;
const WALL_COLOUR = "#8f98a5";

/**
 * White at the floor, warmer above it and cooler below, in bands of 20 cm that read as steps or contours.
 * @param {number} rise Metres.
 */
function shade(rise) {
  const share = Math.min(Math.trunc(Math.abs(rise) * 5 + 0.01) / 5 / DEEPEST_SHADE, 1);
  const full = rise > 0 ? [214, 190, 146] : [160, 187, 212];
  return `rgb(${full.map((channel) => Math.round(255 + (channel - 255) * Math.sqrt(share))).join()})`;
}

/**
 * A pixel for each cell, and one more all round so that an outline is not cut thin.
 * @param {Run[]} runs
 * @param {(run: Run) => string} colourOf
 */
function paintRuns(runs, colourOf) {
  const [left, bottom] = [0, 1].map((axis) => runs.reduce((least, run) => Math.min(least, run[axis]), Infinity) - 2);
  const picture = document.createElement("canvas");
  picture.width = runs.reduce((most, [column, , cells]) => Math.max(most, column + cells), 0) + 2 - left;
  picture.height = runs[runs.length - 1][1] + 3 - bottom;
  const pen = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
  for (const grown of [1, 0]) {
    for (const run of runs) {
      pen.fillStyle = colourOf(run);
      pen.fillRect(run[0] - left - grown, run[1] - bottom - grown, run[2] + 2 * grown, 1 + 2 * grown);
    }
  }
  return { pattern: pen.createPattern(picture, "no-repeat"), left, bottom };
}

/**
 * @param {Relief} relief
 * @param {Run[]} runs
 * @param {(run: Run) => string} colourOf
 * @returns {(camera: Camera) => string | CanvasPattern}
 */
function paintOf({ corner, side }, runs, colourOf) {
  if (side === 0) return () => colourOf(runs[0]);
  const { pattern, left, bottom } = paintRuns(runs, colourOf);
  return (camera) => {
    const [x, y] = [camera.screenX(corner[0] + left * side), camera.screenY(corner[1] + bottom * side)];
    pattern?.setTransform({ a: side * camera.scale, d: -side * camera.scale, e: x, f: y });
    return pattern ?? "#ffffff";
  };
}

export class Floors {
  /**
   * @param {Stage} stage
   * @param {Scenery} scenery
   */
  constructor(stage, scenery) {
    const atZero = stage.storeys.findLastIndex((height, at) => at === 0 || height + stage.storeys[at - 1] < 0);
    /** For each storey, the parts of levels that lie on it, lowest first. */
    this.storeys = stage.storeys.map((floor, storey) => {
      const parts = scenery.levels.flatMap(({ level, rings }) => {
        const reliefs = stage.relief.filter((relief) => relief.level === level);
        if (reliefs.length === 0) reliefs.push({ level, corner: [0, 0], side: 0, runs: [[0, 0, 1, 0, atZero]] });
        return reliefs.flatMap((relief) => {
          const runs = relief.runs.filter((run) => run[4] === storey);
          if (runs.length === 0) return [];
          const height = runs.reduce((sum, run) => sum + run[3], 0) / runs.length;
          const fill = paintOf(relief, runs, (run) => shade(run[3] / 10 - floor));
          return [{ rings, height, fill, wall: paintOf(relief, runs, () => WALL_COLOUR) }];
        });
      });
      return parts.sort((a, b) => a.height - b.height);
    });
  }

  /**
   * Outlines go down first, so that the ground covers those that lie where two levels join.
   * @param {CanvasRenderingContext2D} pen
   * @param {Camera} camera
   * @param {number} storey
   */
  draw(pen, camera, storey) {
    pen.lineWidth = camera.scale < 2 ? 1 : 2.5;
    for (const { rings, wall } of this.storeys[storey]) {
      trace(pen, camera, rings, true);
      pen.strokeStyle = wall(camera);
      pen.stroke();
    }
    for (const { rings, fill } of this.storeys[storey]) {
      trace(pen, camera, rings, true);
      pen.fillStyle = fill(camera);
      pen.fill("evenodd");
    }
  }
}
