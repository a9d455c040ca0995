// Which part of the map is on the screen. The map's y runs up, and the screen's down.

/** @import { Bounds } from "./stage.js" */

/** Pixels in a metre. */
const CLOSEST = 250;
/** Pixels around the whole map. */
const FIT_MARGIN = 28;

export class Camera {
  /** The middle of the view, in metres. */
  x = 0;
  y = 0;
  /** Pixels in a metre. */
  scale = 1;
  width = 1;
  height = 1;
  /** Pixels at each side that the controls cover. */
  inset = { left: 0, right: 0 };
  /** While set, it shows the whole map at whatever size the view takes. */
  fitted = true;

  /** @param {Bounds} bounds */
  constructor(bounds) {
    this.bounds = bounds;
  }

  /** Changes whenever anything on the map would be drawn elsewhere. */
  get signature() {
    return [this.x, this.y, this.scale, this.width, this.height, devicePixelRatio].join();
  }

  get #wholeScale() {
    const { left, right, bottom, top } = this.bounds;
    const room = this.width - this.inset.left - this.inset.right;
    const across = Math.max(room - 2 * FIT_MARGIN, 1) / (right - left);
    return Math.min(across, Math.max(this.height - 2 * FIT_MARGIN, 1) / (top - bottom), CLOSEST);
  }

  /** @param {number} x Metres. */
  screenX(x) {
    return (x - this.x) * this.scale + this.width / 2;
  }

  /** @param {number} y Metres. */
  screenY(y) {
    return (this.y - y) * this.scale + this.height / 2;
  }

  /**
   * The point of the map, in metres, that is under a point of the screen.
   * @param {number} x Pixels.
   * @param {number} y
   */
  under(x, y) {
    return [this.x + (x - this.width / 2) / this.scale, this.y - (y - this.height / 2) / this.scale];
  }

  /**
   * @param {Bounds} box
   * @param {number} margin Metres around the box.
   */
  sees({ left, right, bottom, top }, margin = 0) {
    const across = this.width / 2 / this.scale + margin;
    const up = this.height / 2 / this.scale + margin;
    const { x, y } = this;
    return right > x - across && left < x + across && top > y - up && bottom < y + up;
  }

  /**
   * @param {number} x Pixels.
   * @param {number} y
   * @param {number} margin
   */
  shows(x, y, margin) {
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }

  /**
   * @param {number} width Pixels.
   * @param {number} height
   * @param {{ left: number, right: number }} inset
   */
  resize(width, height, inset) {
    Object.assign(this, { width, height, inset });
    if (this.fitted) this.fit();
  }

  fit() {
    const { left, right, bottom, top } = this.bounds;
    this.scale = this.#wholeScale;
    const shift = (this.inset.right - this.inset.left) / this.scale;
    this.centre((left + right + shift) / 2, (bottom + top) / 2);
    this.fitted = true;
  }

  /**
   * Keeps the middle of the view near the map, so that the map cannot be lost.
   * @param {number} x Metres.
   * @param {number} y
   */
  centre(x, y) {
    const { left, right, bottom, top } = this.bounds;
    const slack = Math.min(this.width, this.height) / 3 / this.scale;
    this.x = Math.min(Math.max(x, left - slack), right + slack);
    this.y = Math.min(Math.max(y, bottom - slack), top + slack);
    this.fitted = false;
  }

  /**
   * Drags the map.
   * @param {number} dx Pixels.
   * @param {number} dy
   */
  pan(dx, dy) {
    this.centre(this.x - dx / this.scale, this.y + dy / this.scale);
  }

  /**
   * Zooms about a point of the screen.
   * @param {number} factor
   * @param {number} x Pixels.
   * @param {number} y
   */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const scale = Math.min(Math.max(this.scale * factor, this.#wholeScale / 2), CLOSEST);
    const shift = 1 / this.scale - 1 / scale;
    this.scale = scale;
    this.centre(this.x + (x - this.width / 2) * shift, this.y - (y - this.height / 2) * shift);
  }
}
