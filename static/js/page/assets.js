// The page's assets, by name. Only this file knows whether they are hosted or embedded.
import { load, meter } from "../shared/loader.js";
import { tr } from "../shared/messages.js";

export const manifest = JSON.parse(document.getElementById("manifest").textContent);

let cache = "default";

/** A wrong answer may sit in the browser's cache, so after any fault requests go past it. */
export function distrustCache() {
  cache = "reload";
}

/** What the loader needs to fetch and check an asset. */
export function entry(name) {
  if (!manifest.assets[name]) throw new Error(tr("The file “{name}” is not part of this copy.", { name }));
  return located({ name, ...manifest.assets[name] });
}

export const located = ({ path, ...facts }) => ({
  ...facts,
  cache,
  // Read late, because a model's pieces in the single file would otherwise all be copied at once.
  get url() {
    if (!manifest.embedded) return new URL(path, location).href;
    return `data:;base64,${document.getElementById(`asset:${facts.name}`)?.textContent}`;
  },
});

export async function asset(name, onFraction) {
  try {
    const wanted = entry(name);
    return await load(wanted, meter([wanted], onFraction));
  } catch (error) {
    distrustCache();
    throw error;
  }
}

export const assetText = async (name) => new TextDecoder().decode(await asset(name));

export const assetURL = async (name, type) =>
  URL.createObjectURL(new Blob([await asset(name)], { type }));

export const importAsset = async (name) => import(await assetURL(name, "text/javascript"));
