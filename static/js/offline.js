// The service worker. The build puts `const release = { version, files, essential, models }` above this line.
//
// A page names its assets by their hashes, so whichever page is shown, old or new, can only
// load its own. Assets come from the store; everything else, from the host when it answers.

const PREFIX = `panda-to-gibbon ${registration.scope} `;
const STORE = PREFIX + release.version;
const MODELS = `${PREFIX}models`;
const PAGE_PATIENCE_MS = 4000;

async function keep(store, path) {
  const integrity = release.files[path];
  if (integrity) {
    const unchanged = path.startsWith("assets/") && (await caches.match(path));
    const afresh = () => fetch(path, { integrity, cache: "reload" }); // a wrong answer may be cached
    return store.put(path, unchanged || (await fetch(path, { integrity }).catch(afresh)));
  }
  // Some hosts edit HTML on its way out, so a page is known by its stamp, not by its hash.
  const html = await (await fetch(path, { cache: "no-cache" })).text();
  if (!html.includes(release.version)) throw new Error(`${path} is from another release`);
  return store.put(path, new Response(html, { headers: { "Content-Type": "text/html" } }));
}

// One at a time, so that a chapter that the reader is waiting for has most of the link.
async function keepRelease() {
  try {
    const store = await caches.open(STORE);
    for (const path of release.essential) await keep(store, path);
  } catch (error) {
    await caches.delete(STORE); // a lesson that cannot start is no use, and storage may be short
    throw error;
  }
  await keepTheRest();
}

/** The lesson runs without these. One that fails is tried again at the next visit. */
async function keepTheRest() {
  const store = await caches.open(STORE);
  for (const path of Object.keys(release.files)) {
    if (!(await store.match(path))) await keep(store, path).catch(() => {});
  }
}

async function dropStores(...except) {
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && !except.includes(name));
  await Promise.all(names.map((name) => caches.delete(name)));
}

/** The page stores a large model when it is used. That outlasts any release that leaves it unchanged. */
async function dropOldReleases() {
  await dropStores(STORE, MODELS);
  if (!(await caches.has(MODELS))) return;
  const store = await caches.open(MODELS);
  for (const { url } of await store.keys()) {
    if (!release.models.some((recipe) => url.includes(recipe))) await store.delete(url);
  }
}

/** If the lesson has been taken down, or another site has its address, leave no trace of it. */
async function checkHost() {
  const answer = await fetch(location.href, { cache: "no-store" });
  const script = answer.ok && (await answer.text());
  if ([404, 410].includes(answer.status) || (answer.ok && !script.includes("panda-to-gibbon"))) {
    await registration.unregister();
    await dropStores();
  } else if (answer.ok && script.includes(release.version)) {
    await keepTheRest();
  }
}

const stored = (url, options) => caches.match(url, options).catch(() => undefined);

/** Whatever the host says, "not found" included, unless it is down, broken or slow. */
async function hostFirst(request) {
  const path = new URL(request.url).pathname.replace(/\/$/, "/index.html");
  const fresh = fetch(request);
  const slow = new Promise((resolve) => setTimeout(resolve, PAGE_PATIENCE_MS));
  const answer = await Promise.race([fresh.catch(() => undefined), slow]);
  if (answer?.status < 500) return answer;
  return (await stored(path, { cacheName: STORE })) ?? fresh;
}

const storeFirst = async (request) => (await stored(request.url)) ?? fetch(request);

addEventListener("install", (event) => event.waitUntil(keepRelease()));
// A new release takes over only when the last tab of the old one has closed.
addEventListener("activate", (event) => event.waitUntil(dropOldReleases().then(() => clients.claim())));
addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(registration.scope)) return;
  const isAsset = request.url.startsWith(`${registration.scope}assets/`);
  event.respondWith(isAsset ? storeFirst(request) : hostFirst(request));
  if (request.mode === "navigate") event.waitUntil(checkHost().catch(() => {}));
});
