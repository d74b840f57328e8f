// A link may name any chapters, whichever page holds them. This runs before anything is downloaded.

/** What the address gives for a parameter. Case and surrounding spaces do not matter. */
export const asked = (name) =>
  [...new URLSearchParams(location.search.toLowerCase())]
    .filter(([key]) => key.trim() === name)
    .map(([, value]) => value.trim());

/** The address of the page that holds all that this one's address names, unless this one does. */
function betterAddress() {
  const places = JSON.parse(document.getElementById("places")?.textContent ?? "{}");
  const chosen = [...asked("chapters").flatMap((names) => names.split(",")), location.hash.slice(1).split("-")[0]];
  const named = asked("embed").length ? asked("embed").slice(-1) : chosen.map((name) => name.trim());
  const pages = new Set(named.filter((name) => Object.hasOwn(places, name)).map((name) => places[name]));
  const page = pages.size > 1 ? "all.html" : [...pages][0];
  return page && page !== document.documentElement.dataset.file && page + location.search + location.hash;
}

/** Go there, in place of this entry in the history. True if the page is on its way out. */
export function route() {
  const address = betterAddress();
  if (address) location.replace(address);
  return Boolean(address);
}
