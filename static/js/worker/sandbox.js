// Runs one student's code for `gibbon mark`, under deno with no permissions at all.
// So even Python itself arrives on standard input.
import { receive, send } from "./pipes.js";
import { startPython } from "./python.js";

const module = new WebAssembly.Module(receive());
WebAssembly.instantiateStreaming = async (_, imports) => ({
  module,
  instance: new WebAssembly.Instance(module, imports),
});
const ignore = () => {};
const options = { indexURL: "data:,", stdout: ignore, stderr: ignore, stdin: ignore };
startPython(receive(), { ...options, env: { PYTHONHASHSEED: "0" } }).then((python) => {
  python.pyimport("gc").disable(); // importing numpy makes many objects and no garbage
  return python.pyimport("candidate").serve(receive, send);
});
