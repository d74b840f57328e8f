// The worker: downloads and starts Python, then carries messages to gibbon.worker.bridge.
// It does its own downloading, because at start-up the page's thread is busy laying out prose.
import { load, meter, stream } from "../shared/loader.js";
import { tr } from "../shared/messages.js";
import { refusalOf, watchPolicy } from "../shared/policy.js";

let bridge;

watchPolicy((refusal) => bridge || postMessage({ refusal }));

const progressOf = (entries, id) => meter(entries, (fraction) => postMessage({ id, fraction }));
const loadAll = (entries, onChunk) => Promise.all(entries.map((entry) => load(entry, onChunk)));

/** Given the module that an earlier worker `compiled`, this one need not download or compile it. */
async function start({ script, wasm, standard, packs, compiled, hosted }, id) {
  const onChunk = progressOf([script, standard, ...packs, ...(compiled ? [] : [wasm])], id);
  const [code, library] = [load(script, onChunk), load(standard, onChunk)];
  const [compiling, checked] = compiled ? [compiled] : compile(wasm, onChunk);

  await Promise.all([code.then(hosted ? importScript : evaluate), library, checked]);
  if (hosted) postMessage({ compiled: await compiling });
  // numpy travels while Python starts, and takes no bandwidth from it before then.
  const [rest] = await Promise.all([loadAll(packs, onChunk), startPython(await compiling, library)]);
  runtime.addPacks(python, rest);
  // Importing numpy makes many objects and no garbage: collect none now, and never search them later.
  const gc = python.pyimport("gc");
  gc.disable();
  bridge = python.pyimport("gibbon.worker.bridge");
  gc.freeze();
  gc.enable();
}

function compile(wasm, onChunk) {
  const { body, checked } = stream(wasm, onChunk);
  const headers = { "Content-Type": "application/wasm" };
  const compiling = WebAssembly.compileStreaming(new Response(body, { headers }));
  compiling.catch(() => {}); // if the download is at fault, `checked` has the better message
  return [compiling, checked];
}

const importScript = (code) => import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));

// In a data: worker a module could come only from a data: URL, which takes far longer to open.
function evaluate(code) {
  try {
    (0, eval)(`${new TextDecoder().decode(code)}\n//# sourceURL=pyodide.js`);
  } catch (error) {
    throw error instanceof EvalError ? new Error(refusalOf("eval", "script-src")) : error;
  }
}

async function startPython(module, library) {
  // Pyodide insists on fetching its own files. It is sent to an empty address, and handed ours.
  WebAssembly.instantiateStreaming = async (_, imports) => ({
    module,
    instance: await WebAssembly.instantiate(module, imports).catch(reportError),
  });
  // A global, so that the console, the benchmarks and the soak test can reach it.
  globalThis.python = await runtime.startPython(library, { indexURL: "data:," });
}

async function install(packs, id) {
  runtime.addPacks(python, await loadAll(packs, progressOf(packs, id)));
}

// A chapter's downloads wait here until Python takes them.
const files = new Map();
globalThis.takeFile = (name) => [files.get(name), files.delete(name)][0];

/** One piece of a file that is `length` bytes long, or else the whole file. */
async function receive({ name, piece, length }, id) {
  const bytes = await load(piece, progressOf([piece], id));
  if (!length) return void files.set(name, bytes);
  if (!piece.start) files.set(name, new Uint8Array(length));
  files.get(name).set(bytes, piece.start);
}

// Between slices of work the inbox is read. A message to oneself, unlike a timer, is never delayed.
const { port1: alarm, port2: bell } = new MessageChannel();
let ringing = false;
function keepWorking() {
  if (!ringing) bell.postMessage((ringing = true));
}
alarm.onmessage = () => {
  ringing = false;
  if (!bridge.work()) return;
  const seconds = bridge.idle_for();
  seconds ? setTimeout(keepWorking, 1000 * seconds) : keepWorking();
};

// A long job is shared with extra workers: see gibbon/worker/crew.py and ../page/crew.js.
const helpers = [];
globalThis.askForHelp = (wanted) => postMessage({ wanted, megabytes: python._module.HEAPU8.length / 1e6 });
globalThis.tellHelper = (helper, task) => helpers[helper].postMessage(task, [task.buffer]);

function lead(helper, port) {
  helpers[helper] = port;
  port.onmessage = ({ data }) => (bridge.hear(helper, data || undefined), keepWorking());
  bridge.join(helper);
}

function follow(port) {
  port.onmessage = ({ data }) => {
    try {
      const result = bridge.assist(data);
      port.postMessage(result, [result.buffer]);
    } catch {
      port.postMessage(false); // the leader does the item itself, and reports any fault
    }
  };
}

const NO_MEMORY = tr("This device ran out of memory. Close some other tabs, then retry.");
const complaint = (error) => (error instanceof RangeError ? NO_MEMORY : error.message.trim().split("\n").at(-1));
const answer = (step, id) =>
  step.then(
    () => postMessage({ id, finished: true }),
    (error) => postMessage({ id, finished: true, error: complaint(error) }),
  );

globalThis.onmessage = ({ data }) => {
  if (data.ping || data.start) postMessage({});
  for (const [name, step] of Object.entries({ start, install, receive })) {
    if (data[name]) answer(step(data[name], data.id), data.id);
  }
  if (data.lead) lead(data.helper, data.lead);
  if (data.follow) follow(data.follow);
  if (data.dismiss) bridge.hear(data.helper, undefined);
  if (data.request) {
    bridge.receive(data.request, data.inputs);
    keepWorking();
  }
};
