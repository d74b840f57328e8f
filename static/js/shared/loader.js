// The one asset loader, for the page and its workers alike.
// An entry is { name, url, size, integrity }; in the single file its url is a data: URL.
// One that names a `store` is kept there, and read from there the next time.
import { tr } from "./messages.js";

const STALL_SECONDS = 15;
const PIECE = 500_000; // bytes
const SANDBOXED = tr(
  "The lesson is in a sandboxed frame, which needs “allow-same-origin” to read its own files.",
);
let arrivals = 0; // on a slow link downloads queue, so only silence from all of them is a stall

/** Call `onStill` once `read()` has not changed for so many seconds. Returns a way to stop. */
export function whenStill(read, seconds, onStill) {
  let [last, ticks] = [read(), 0]; // ticks, not the clock: a laptop may sleep in between
  const timer = setInterval(() => {
    const now = read();
    [last, ticks] = [now, now === last ? ticks + 1 : 0];
    if (ticks >= seconds) onStill();
  }, 1000);
  return () => clearInterval(timer);
}

/** A quick link hands over megabytes at once, and working through them must not freeze the page. */
const breathe = (bytes) =>
  globalThis.document && bytes.length > PIECE && new Promise((go) => setTimeout(go));

/** Undefined on plain http, and where storage is blocked. */
export async function openStore(name) {
  try {
    return name && (await caches.open(name));
  } catch {}
}

export const damaged = ({ name }) =>
  new Error([tr("The file “{name}” arrived damaged.", { name }), tr("Check your connection, then retry.")].join(" "));

/** An asset's gzipped bytes, once they match their hash. */
export async function download(entry, onChunk) {
  const { name, url, integrity, cache } = entry;
  const embedded = url.startsWith("data:");
  const store = await openStore(entry.store);
  const kept = await store?.match(url);
  const stall = new AbortController();
  const stopWatching = whenStill(() => arrivals, STALL_SECONDS, () => stall.abort());
  let fault = embedded
    ? tr("The file “{name}” is damaged.", { name })
    : tr("The file “{name}” could not be downloaded.", { name });
  try {
    const response = kept ?? (await fetch(url, embedded ? { integrity } : { signal: stall.signal, cache }));
    const { ok, status } = response;
    if (!ok) throw (fault = tr("The file “{name}” is missing (the server said {status}).", { name, status }));
    const [reader, chunks] = [response.body.getReader(), []];
    for (let part; !(part = await reader.read()).done; ) {
      chunks.push(part.value);
      for (let start = 0; start < part.value.length; start += PIECE, arrivals++) {
        await breathe(part.value);
        onChunk(part.value.subarray(start, start + PIECE));
      }
    }
    const whole = join(chunks);
    await breathe(whole);
    fault = tr("The file “{name}” arrived damaged.", { name });
    if (integrity && !embedded) await check(whole, integrity);
    if (!kept) await store?.put(url, new Response(whole)).catch(() => {}); // full storage costs only offline use
    await breathe(whole);
    return whole;
  } catch {
    await store?.delete(url);
    if (stall.signal.aborted) fault = tr("The file “{name}” stopped arriving.", { name });
    let advice = tr("Check your connection, then retry.");
    if (embedded) advice = tr("Save a new copy.");
    else if (origin === "null" && !arrivals) advice = SANDBOXED;
    throw new Error(`${fault} ${advice}`);
  } finally {
    stopWatching();
  }
}

function join(chunks) {
  const whole = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  chunks.reduce((start, chunk) => (whole.set(chunk, start), start + chunk.length), 0);
  return whole;
}

async function check(bytes, integrity) {
  if (crypto.subtle) {
    const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
    if (`sha256-${btoa(String.fromCharCode(...hash))}` !== integrity) throw new Error();
  } else {
    // On plain http, as when a teacher serves the room, only fetch can check a hash. It is slower.
    const url = URL.createObjectURL(new Blob([bytes]));
    await fetch(url, { integrity }).finally(() => URL.revokeObjectURL(url));
  }
}

/** An asset, unzipped while it arrives. `body` does not end until `checked` has succeeded. */
export function stream(entry, onChunk) {
  const { readable, writable } = new DecompressionStream("gzip");
  const writer = writable.getWriter();
  const checked = download(entry, (chunk) => {
    onChunk(chunk);
    writer.write(chunk).catch(() => {}); // bytes that are not gzip will fail their hash too
  }).then(() => void writer.close().catch(() => {}));
  return { body: readable, checked };
}

/** An asset's contents. */
export async function load(entry, onChunk) {
  const { body, checked } = stream(entry, onChunk);
  const contents = new Response(body).arrayBuffer();
  contents.catch(() => {}); // `checked` has the better message
  await checked;
  return new Uint8Array(await contents);
}

/** An `onChunk` that reports, ten times a second, the fraction of these assets that is here. */
export function meter(entries, onFraction) {
  const total = entries.reduce((sum, entry) => sum + entry.size, 0);
  let [arrived, reported] = [0, 0];
  return (chunk) => {
    arrived = Math.min(total, arrived + chunk.length);
    if (arrived < total && performance.now() - reported < 100) return;
    reported = performance.now();
    onFraction?.(arrived / total);
  };
}
