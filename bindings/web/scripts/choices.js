// The scenario and the layers, which both tabs use.

import { field, make, menu, part } from "./parts.js";

/** @import { Catalogue, Crowd } from "./worker.js" */

/** Bytes. The library refuses a larger map, so the page does not read one. */
const MOST_FILE_BYTES = 256 << 20;
const OWN = "file:";

export class Choices {
  /** @type {(isNewScenario: boolean) => void} */
  onChange = () => {};
  /** @type {Map<string, Uint8Array>} */
  #files = new Map();
  #ownFiles = Object.assign(make("optgroup"), { label: "Your files", hidden: true });
  #catalogue;

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    this.#catalogue = catalogue;
    const builtIns = make("optgroup", ...catalogue.scenarios.map(({ name }) => new Option(name)));
    menu("scenario").append(this.#ownFiles, Object.assign(builtIns, { label: "Built in" }));
    for (const { name, choices } of catalogue.axes) {
      const options = choices.map(([choice, title]) => Object.assign(new Option(choice), { title }));
      part("axes").append(make("label", name, Object.assign(make("select", ...options), { id: `axis-${name}` })));
    }
    menu("scenario").onchange = () => this.#changed(true);
    part("axes").onchange = () => this.#changed(false);
    field("files").onchange = () => this.#read([...(field("files").files ?? [])]);
    this.#describe();
  }

  /** @returns {Crowd} */
  get crowd() {
    const options = Object.fromEntries(this.#catalogue.axes.map(({ name }) => [name, menu(`axis-${name}`).value]));
    const { value } = menu("scenario");
    if (!value.startsWith(OWN)) return { scenario: value, files: new Map(), options };
    // Without the dot, a file that is called `town` would be the built-in.
    const name = value.slice(OWN.length);
    return { scenario: name.includes(".") ? name : `./${name}`, files: this.#files, options };
  }

  /** @returns {Crowd} The same, with a built-in as files that can be edited. */
  get editable() {
    const file = this.#builtIn?.file;
    return file ? { ...this.crowd, scenario: file, builtIns: true } : this.crowd;
  }

  /** The chosen file's bytes, if it is a snapshot. */
  get snapshot() {
    const { scenario, files } = this.crowd;
    const bytes = files.get(scenario);
    return new TextDecoder().decode(bytes?.subarray(0, 8)) === "THRONGSS" ? bytes : undefined;
  }

  get #builtIn() {
    return this.#catalogue.scenarios.find(({ name }) => name === menu("scenario").value);
  }

  /**
   * Adds files to those already open, since a phone may pick only one at a time.
   * @param {File[]} files
   */
  async #read(files) {
    try {
      for (const file of files) {
        if (file.size > MOST_FILE_BYTES) throw new Error(`${file.name} is larger than the limit of 256 MB`);
        this.#files.set(file.name, new Uint8Array(await file.arrayBuffer()));
      }
    } catch (error) {
      part("summary").textContent = `Not opened. ${error}`;
      return;
    } finally {
      field("files").value = "";
    }
    if (!files.length) return;
    const before = menu("scenario").value;
    this.#ownFiles.replaceChildren(...[...this.#files.keys()].map((name) => new Option(name, OWN + name)));
    this.#ownFiles.hidden = false;
    // A file that the scenario in hand names is a part of it.
    const fresh = files.map(({ name }) => name);
    const text = (/** @type {string} */ name) => new TextDecoder().decode(this.#files.get(name)?.subarray(0, 1 << 20));
    const named = (/** @type {string} */ name) => [...this.#files.keys()].some((other) => other !== name && text(other).includes(name));
    const main = fresh.find((name) => !named(name));
    menu("scenario").value = main === undefined && before.startsWith(OWN) ? before : OWN + (main ?? fresh[0]);
    this.#changed(true);
  }

  /** @param {boolean} isNewScenario */
  #changed(isNewScenario) {
    this.#describe();
    this.onChange(isNewScenario);
  }

  #describe() {
    const own = `Open: ${[...this.#files.keys()].join(", ")}. They stay on this device.`;
    part("summary").textContent = this.#builtIn?.summary ?? own;
    part("stack").textContent = this.snapshot ? "the snapshot's own" : Object.values(this.crowd.options).join(" · ");
    part("axes").hidden = Boolean(this.snapshot);
  }
}
