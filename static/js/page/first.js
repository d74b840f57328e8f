// Inlined in the head of every page, so that it has run before anything is painted.
import { asked } from "./route.js";

const { dataset } = document.documentElement;

dataset.scripts = "allowed"; // see templates/blocked.html

// Here and not in Python, because MicroPython cannot catch storage's refusal.
function attempt(use, refused = null) {
  try {
    return use(localStorage);
  } catch {
    return refused; // storage is denied or full
  }
}
const storage = (globalThis.gibbonStorage = {
  read: (key) => attempt((store) => store.getItem(key)),
  write: (key, text) => attempt((store) => (store.setItem(key, text), true), false),
  remove: (key) => attempt((store) => store.removeItem(key)),
  keys: () => attempt(Object.keys, []),
});

globalThis.rememberTheme = (theme) => {
  if (!storage.write("gibbon.theme", theme)) window.name = `gibbon.theme=${theme}`; // a tab's name outlives its pages
};
const theme = window.name.match(/^gibbon\.theme=(light|dark)$/)?.[1] ?? storage.read("gibbon.theme");
if (theme) dataset.theme = theme;

// An embedded figure is all that shows, from the first paint. See static/css/embed.css.
if (asked("embed").length && dataset.file && !("route" in dataset)) {
  [dataset.embed, dataset.panel] = [asked("embed").at(-1), asked("panel").at(-1) ?? ""];
  const chapter = `main > [id="${CSS.escape(dataset.embed)}"]`;
  const style = document.createElement("style");
  style.textContent = `:root[data-embed] ${chapter} { display: block; }
    :root[data-panel] ${chapter} > .widget:not([data-panel="${CSS.escape(dataset.panel || 1)}"]) { display: none; }`;
  const base = Object.assign(document.createElement("base"), { target: "_blank" }); // no link moves the frame
  document.head.append(style, base);
  globalThis.tellHeight = (height) => parent.postMessage({ type: "gibbon-height", version: 1, height }, "*");
}
