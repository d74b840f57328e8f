// The single file: making it from the hosted page, and showing its companion pages.
import { download, meter } from "../shared/loader.js";
import { assetText, entry, manifest } from "./assets.js";
import { megabytes, models, piecesOf } from "./models.js";

const base64 = (bytes) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1]);
    reader.readAsDataURL(new Blob([bytes]));
  });

const slot = (name, content) => [`<script type="text/plain" id="asset:${name}">`, content, "</scr", "ipt>\n"];

/** About how large the single file is, without the large models or with them. Base 64 adds a third. */
export function copyMegabytes(everything) {
  const bytes = Object.values(manifest.assets).reduce((sum, { size }) => sum + size, 0);
  return Math.round(((bytes / 1e6 + (everything ? megabytes(models()) : 0)) * 4) / 3);
}

/** The very file that `gibbon build --single-file` writes: the shell with its slots filled. */
export async function singleFile(onFraction, everything) {
  const parts = (await assetText("copy/shell")).split(/@@(?:asset:([\w./-]+)|models)@@/);
  const large = everything ? await Promise.all(models().map(piecesOf)) : [];
  const own = parts.filter((name, index) => index % 2 && name).map(entry);
  const onChunk = meter([...own, ...large.flatMap((model) => model.pieces)], onFraction);
  const encoded = async (wanted) => new Blob([await base64(await download(wanted, onChunk))]);
  const added = [];
  for (const { name, bytes, pieces, keep } of large) {
    added.push(...slot(`models/${name}`, await base64(bytes)));
    for (const piece of pieces) added.push(...slot(piece.name, await encoded(piece)));
    await keep?.();
  }
  const fill = (part, index) => (index % 2 ? (part ? encoded(entry(part)) : new Blob(added)) : part);
  return new Blob(await Promise.all(parts.map(fill)), { type: "text/html" });
}

/** Replace the lesson with one of the pages that the single file carries. */
export async function showCompanion(name) {
  const styles = document.getElementById("styles").outerHTML;
  const page = await assetText(name);
  document.open();
  document.write(page.replace('<style id="styles"></style>', () => styles));
  document.close();
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}
