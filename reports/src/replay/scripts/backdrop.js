// The canvases that change less often than the crowd. Each is drawn again only when what it holds does.

import { crowding, drawDensity } from "./density.js";
import { find, part, showing, wipe } from "./dom.js";
import { drawGround, trace, writeCaptions } from "./ground.js";
import { drawLinks } from "./links.js";
import { drawObstacles, drawPlaces } from "./places.js";
import { Floors } from "./relief.js";
import { drawRoads } from "./traffic.js";

/** @import { Camera } from "./camera.js" */
/** @import { Pose, Source, World } from "./rows.js" */
/** @import { Scenery } from "./stage.js" */
/** @import { StoreyPicker } from "./storeys.js" */

export class Backdrop {
  #held = { ground: "", density: "" };
  /** @type {{ signature: string, steps: Pose[][] } | undefined} */
  #crowding = undefined;

  /**
   * @param {Source} source
   * @param {Scenery} scenery
   * @param {Camera} camera
   * @param {StoreyPicker} storeys
   */
  constructor(source, scenery, camera, storeys) {
    this.source = source;
    this.scenery = scenery;
    this.camera = camera;
    this.storeys = storeys;
    this.floors = new Floors(source.stage, scenery);
  }

  /**
   * @param {World["changes"]} changes
   * @param {number} frame
   */
  draw(changes, frame) {
    const view = `${this.camera.signature} ${this.storeys.chosen}`;
    const ground = `${view} ${showing("lanes")} ${showing("places")} ${changes.signature}`;
    if (this.#held.ground !== ground) this.#drawGround(changes);
    this.#held.ground = ground;

    const wanted = showing("density");
    part("density").hidden = part("density-key").hidden = !wanted;
    if (!wanted || this.#held.density === `${view} ${frame}`) return;
    this.#held.density = `${view} ${frame}`;
    this.#drawDensity(frame);
  }

  /** @param {string} id */
  #pen(id) {
    return wipe(find(id, HTMLCanvasElement), this.camera);
  }

  /** @param {World["changes"]} changes */
  #drawGround(changes) {
    const { camera, scenery, storeys, floors } = this;
    const pen = this.#pen("ground");
    const faint = storeys.several ? this.#pen("other-ground") : pen;
    /** @param {number} level */
    const roadsOn = (level) => drawRoads(pen, camera, scenery.roads.filter((road) => road.level === level));
    if (floors.storeys.length === 0) drawGround(pen, camera, scenery, roadsOn);
    else drawRoads(faint, camera, scenery.roads);
    floors.storeys.forEach((_, storey) => floors.draw(storeys.shows(storey) ? pen : faint, camera, storey));
    if (showing("lanes")) {
      trace(pen, camera, storeys.keep(scenery.lanes), false);
      Object.assign(pen, { strokeStyle: "#8fb4d0", lineWidth: 1 }).stroke();
    }
    const places = [...scenery.places];
    for (const { index, place } of changes.places) places[index] = place;
    const captions = [
      ...drawLinks(pen, camera, scenery.links, (storey) => storeys.shows(storey)),
      ...drawObstacles(pen, camera, storeys.keep(changes.obstacles)),
      ...(showing("places") ? drawPlaces(pen, camera, storeys.keep(places)) : []),
    ];
    writeCaptions(this.#pen("captions"), captions);
  }

  /** @param {number} frame */
  #drawDensity(frame) {
    const { source, storeys } = this;
    const signature = `${frame} ${storeys.chosen}`;
    if (this.#crowding?.signature !== signature) {
      const poses = source.poses(frame).filter(({ state }) => storeys.shows(state.storey));
      const floor = source.stage.storeys.length > 0 ? "storey" : "level";
      this.#crowding = { signature, steps: crowding(poses, source.agentStep, floor) };
    }
    drawDensity(this.#pen("density"), this.camera, this.#crowding.steps, this.scenery);
  }
}
