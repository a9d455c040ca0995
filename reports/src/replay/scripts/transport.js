// The clock of the replay and its controls: play, pause, scrub and speed.

import { find, input, moment, part, say } from "./dom.js";

/** @import { Source } from "./rows.js" */

const RATES = [0.25, 0.5, 1, 2, 4, 8, 16, 64, 256];
/** Seconds. After a longer wait, such as in a hidden tab, it goes on from where it was. */
const LONGEST_STEP = 0.25;

export class Transport {
  /** In frames. It is whole while paused, so a still picture is one that was recorded. */
  time = 0;
  playing = false;
  /** @type {number | undefined} Milliseconds. */
  #lastShown = undefined;
  #slider = input("time");
  #rate = find("speed", HTMLSelectElement);

  /**
   * @param {Source} source
   * @param {() => void} changed
   */
  constructor(source, changed) {
    this.source = source;
    this.changed = changed;
    const length = source.lastFrame * source.frameSeconds;
    const rates = RATES.filter((rate) => rate <= Math.max(16, length / 10));
    this.#rate.append(...rates.map((rate) => new Option(`${rate}×`, `${rate}`, false, rate === 1)));
    this.#slider.max = String(source.lastFrame);
    this.#slider.addEventListener("input", () => this.seek(this.#slider.valueAsNumber));
    part("play").addEventListener("click", () => this.toggle());
    part("clock").style.minWidth = `${this.#reading(source.lastFrame).length - 2}ch`;
  }

  get frame() {
    return Math.floor(this.time);
  }

  toggle() {
    this.playing = !this.playing;
    this.#lastShown = undefined;
    this.time = this.playing && this.time >= this.source.lastFrame ? 0 : this.frame;
    this.changed();
  }

  /**
   * Goes to a frame and pauses there.
   * @param {number} frame
   */
  seek(frame) {
    this.playing = false;
    this.time = Math.min(Math.max(frame, 0), this.source.lastFrame);
    this.changed();
  }

  /** @param {number} steps Along the list of speeds. */
  changeRate(steps) {
    const index = this.#rate.selectedIndex + steps;
    if (index >= 0 && index < this.#rate.length) this.#rate.selectedIndex = index;
  }

  /**
   * Moves on by the real time that has passed, and shows where it is.
   * @param {number} now Milliseconds.
   */
  advance(now) {
    if (this.playing) {
      const seconds = Math.min((now - (this.#lastShown ?? now)) / 1000, LONGEST_STEP);
      const frames = (seconds * Number(this.#rate.value)) / this.source.frameSeconds;
      this.time = Math.min(this.time + frames, this.source.lastFrame);
      this.playing = this.time < this.source.lastFrame;
      this.#lastShown = now;
    }
    this.#slider.valueAsNumber = this.frame;
    this.#slider.setAttribute("aria-valuetext", moment(this.source.seconds(this.frame)));
    part("play").setAttribute("aria-label", this.playing ? "Pause" : "Play");
    say(part("clock"), this.#reading(this.frame));
  }

  /** @param {number} frame */
  #reading(frame) {
    const { source } = this;
    return `${source.seconds(frame).toFixed(1)} / ${moment(source.seconds(source.lastFrame))}`;
  }
}
