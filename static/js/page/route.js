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

/** This address's parameters, for the same page in another language. */
export const sameQuery = () =>
  new URLSearchParams([...new URLSearchParams(location.search)].filter(([key]) => key.trim().toLowerCase() !== "lang"));

/** The address of this page in the language that `?lang=` names, unless this is that one. */
export function translation() {
  const wanted = asked("lang").at(-1)?.replace("-", "_");
  const [found] = [wanted, wanted?.split("_")[0]].flatMap((code) =>
    [...document.querySelectorAll("link[hreflang]")].filter((link) => link.dataset.code.toLowerCase() === code),
  );
  if (!found || found.hreflang === document.documentElement.lang) return;
  return Object.assign(new URL(found.href), { search: sameQuery(), hash: location.hash }).href;
}

/** Go there, in place of this entry in the history. True if the page is on its way out. */
export function route() {
  const address = translation() || betterAddress();
  if (address) location.replace(address);
  return Boolean(address);
}
