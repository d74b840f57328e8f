// A sandbox's one way in and one way out. Each message follows its length: see homework/sandbox.py.
// This comes before Pyodide, which decides as it loads what kind of machine it is on.
const { stdin, stdout, exit } = Deno;

function read(size) {
  const bytes = new Uint8Array(size);
  for (let start = 0; start < size; ) start += stdin.readSync(bytes.subarray(start)) ?? exit();
  return bytes;
}

export const receive = () => read(new DataView(read(4).buffer).getUint32(0, true));

export function send(bytes) {
  for (let start = 0; start < bytes.length; ) start += stdout.writeSync(bytes.subarray(start));
}

// Now it passes for a browser's worker. Storage would need no permission, so that goes too.
for (const name of ["Deno", "process", "localStorage", "sessionStorage", "caches", "Worker"]) {
  delete globalThis[name];
}
globalThis.WorkerGlobalScope = class {
  static [Symbol.hasInstance] = () => true;
};
