// The C library, called from JavaScript. It runs in the worker.

/** A failure that the library reported, after which it can still be used. */
export class Refusal extends Error {}

/** In place of an argument: where the function writes its result. */
export const OUT = Symbol("out");
/** Bytes that hold any one result, or the layers' times. */
const OUT_BYTES = 256;

/** @typedef {number | string | Uint8Array | typeof OUT} Argument A string or bytes is copied in for the call. */

export class Library {
  /** The message of a panic, which is heard before its trap. */
  panic = "";
  /** @type {(stage: string, share: number) => void} */
  onProgress = () => {};
  /** @type {Record<string, (...numbers: number[]) => number>} */
  #functions = {};
  #memory = new WebAssembly.Memory({ initial: 0 });
  #out = 0;

  /** @param {ArrayBuffer} wasm */
  async start(wasm) {
    const page = {
      now: () => performance.now(),
      /** @type {(stage: number, share: number) => void} */
      progress: (stage, share) => this.onProgress(this.#text(stage), share),
      /** @param {number} message */
      panicked: (message) => (this.panic = this.#text(message)),
    };
    // plotters links wasm-bindgen in, and nothing that the page runs calls its imports.
    const never = () => {
      throw new Error("The library called wasm-bindgen.");
    };
    const unused = new Proxy({}, { get: () => never });
    const imports = { page, __wbindgen_placeholder__: unused, __wbindgen_externref_xform__: unused };
    const { memory, ...functions } = (await WebAssembly.instantiate(wasm, imports)).instance.exports;
    this.#memory = /** @type {WebAssembly.Memory} */ (memory);
    this.#functions = /** @type {Record<string, (...numbers: number[]) => number>} */ (functions);
    this.#functions.page_start();
    this.#out = this.#functions.page_reserve(OUT_BYTES) >>> 0;
  }

  /**
   * Calls a function, and throws if it fails.
   * @param {string} name
   * @param {...Argument} given
   * @returns {DataView} What it wrote to {@link OUT}, until the next call.
   */
  call(name, ...given) {
    const { page_reserve, page_release, throng_last_error } = this.#functions;
    /** @type {[at: number, length: number][]} */
    const copies = [];
    const numbers = given.map((argument) => {
      if (typeof argument === "number") return argument;
      if (argument === OUT) return this.#out;
      const bytes = typeof argument === "string" ? new TextEncoder().encode(argument) : argument;
      const at = page_reserve(bytes.length) >>> 0;
      new Uint8Array(this.#memory.buffer).set(bytes, at);
      copies.push([at, bytes.length]);
      return at;
    });
    const status = this.#functions[name](...numbers);
    for (const copy of copies) page_release(...copy);
    if (status) throw new Refusal(this.#text(throng_last_error()));
    return new DataView(this.#memory.buffer, this.#out, OUT_BYTES);
  }

  /**
   * Calls a function whose last argument is for a pointer.
   * @param {string} name
   * @param {...Argument} given
   */
  make(name, ...given) {
    return this.call(name, ...given, OUT).getUint32(0, true);
  }

  /**
   * Calls a function whose last argument is for a buffer.
   * @param {string} name
   * @param {...Argument} given
   */
  bytes(name, ...given) {
    const buffer = this.call(name, ...given, OUT);
    const bytes = new Uint8Array(this.#memory.buffer, buffer.getUint32(0, true), buffer.getUint32(4, true)).slice();
    this.call("throng_buffer_free", OUT);
    return bytes;
  }

  /**
   * The same, for text.
   * @param {string} name
   * @param {...Argument} given
   */
  text(name, ...given) {
    return new TextDecoder().decode(this.bytes(name, ...given));
  }

  /** @param {number} pointer */
  #text(pointer) {
    const rest = new Uint8Array(this.#memory.buffer, pointer >>> 0);
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  }
}
