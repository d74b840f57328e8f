// ONNX Runtime Web on one thread, with every graph optimisation, on the graphs of graphs.py.
import * as ort from "onnxruntime-web/wasm";
import { values, work } from "./work.js";

ort.env.wasm.wasmPaths = new URL("./", location.href).href;
ort.env.wasm.numThreads = 1;

export const jobs = {};
for (const [job, { input, expected }] of Object.entries(work.graphs)) {
  const session = await ort.InferenceSession.create(`${job}.onnx`, { graphOptimizationLevel: "all" });
  const x = new ort.Tensor("float32", values(input), input.shape);
  jobs[job] = async () => {
    const { data } = (await session.run({ x })).y;
    return () => (expected ? largestError(data, values(expected)) : data.indexOf(Math.max(...data)));
  };
}

const largestError = (found, expected) =>
  found.reduce((largest, value, index) => Math.max(largest, Math.abs(value - expected[index])), 0);
