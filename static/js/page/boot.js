// Inlined in the page. Starts the laboratory's worker and the page's own Python side by side.
import { tr } from "../shared/messages.js";
import { unpack } from "../shared/packs.js";
import { watchPolicy } from "../shared/policy.js";
import { asset, assetURL, importAsset, manifest } from "./assets.js";
import { draw, photograph, stylesWithFonts } from "./canvas.js";
import { copyMegabytes, showCompanion, singleFile } from "./copy.js";
import { Laboratory, NO_SIMD } from "./laboratory.js";
import { stillToCome } from "./models.js";
import { route } from "./route.js";
import { foldAround, unfold } from "./unfold.js";

const PATIENCE = 20;
const LONGEST_HOLD_MS = 2000;
const STIRRINGS = ["pointerdown", "keydown", "click", "focusin", "scroll", "hashchange"];
const MICROPYTHON_MEMORY = { pystack: 1 << 14, heapsize: 1 << 22 };
const FROM_DISK = tr(
  "You can read this copy, but its experiments cannot run from a folder. For one that works " +
  "with no network, open the lesson online and choose “Save a copy”, or run " +
  "“gibbon build --single-file lesson.html”.",
);
const NO_ADDRESS = tr(
  "You can read this copy, but its experiments cannot run in a frame that has no address of its " +
  "own, such as a “srcdoc” frame. Give the frame a “src”, or open the lesson in its own tab.",
);

// The opening's widget will replace this job, and find its network trained or nearly so.
const HEAD_START = { channel: "opening", ticket: 0, entry: "gibbon.chapters", experiment: "opening", settings: {}, downloads: false, rest: 0 };

// Python starts a stopped worker when it has a job for it.
const NOT_STARTED = { status: "stopped", fraction: 0, message: "", stop() {} };

const root = document.documentElement;
const isEmbed = () => "embed" in root.dataset;
const parsed = new Promise((resolve) =>
  document.readyState === "loading" ? addEventListener("DOMContentLoaded", resolve) : resolve(),
);

let refusal; // by the host's policy: the cause of whatever else goes wrong

/** Say why the page's Python is not running. Settings are in the address: a reload loses none. */
async function giveUp(message, retry = () => location.reload()) {
  await parsed;
  root.dataset.engine = "failed";
  delete root.dataset.page; // the browser's Save Page keeps whatever the live page had set
  document.getElementById("boot-message").textContent = refusal ?? message;
  document.getElementById("boot-retry").hidden = !retry;
  document.getElementById("boot-retry").onclick = retry;
  document.getElementById("boot").hidden = false;
}

function start() {
  root.dataset.engine = "loading";
  document.getElementById("boot")?.setAttribute("hidden", "");
  const needed = !isEmbed() || manifest.sharingTheWorker.includes(root.dataset.embed);
  const first = needed ? new Laboratory(PATIENCE) : NOT_STARTED;
  const laidOut = firstScreenFirst(first);
  watchPolicy((message) => {
    if (root.dataset.page === "live") return;
    first.stop();
    giveUp((refusal ??= message));
  });
  startPage(first, laidOut).catch((error) => {
    first.stop();
    giveUp(error.message, start);
  });
}

/** On a slow link, downloads that began any sooner would hold up the poster. */
function afterThePoster(then) {
  const arrived = () => document.querySelector(".cover[data-dial], #contents");
  if (arrived()) return then();
  new MutationObserver((_, observer) => {
    if (!arrived()) return;
    observer.disconnect();
    then();
  }).observe(root, { subtree: true, childList: true, attributeFilter: ["data-dial"] });
}

/**
 * The poster needs neither the far chapters nor the page's Python, and on two cores both would delay
 * numpy. So they wait for it, unless the reader stirs or the link asks for more than the poster.
 */
