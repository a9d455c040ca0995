// Puts the parts together, and draws a picture whenever one of them changes.

import { Backdrop } from "./backdrop.js";
import { Camera } from "./camera.js";
import { drawBelow, drawCrowd, drawMoved, drawParties, drawRing, drawRoute, drawStuck, drawTrail } from "./crowd.js";
import { find, grouped, input, part, say, showing, wipe } from "./dom.js";
import { drawClosedLanes, drawSignals, drawViewers } from "./fixtures.js";
import { Inspector } from "./inspector.js";
import { Legend, showScale } from "./legend.js";
import { drawItems } from "./places.js";
import { Scenery } from "./stage.js";
import { StoreyPicker } from "./storeys.js";
import { drawLights, drawVehicles } from "./traffic.js";
import { Transport } from "./transport.js";

/** @import { Life } from "./life.js" */
/** @import { Pose, Source, World } from "./rows.js" */

/** Frames of a trail that are looked up for one picture, at most. */
const TRAIL_SAMPLES = 3000;

export class Player {
  /** @type {Life | undefined} */
  picked = undefined;
  /** @type {Pose[]} Those in the last picture: everyone on the storey that is shown. */
  shown = [];
  /** Called after each picture. */
  drawn = () => {};
  #requested = false;

  /** @param {Source} source */
  constructor(source) {
    this.source = source;
    this.scenery = new Scenery(source.stage);
    this.camera = new Camera(this.scenery.bounds);
    this.transport = new Transport(source, () => this.redraw());
    this.legend = new Legend(source, () => this.redraw());
    this.storeys = new StoreyPicker(source.stage.storeys, () => this.redraw(), () => this.#lastSeen()?.state.storey);
    this.storeys.show(this.storeys.tally(source.poses(0)));
    this.backdrop = new Backdrop(source, this.scenery, this.camera, this.storeys);
    this.inspector = new Inspector(source, (frame) => this.transport.seek(frame));
    say(part("credit"), source.stage.credit ?? "");
  }

  /** @param {number | undefined} id */
  pick(id) {
    this.picked = id === undefined ? undefined : this.source.life(id);
    if (!this.picked) input("follow").checked = false;
    this.redraw();
  }

  /** Asks for a picture before the screen's next frame. */
  redraw() {
    if (this.#requested) return;
    this.#requested = true;
    requestAnimationFrame((now) => {
      this.#requested = false;
      this.transport.advance(now);
      this.draw();
      if (this.transport.playing) this.redraw();
    });
  }

  draw() {
    const { source, camera, storeys } = this;
    const { time, frame } = this.transport;
    this.inspector.show(this.picked, frame);
    if (input("follow").checked) this.#follow();
    const [world, poses] = [source.world(frame), source.poses(time)];
    this.shown = storeys.several ? poses.filter(({ state }) => storeys.shows(state.storey)) : poses;
    storeys.tally(poses);
    this.backdrop.draw(world.changes, frame);
    showScale(camera.scale);
    if (storeys.several) {
      const below = poses.filter(({ state }) => state.storey < (storeys.chosen ?? 0));
      drawBelow(wipe(find("other-crowd", HTMLCanvasElement), camera), camera, below);
    }
    const pen = wipe(find("crowd", HTMLCanvasElement), camera);
    this.#drawFixtures(pen, world);
    this.#drawAgents(pen);
    if (showing("viewers")) drawViewers(pen, camera, source, time, this.legend.colouring.name === "LOD tier");

    const some = source.agentStep > 1 ? `${grouped(poses.length)} of ` : "";
    say(part("count"), `${some}${grouped(world.crowd)} ${world.crowd === 1 ? "agent" : "agents"}`);
    this.drawn();
  }

  /** The picked agent. One who has left, or is yet to come, is where it does so. */
  #lastSeen() {
    const { picked, transport } = this;
    return picked && this.source.pose(picked.id, Math.min(Math.max(transport.time, picked.first), picked.last));
  }

  #follow() {
    const pose = this.#lastSeen();
    if (!pose) return;
    this.camera.centre(pose.x, pose.y);
    if (this.storeys.chosen !== undefined) this.storeys.show(pose.state.storey);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {World} world
   */
  #drawFixtures(pen, { closed, changes, items, lights, traffic }) {
    const { camera, scenery, storeys } = this;
    const seconds = this.source.seconds(this.transport.time);
    const crossings = scenery.crossings.map((crossing, index) => ({ ...crossing, held: changes.heldSignals.get(index) }));
    if (showing("signals")) drawSignals(pen, camera, storeys.keep(crossings), seconds);
    if (showing("signals")) drawLights(pen, camera, scenery.stopLines, lights);
    drawClosedLanes(pen, camera, storeys.keep(closed.map((lane) => scenery.lanes[lane])));
    const kinds = items.map(({ kind, lying }) => ({ kind, lying: storeys.keep(lying) }));
    drawItems(pen, camera, kinds.flatMap(({ lying }) => lying));
    this.legend.listItems(kinds.map(({ kind, lying }) => [kind, lying.length]));
    const vehicles = storeys.keep(this.source.vehicles(this.transport.time));
    drawVehicles(pen, camera, vehicles);
    part("vehicles").hidden = scenery.roads.length === 0;
    say(part("vehicle-count"), `${vehicles.length < traffic ? `${grouped(vehicles.length)} of ` : ""}${grouped(traffic)}`);
  }

  /** @param {CanvasRenderingContext2D} pen */
  #drawAgents(pen) {
    const { source, camera, picked, legend, shown } = this;
    const { time, frame } = this.transport;
    /** @type {(id: number, when: number) => Pose[]} */
    const ifShown = (id, when) => [source.pose(id, when) ?? []].flat().filter(({ state }) => this.storeys.shows(state.storey));
    const [pose] = picked ? ifShown(picked.id, time) : [];
    if (picked) {
      const { id, first, last } = picked;
      const step = Math.ceil((last - first + 1) / TRAIL_SAMPLES);
      const length = Math.floor((Math.min(frame, last) - first) / step) + 1;
      drawTrail(pen, camera, Array.from({ length }, (_, at) => ifShown(id, first + at * step)).flat());
      if (pose) drawRoute(pen, camera, picked.route(pose, frame));
    }
    if (showing("parties")) drawParties(pen, camera, shown);
    drawCrowd(pen, camera, legend.tally(shown), legend.colouring.swatches, legend.stressed);
    drawStuck(pen, camera, source.jamsAt(frame).flatMap(({ id }) => ifShown(id, time)));
    drawMoved(pen, camera, shown.filter(({ state }) => state.moved), source.stage.kinds);
    if (pose) drawRing(pen, camera, pose);
  }
}
