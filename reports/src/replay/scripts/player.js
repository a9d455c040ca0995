// Puts the parts together, and draws a picture whenever one of them changes.

import { Camera } from "./camera.js";
import { drawCrowd, drawRing, drawRoute } from "./crowd.js";
import { crowding, drawDensity } from "./density.js";
import { find, grouped, input, part, say, wipe } from "./dom.js";
import { drawClosedLanes, drawSignals, drawViewers } from "./fixtures.js";
import { drawGround } from "./ground.js";
import { Inspector } from "./inspector.js";
import { Legend, showScale } from "./legend.js";
import { Life } from "./life.js";
import { Scenery } from "./stage.js";
import { Transport } from "./transport.js";

/** @import { Agent, Film, Pose } from "./film.js" */

/** @param {string} layer */
const showing = (layer) => input(`show-${layer}`).checked;

export class Player {
  /** @type {Life | undefined} */
  picked = undefined;
  #requested = false;
  /** What the two lower canvases hold. Each is drawn again only when that changes. */
  #drawn = { ground: "", density: "" };
  /** @type {{ frame: number, steps: Pose[][] } | undefined} */
  #crowding = undefined;

  /** @param {Film} film */
  constructor(film) {
    this.film = film;
    this.scenery = new Scenery(film.stage);
    this.camera = new Camera(this.scenery.bounds);
    this.transport = new Transport(film, () => this.redraw());
    this.legend = new Legend(film, () => this.redraw());
    this.inspector = new Inspector(film, (frame) => this.transport.seek(frame));
  }

  /** @param {Agent | undefined} agent */
  pick(agent) {
    this.picked = agent && new Life(this.film, agent);
    if (!agent) input("follow").checked = false;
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
    const { film, camera, picked } = this;
    const { time, frame } = this.transport;
    this.inspector.show(picked, frame);
    const pose = picked && film.pose(picked.agent, time);
    if (pose && input("follow").checked) camera.centre(pose.x, pose.y);
    this.#drawGround();
    this.#drawDensity(frame);

    const pen = wipe(find("crowd", HTMLCanvasElement), camera);
    const { colouring, stressed } = this.legend;
    const { crowd, closed } = film.world.at(frame) ?? { crowd: 0, closed: [] };
    const poses = film.poses(time);
    if (showing("signals")) drawSignals(pen, camera, this.scenery.crossings, film.seconds(time));
    drawClosedLanes(pen, camera, closed.map((lane) => this.scenery.lanes[lane]));
    if (pose) drawRoute(pen, camera, picked.route(pose, frame));
    drawCrowd(pen, camera, this.legend.tally(poses), colouring.swatches, stressed);
    if (showing("viewers")) drawViewers(pen, camera, film, time, colouring.name === "LOD tier");
    if (pose) drawRing(pen, camera, pose);

    const some = film.extent.agent_step > 1 ? `${grouped(poses.length)} of ` : "";
    say(part("count"), `${some}${grouped(crowd)} ${crowd === 1 ? "agent" : "agents"}`);
  }

  #drawGround() {
    const show = { lanes: showing("lanes"), places: showing("places") };
    const signature = `${this.camera.signature} ${show.lanes} ${show.places}`;
    if (this.#drawn.ground === signature) return;
    this.#drawn.ground = signature;
    drawGround(wipe(find("ground", HTMLCanvasElement), this.camera), this.camera, this.scenery, show);
    showScale(this.camera.scale);
  }

  /** @param {number} frame */
  #drawDensity(frame) {
    const canvas = find("density", HTMLCanvasElement);
    const signature = `${this.camera.signature} ${frame}`;
    canvas.hidden = part("density-key").hidden = !showing("density");
    if (canvas.hidden || this.#drawn.density === signature) return;
    this.#drawn.density = signature;
    if (this.#crowding?.frame !== frame) {
      this.#crowding = { frame, steps: crowding(this.film.poses(frame), this.film.extent.agent_step) };
    }
    drawDensity(wipe(canvas, this.camera), this.camera, this.#crowding.steps, this.scenery);
  }
}
