// One worker's life: start, watch, stop. gibbon_page/engine.py gives it jobs.
import { whenStill } from "../shared/loader.js";
import { tr } from "../shared/messages.js";
import { distrustCache, entry, manifest } from "./assets.js";
import { Crew } from "./crew.js";
import { piecesOf } from "./models.js";

// The smallest WebAssembly module with a SIMD value in it.
const SIMD = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123]);
export const NO_SIMD = tr(
  "This browser cannot run the experiments: WebAssembly SIMD is missing or switched off. " +
  "Try a recent Chrome, Edge, Firefox or Safari.",
);
const START_SECONDS = 90; // without any progress; a slow phone needs a good part of it

// On disk or in a sandbox only a data: worker starts; on a host only a blob: one may download.
const hosted = !manifest.embedded && origin !== "null";
const SCRIPT = hosted
  ? URL.createObjectURL(new Blob([manifest.worker], { type: "text/javascript" }))
  : `data:text/javascript,${encodeURIComponent(manifest.worker)}`;

// Workers hand Pyodide's compiled module on. A data: worker has its own origin, so it cannot.
let sharedModule;

const packsOf = (stage) =>
  Object.keys(manifest.assets).filter((name) => name.startsWith(`python/${stage}-`)).map(entry);

export class Laboratory {
  status = "loading";
  fraction = 0;
  message = tr("Downloading Python");
  onstatus = () => {};
  onreply = () => {};
  #wake;
  awake = new Promise((resolve) => (this.#wake = resolve)); // the worker has first spoken
  started; // it is ready, or has failed
  #worker;
  #steps = [];
  #gathered = new Set();
  #crew;
  #heard = 0;
  #stopWatching = () => {};

  /** `patience` is the seconds of silence after which a running worker counts as dead. */
  constructor(patience, ...stages) {
    this.#crew = new Crew(this, () => {
      const worker = new Laboratory(patience, ...stages);
      return { worker, gathered: worker.gather([...this.#gathered]) };
    });
    this.started = this.#start(patience, stages).catch((error) => this.#fail(error.message));
  }

  async #start(patience, stages) {
    if (!globalThis.WebAssembly?.validate(SIMD)) throw new Error(NO_SIMD);
    this.#worker = new Worker(SCRIPT, { type: "module" });
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.onerror = ({ message }) =>
      this.#fail(
        message
          ? tr("Python has stopped ({message}).", { message })
          : tr("Python has stopped (the browser would not start its worker)."),
      );
    const [script, wasm, standard] = ["pyodide.js", "pyodide.wasm", "python/standard"].map(entry);
    const packs = ["opening", ...stages].flatMap(packsOf);
    const start = { script, wasm, standard, packs, compiled: sharedModule, hosted };

    this.#watch(START_SECONDS, () => this.#heard);
    await this.#ask({ start }, (fraction) =>
      this.#report("loading", 0.9 * fraction, fraction < 1 ? this.message : tr("Starting Python")),
    );
    // A worker that the browser kills says nothing, so it is asked every second.
    this.#watch(patience, () => (this.#worker.postMessage({ ping: true }), this.#heard));
    this.#report("ready", 1, "");
  }

  /** Add a later stage of Python's packs. */
  async install(stage, onFraction) {
    await this.#ask({ install: packsOf(stage) }, onFraction);
  }

  /** Download a chapter's files into the worker. This may begin while Python is starting. */
  async gather(names, onBytes) {
    const wanted = names.filter((name) => !this.#gathered.has(name));
    const files = await Promise.all(wanted.map(piecesOf));
    const total = files.flatMap((file) => file.pieces).reduce((sum, piece) => sum + piece.size, 0);
    let done = 0;
    for (const { name, length, pieces, keep } of files) {
      for (const piece of pieces) {
        await this.#ask({ receive: { name, piece, length } }, (share) => onBytes?.(done + share * piece.size, total));
        done += piece.size;
      }
      this.#gathered.add(name);
      await keep?.();
    }
  }

  request(request, inputs) {
    this.tell({ request, inputs });
  }

  tell(message, transfer) {
    this.#worker.postMessage(message, transfer);
  }

  stop() {
    this.status = "stopped";
    this.#stopWatching();
    this.#crew.dismiss();
    this.#worker?.terminate();
  }

  #ask(message, onFraction) {
    this.#worker.postMessage({ ...message, id: this.#steps.length });
    return new Promise((resolve, reject) => this.#steps.push({ resolve, reject, onFraction }));
  }

  #hear({ id, reply, pixels, fraction, finished, error, compiled, refusal, wanted, megabytes }) {
    if (wanted && this.status === "ready") this.#crew.want(wanted, megabytes);
    if (refusal) this.#fail(refusal);
    sharedModule ??= compiled;
    this.#heard += 1;
    this.#wake();
    if (reply) this.onreply(reply, pixels);
    if (fraction) this.#steps[id].onFraction?.(fraction);
    if (error) distrustCache();
    if (finished) error ? this.#steps[id].reject(new Error(error)) : this.#steps[id].resolve();
  }

  #watch(seconds, read) {
    this.#stopWatching();
    this.#stopWatching = whenStill(read, seconds, () => this.#fail(tr("Python has stopped answering.")));
  }

  #fail(message) {
    if (this.status === "failed" || this.status === "stopped") return;
    this.stop();
    Object.assign(this, { status: "failed", message });
    this.onstatus();
  }

  #report(status, fraction, message) {
    if (this.status !== "loading") return;
    Object.assign(this, { status, fraction, message });
    this.onstatus();
  }
}