async function firstScreenFirst(first) {
  const [visit] = performance.getEntriesByType("navigation");
  const hasPlaceToKeep = document.readyState !== "loading" || location.hash || visit?.type !== "navigate";
  const opening = document.querySelector("main > #opening");
  if (hasPlaceToKeep || isEmbed() || !opening) return parsed;
  foldAround(opening);
  await new Promise((go) => {
    (["", "?seed=1"].includes(location.search) ? first.started : first.awake).then(go);
    setTimeout(go, LONGEST_HOLD_MS);
    for (const kind of STIRRINGS) addEventListener(kind, go, { once: true });
  });
  if (first.status === "ready") {
    root.dataset.engine = "ready";
    first.request(JSON.stringify(HEAD_START), {});
  }
  await parsed;
  await unfold();
}

async function startPage(first, laidOut) {
  if (!globalThis.WebAssembly) throw new Error(NO_SIMD);
  const [pyscript, micropython, url, code] = await Promise.all([
    assetURL("modules/pyscript.js", "text/javascript"),
    importAsset("micropython.js"),
    assetURL("micropython.wasm", "application/wasm"),
    asset("page/opening"),
    laidOut,
  ]);
  let python, widgets;

  // The import map sends PyScript here for its interpreter.
  async function loadMicroPython(options) {
    const starting = micropython.loadMicroPython({ ...options, ...MICROPYTHON_MEMORY, url });
    starting.catch(({ message }) => giveUp(tr("The page's Python could not start: {message}", { message })));
    python = await starting;
    unpack(python.FS, "", code);
    // PyScript would build this hook with `new Function`, which strict hosts forbid. It is for
    // PyScript's own workers, and the page has none.
    globalThis[Symbol.for("@pyscript/core")].hooks.worker.onBeforeRunAsync.clear();
    return python;
  }

  async function installWidgets() {
    widgets ??= asset("page/widgets").then((pack) => unpack(python.FS, "", pack));
    await widgets.catch((error) => {
      widgets = null;
      throw error;
    });
  }

  const forEngine = { first, Laboratory, asset, importAsset, installWidgets, route, singleFile };
  const couldNotStart = (cause) => giveUp(tr("The page could not start: {cause}", { cause }));
  const forFigures = { draw, photograph, stylesWithFonts, foldAround, unfold };
  globalThis.gibbon = { ...forEngine, ...forFigures, copyMegabytes, stillToCome, loadMicroPython, couldNotStart };
  await import(pyscript);
  if (!manifest.embedded && !isEmbed()) keepOffline().catch(() => (root.dataset.offline = "refused"));
}

/** Store the site for use with no network, but not while the opening attack still needs the link. */
async function keepOffline() {
  const idle = () => root.matches("[data-engine=ready][data-page]") && !document.querySelector("#opening[data-state=running]");
  do await new Promise((resolve) => setTimeout(resolve, 1000));
  while (!idle());
  const { installing } = await navigator.serviceWorker.register("offline.js");
  document.head.insertAdjacentHTML("beforeend", '<link rel="manifest" href="app.webmanifest">');
  installing?.addEventListener("statechange", () => {
    if (installing.state === "redundant") root.dataset.offline ??= "refused";
  });
  await navigator.serviceWorker.ready;
  root.dataset.offline = "ready";
}

/** The single file carries the pupils' route beside the lesson, since both need its assets. */
function showPupilsRoute() {
  const { content, dataset } = document.getElementById("pupils");
  document.querySelector(".masthead").remove();
  document.querySelector("main").replaceChildren(content);
  [document.title, document.querySelector(".brand").href, root.dataset.route] = [dataset.label, "?", ""];
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

const page = new URLSearchParams(location.search).get("page");
const companion = `copy/${page}.html`;
if (manifest.embedded && page === "pupils" && !isEmbed()) addEventListener("DOMContentLoaded", showPupilsRoute);
addEventListener("hashchange", route);
if (route()) {
  root.hidden = true; // or the wrong page would show for a moment
} else if (manifest.embedded && manifest.assets[companion]) {
  showCompanion(companion).catch((error) => giveUp(error.message));
} else if (!manifest.embedded && location.protocol === "file:") {
  giveUp(FROM_DISK, null);
} else if (["about:", "blob:", "data:"].includes(location.protocol)) {
  giveUp(NO_ADDRESS, null);
} else {
  afterThePoster(start);
}
