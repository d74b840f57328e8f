// Laying out a whole page would freeze it, so its sections join it one to a task.
const root = document.documentElement;
const SECTIONS = ".chapter, .part, .contents, .onward, .colophon";
const NEEDS_THE_WHOLE_PAGE = ["keydown", "click", "hashchange", "beforeprint"];

let anchor;

/** Leave only `kept` on the page. See static/css/layout.css. */
export function foldAround(kept) {
  for (const section of document.querySelectorAll(SECTIONS)) section.toggleAttribute("data-unfolded", section === kept);
  [anchor, root.dataset.folded] = [kept, ""];
  for (const kind of NEEDS_THE_WHOLE_PAGE) addEventListener(kind, unfoldAtOnce, true);
}

/** Not every browser keeps the reader's place when the page grows above it. */
function keepingThePlace(grow) {
  const before = anchor.getBoundingClientRect().top;
  grow();
  const moved = anchor.getBoundingClientRect().top - before;
  if (moved) scrollBy(0, moved);
}

function unfoldAtOnce() {
  for (const kind of NEEDS_THE_WHOLE_PAGE) removeEventListener(kind, unfoldAtOnce, true);
  if ("folded" in root.dataset) keepingThePlace(() => delete root.dataset.folded);
}

/** What follows comes first, and then what went before, nearest first. */
export async function unfold() {
  const sections = [...document.querySelectorAll(SECTIONS)];
  const kept = sections.indexOf(anchor);
  const { port1, port2 } = new MessageChannel(); // a background tab would slow a timer
  for (const section of [...sections.slice(kept + 1), ...sections.slice(0, kept).reverse()]) {
    await new Promise((go) => ((port1.onmessage = go), port2.postMessage(0)));
    if ("folded" in root.dataset) keepingThePlace(() => (section.dataset.unfolded = ""));
  }
  unfoldAtOnce();
}
