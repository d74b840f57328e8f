// The large models. Each is an index and its pieces, fetched on request and then kept for offline use.
// gibbon_tools/site/models.py writes them.
import { damaged, download, openStore } from "../shared/loader.js";
import { distrustCache, entry, located, manifest } from "./assets.js";

// Named late, because a frame with no address must get as far as saying so.
const storeName = () =>
  manifest.embedded ? undefined : `panda-to-gibbon ${new URL(manifest.root || ".", location)} models`;

const isLarge = (name) => !manifest.assets[`files/${name}`];
const isHeld = (name) =>
  manifest.embedded ? document.getElementById(`asset:models/${name}`) : manifest.assets[`models/${name}`];

/** The large models that this copy holds. */
export const models = () =>
  Object.keys(manifest.assets).flatMap((name) => name.match(/^models\/(.+)/)?.[1] ?? []).filter(isHeld);

export const megabytes = (names) => names.reduce((sum, name) => sum + manifest.assets[`models/${name}`].megabytes, 0);

/** The megabytes still to come before these files can be used, or -1 if this copy leaves one out. */
export async function stillToCome(names) {
  const large = names.filter(isLarge);
  if (!large.every(isHeld)) return -1;
  if (manifest.embedded) return 0;
  const store = await openStore(storeName());
  const kept = await Promise.all(large.map((name) => store?.match(entry(`models/${name}`).url)));
  return megabytes(large.filter((_, index) => !kept[index]));
}

/** A file's pieces. Call `keep` once all have come: a stored index says that the model is whole. */
export async function piecesOf(name) {
  if (!isLarge(name)) return { name, pieces: [entry(`files/${name}`)] };
  const wanted = entry(`models/${name}`);
  const [store, { url }] = [await openStore(storeName()), wanted];
  const kept = await store?.match(url);
  let index, bytes;
  try {
    bytes = kept ? await kept.arrayBuffer() : await download(wanted, () => {});
    index = JSON.parse(new TextDecoder().decode(bytes));
    if (index.recipe !== wanted.recipe) throw new Error();
  } catch (error) {
    distrustCache();
    throw bytes ? damaged(wanted) : error;
  }
  const pieces = index.pieces.map((piece) => located({ ...piece, store: storeName() }));
  const keep = async () => {
    const stored = await Promise.all(pieces.map((piece) => store?.match(piece.url)));
    if (stored.every(Boolean)) await store.put(url, new Response(bytes)).catch(() => {});
  };
  return { name, bytes, pieces, length: index.length, keep: store && keep };
}
