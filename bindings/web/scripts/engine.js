// A simulation in a worker of its own, which can be stopped at any moment.

import { part } from "./parts.js";

/** @import { Requests } from "./worker.js" */

/** What a request ends in when its worker is stopped. */
export class Stopped extends Error {}

/** @returns {Promise<ArrayBuffer>} */
export function unpackLibrary() {
  const text = atob(part("library-data").textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

export class Engine {
  /** @type {(stage: string, share: number) => void} */
  onProgress = () => {};
  /** @type {Worker | undefined} */
  #worker = undefined;
  /** @type {{ resolve: (value: any) => void, reject: (error: Error) => void }[]} Answers come in order. */
  #waiting = [];
  #script = URL.createObjectURL(new Blob([part("worker-script").textContent ?? ""], { type: "text/javascript" }));
  #wasm;

  /** @param {ArrayBuffer} wasm */
  constructor(wasm) {
    this.#wasm = wasm;
  }

  /**
   * @template {keyof Requests} Name
   * @param {Name} name
   * @param {Parameters<Requests[Name]>} given
   * @returns {Promise<Awaited<ReturnType<Requests[Name]>>>}
   */
  ask(name, ...given) {
    const worker = this.#worker ?? this.#start();
    return new Promise((resolve, reject) => {
      this.#waiting.push({ resolve, reject });
      worker.postMessage({ name, given });
    });
  }

  /**
   * Drops the work in hand. The next request starts afresh.
   * @param {Error} [error]
   */
  stop(error = new Stopped()) {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#waiting.splice(0)) reject(error);
  }

  #start() {
    const worker = (this.#worker = new Worker(this.#script));
    worker.onerror = ({ message }) => this.stop(new Error(`The simulation could not start: ${message}`));
    worker.onmessage = ({ data }) => {
      if (worker !== this.#worker) return;
      if ("stage" in data) this.onProgress(data.stage, data.share);
      else if (data.fatal) this.stop(new Error(data.error));
      else if ("error" in data) this.#waiting.shift()?.reject(new Error(data.error));
      else this.#waiting.shift()?.resolve(data.value);
    };
    // Its failure is fatal, and so reaches the request that follows it.
    this.ask("start", this.#wasm).catch(() => {});
    return worker;
  }
}
