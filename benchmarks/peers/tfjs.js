// TensorFlow.js in its fastest form: the wasm backend, fused operations, gradients written by hand,
// and explicit transposes, which keep every product on its XNNPACK path.
import * as tf from "@tensorflow/tfjs-core";
import { setThreadsCount, setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import { adamScalars, agreement, shuffled, values, work } from "./work.js";

setWasmPaths("./");
setThreadsCount(1);
tf.enableProdMode();
await tf.setBackend("wasm");

const tensor = (array) => tf.tensor(values(array), array.shape);
const dense = (a, b, bias, activation) => tf.fused.matMul({ a, b, bias, activation });
const [studied, studiedRows, unseen, unseenRows, photo] = [
  work.studied, work.studied_rows, work.unseen, work.unseen_rows, work.photo,
].map(tensor);

function train() {
  let state = work.untrained.map(tensor).map((w) => [w, tf.zerosLike(w), tf.zerosLike(w)]);
  for (let pass = 0, step = 0; pass < work.passes; pass++) {
    const order = shuffled(studied.shape[0]);
    for (let start = 0; start < order.length; start += work.batch) {
      const [rate, floor] = adamScalars(++step);
      const next = tf.tidy(() => {
        const chosen = tf.tensor1d(order.subarray(start, start + work.batch), "int32");
        const x = tf.gather(studied, chosen);
        const [w1, b1, w2, b2] = state.map(([weights]) => weights);
        const hidden = dense(x, w1, b1, "relu");
        const wrong = tf.sub(tf.softmax(dense(hidden, w2, b2)), tf.gather(studiedRows, chosen));
        const top = tf.mul(wrong, 1 / work.batch);
        const back = tf.mul(dense(top, tf.transpose(w2)), tf.step(hidden));
        const slopes = [
          dense(tf.transpose(x), back), tf.sum(back, 0), dense(tf.transpose(hidden), top), tf.sum(top, 0),
        ];
        return state.map(([weights, mean, square], index) => {
          mean = tf.add(tf.mul(mean, 0.9), tf.mul(slopes[index], 0.1));
          square = tf.add(tf.mul(square, 0.999), tf.mul(tf.square(slopes[index]), 0.001));
          const move = tf.mul(tf.div(mean, tf.add(tf.sqrt(square), floor)), rate);
          return [tf.sub(weights, move), mean, square];
        });
      });
      tf.dispose(state);
      state = next;
    }
  }
  const weights = state.map(([array]) => array);
  return () => accuracy(weights, studied, studiedRows);
}

function accuracy([w1, b1, w2, b2], x, rows) {
  const answers = tf.argMax(dense(dense(x, w1, b1, "relu"), w2, b2), 1);
  return tf.mean(tf.cast(tf.equal(answers, tf.argMax(rows, 1)), "float32")).dataSync()[0];
}

// sign() has no fast wasm kernel. A clip of a hugely scaled slope gives the same step sooner.
const signStep = (slope, step) => tf.clipByValue(tf.mul(slope, 1e20), -step, step);
// Likewise minimum() and maximum() are slow, and a clip between two numbers is quick.
const project = (x, original) =>
  tf.clipByValue(tf.add(original, tf.clipByValue(tf.sub(x, original), -work.epsilon, work.epsilon)), 0, 1);

const trained = work.trained.map(tensor);
function pgd() {
  const attacked = tf.tidy(() => {
    const [w1, b1, w2, b2] = trained;
    const [back1, back2] = [tf.transpose(w1), tf.transpose(w2)];
    const ruledOut = tf.mul(unseenRows, 1e30);
    let x = tf.clone(unseen);
    for (let step = 0; step < work.steps; step++) {
      const next = tf.tidy(() => {
        const hidden = dense(x, w1, b1, "relu");
        const top = tf.sub(tf.softmax(tf.sub(dense(hidden, w2, b2), ruledOut)), unseenRows);
        // Scaled while it is still small, so that the clip below is the whole sign step.
        const back = tf.mul(dense(tf.mul(top, 1e20), back2), tf.step(hidden));
        return project(tf.add(x, tf.clipByValue(dense(back, back1), -work.step, work.step)), unseen);
      });
      x.dispose();
      x = next;
    }
    return x;
  });
  attacked.dataSync();
  return () => accuracy(trained, attacked, unseenRows);
}

function prepare({ kind, stride, relu6, weights, bias, branch }) {
  if (branch) return { branch: branch.map(prepare) };
  const filter = tensor(weights);
  const flipped = tf.reverse(filter, [0, 1]);
  const reverse = kind === "depthwise" ? flipped : tf.transpose(flipped, [0, 1, 3, 2]);
  return { kind, stride, relu6, filter, reverse, bias: tensor(bias) };
}
const layers = work.mobilenet.map(prepare);
const [head, headBias, mean, spread] = [...work.head, work.mean, work.spread].map(tensor);
const headBack = tf.transpose(head);

function convolve(kind, x, filter, strides, options = {}) {
  const convolution = kind === "depthwise" ? tf.fused.depthwiseConv2d : tf.fused.conv2d;
  const edge = filter.shape[0] >> 1;
  const pad = [[0, 0], [edge, edge], [edge, edge], [0, 0]];
  return convolution({ x, filter, strides, pad, ...options });
}

function forward(chain, x, memos) {
  for (const { kind, stride, relu6, filter, bias, branch } of chain) {
    if (branch) x = tf.add(x, forward(branch, x, memos));
    else x = convolve(kind, x, filter, stride, { bias, activation: relu6 ? "relu6" : "linear" });
    if (relu6) memos.push(x);
  }
  return x;
}

// Zeros between the pixels: the wasm backend has no kernel for a strided convolution's slope.
function spreadOut(slope) {
  const [, side, , channels] = slope.shape;
  const wide = tf.reshape(tf.concat([slope, tf.zerosLike(slope)], 3), [1, side, 1, 2 * side * channels]);
  return tf.reshape(tf.concat([wide, tf.zerosLike(wide)], 2), [1, 2 * side, 2 * side, channels]);
}

function backward(chain, slope, memos) {
  for (const { kind, stride, relu6, reverse, branch } of chain.toReversed()) {
    if (branch) {
      slope = tf.add(slope, backward(branch, slope, memos));
      continue;
    }
    if (relu6) {
      const out = memos.pop();
      slope = tf.mul(slope, tf.clipByValue(tf.mul(tf.mul(out, tf.sub(6, out)), 1e20), 0, 1));
    }
    slope = convolve(kind, stride === 2 ? spreadOut(slope) : slope, reverse, 1);
  }
  return slope;
}

function scores(memos) {
  const features = forward(layers, tf.div(tf.sub(photo, mean), spread), memos);
  return dense(tf.reshape(tf.avgPool(features, 7, 1, "valid"), [1, -1]), head, headBias);
}

const topClass = (network) => () => {
  const logits = tf.tidy(() => network().dataSync());
  return () => logits.indexOf(Math.max(...logits));
};

// Each layer's weights and bias, in order, for a network to take one after another.
const [resnetLayers, deitLayers] = [work.resnet, work.deit].map((pairs) => pairs.map((pair) => pair.map(tensor)));

function resnet() {
  const supply = resnetLayers.values();
  const layer = (x, size, stride, activation) => {
    const [weights, bias] = supply.next().value;
    return convolve("full", x, tf.reshape(weights, [size, size, -1, bias.size]), stride, { bias, activation });
  };
  let x = tf.maxPool(layer(tf.div(tf.sub(photo, mean), spread), 7, 2, "relu"), 3, 2, 1);
  for (const stride of work.resnet_strides) {
    const branch = layer(layer(x, 3, stride, "relu"), 3, 1, "linear");
    x = tf.relu(tf.add(branch, stride > 1 ? layer(x, 1, stride, "linear") : x));
  }
  return dense(tf.reshape(tf.avgPool(x, 7, 1, "valid"), [1, -1]), ...supply.next().value);
}

function deit() {
  const supply = deitLayers.values();
  const layer = (x) => dense(x, ...supply.next().value);
  const norm = (x) => {
    const [gain, bias] = supply.next().value;
    const centred = tf.sub(x, tf.mean(x, 1, true));
    const factor = tf.rsqrt(tf.add(tf.mean(tf.square(centred), 1, true), 1e-6));
    return tf.add(tf.mul(tf.mul(centred, factor), gain), bias);
  };
  // The sigmoid form of the tanh approximation: erf() is far slower here.
  const gelu = (x) => tf.mul(x, tf.sigmoid(tf.mul(x, tf.add(tf.mul(tf.square(x), 0.0713548), 1.5957691))));
  const attend = (mixed, rows) => {
    const part = (index, count) => tf.slice(mixed, [0, 64 * index], [count, 64]);
    const head = (index) => {
      const matches = dense(tf.mul(part(index, rows), 1 / 8), tf.transpose(part(3 + index, -1)));
      return dense(tf.softmax(matches), part(6 + index, -1));
    };
    return tf.concat([0, 1, 2].map(head), 1);
  };
  const pixels = tf.reshape(tf.div(tf.sub(photo, mean), spread), [14, 16, 14, 48]);
  const patches = layer(tf.reshape(tf.transpose(pixels, [0, 2, 1, 3]), [196, -1]));
  const [marks, first] = supply.next().value;
  let x = tf.add(tf.concat([tf.reshape(first, [1, -1]), patches]), marks);
  for (let block = 0; block < 12; block++) {
    const rows = block < 11 ? 197 : 1;
    x = tf.add(tf.slice(x, 0, rows), layer(attend(layer(norm(x)), rows)));
    x = tf.add(x, layer(gelu(layer(norm(x)))));
  }
  return layer(norm(x));
}

const target = tensor(work.target_row);
function photoStep() {
  const moved = tf.tidy(() => {
    const memos = [];
    const top = tf.sub(target, tf.softmax(tf.sub(scores(memos), tf.mul(target, 1e30))));
    const pooled = tf.tile(tf.reshape(dense(top, headBack), [1, 1, 1, -1]), [1, 7, 7, 1]);
    const step = signStep(backward(layers, pooled, memos), work.step);
    return project(tf.add(photo, step), photo).dataSync();
  });
  return () => agreement(moved);
}

export const jobs = {
  train,
  pgd,
  photo_forward: topClass(() => scores([])),
  photo_step: photoStep,
  resnet_forward: topClass(resnet),
  deit_forward: topClass(deit),
};
