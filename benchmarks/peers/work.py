"""Writes out our pictures and weights for the peers, and bundles the peers themselves."""

import base64
import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Page

from gibbon.arrays import Array
from gibbon.data.levels import LEVEL
from gibbon.lab.shared import SCHEDULE
from gibbon.models import mobilenet, resnet
from gibbon.models.weights import unpack
from gibbon.nn.clamped import BetweenReLU6s
from gibbon.nn.convolution import Convolution, Depthwise
from gibbon.nn.layers import Dense, Layer, ReLU6, Residual
from gibbon.nn.losses import one_hot
from gibbon_tools.downloads import npm_packages, run_tool
from gibbon_tools.site import Files, read_tree
from gibbon_tools.site.javascript import esbuild
from harness import lesson_worker, run_python
from peers.graphs import exported
from peers.jobs import EPSILON, FORWARD, GIBBON, STEP, STEPS, Jobs

HERE = Path(__file__).parent
PEERS = {"TensorFlow.js": "tfjs.js", "jax-js": "jax.js", "ONNX Runtime Web": "onnx.js"}
TIME_PEER = """async ([script, job]) => {
  const { jobs } = await import(`./${script}`);
  if (!jobs[job]) return null;
  const start = performance.now();
  const check = await jobs[job]();
  return [performance.now() - start, check()];
}"""
PIECE = 4_000_000  # bytes sent to the worker at a time


def described(layers: list[Layer]) -> list[dict[str, Any]]:
    """MobileNet's convolutions, each with its filter laid out [row, column, input, output]."""
    chain: list[dict[str, Any]] = []
    for layer in layers:
        match layer:
            case Residual(branch=branch):
                chain.append({"branch": described(branch.layers)})
            case BetweenReLU6s():
                chain[-1]["relu6"] = True
                chain += described([layer.inner, ReLU6()])
            case ReLU6():
                chain[-1]["relu6"] = True
            case Depthwise(weights, bias, stride):
                chain.append(convolution("depthwise", weights[..., None], bias, stride))
            case Dense(weights, bias):
                chain.append(convolution("full", weights[None, None], bias, 1))
            case Convolution(weights, bias, stride):
                chain.append(convolution("full", weights, bias, stride))
    return chain


def convolution(kind: str, weights: Array, bias: Array, stride: int) -> dict[str, Any]:
    return {"kind": kind, "weights": weights, "bias": bias, "stride": stride}


def work_files(jobs: Jobs) -> Files:
    jobs.photo_step()
    *body, head = jobs.mobilenet.layers
    work = {
        "studied": jobs.studied.pictures,
        "studied_rows": one_hot(jobs.studied.labels, 4),
        "untrained": jobs.lab.untrained("A").parameters(),
        "passes": SCHEDULE.epochs,
        "batch": SCHEDULE.batch_size,
        "rate": SCHEDULE.learning_rate,
        "unseen": jobs.unseen.pictures,
        "unseen_rows": one_hot(jobs.unseen.labels, 4),
        "trained": jobs.trained.parameters(),
        "epsilon": EPSILON * LEVEL,
        "step": STEP * LEVEL,
        "steps": STEPS,
        "photo": jobs.photo,
        "moved_photo": jobs.moved_photo,
        "target_row": one_hot(GIBBON, 1000),
        "mean": mobilenet.MEAN,
        "spread": mobilenet.STD,
        "mobilenet": described(body),
        "head": head.parameters(),
        "resnet": list(unpack(jobs.downloads.read("resnet18"))),
        "resnet_strides": resnet.STRIDES,
        "deit": list(unpack(jobs.downloads.read("deit_tiny"))),
        "graphs": {job: {"input": jobs.photo} for job in FORWARD},
    }
    return stored(work) | {
        f"{job}.onnx": exported(jobs.downloads.model(name), jobs.photo)
        for job, name in FORWARD.items()
    }


def stored(work: dict[str, Any]) -> Files:
    """The files that work.js reads."""
    floats = bytearray()

    def entry_for(array: Array) -> dict[str, Any]:
        entry = {"start": len(floats) // 4, "shape": array.shape}
        floats.extend(array.astype(np.float32).tobytes())
        return entry

    return {"work.json": json.dumps(work, default=entry_for).encode(), "work.bin": bytes(floats)}


def peer_files() -> Files:
    modules = npm_packages(HERE)
    files = read_tree(modules / "@tensorflow/tfjs-backend-wasm/dist", "*.wasm")
    files |= read_tree(modules / "onnxruntime-web/dist", "ort-wasm-simd-threaded.[mw]*")
    with tempfile.TemporaryDirectory(dir=modules.parent) as folder:
        shutil.copytree(
            HERE, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.json", "*.lock")
        )
        for script in PEERS.values():
            files[script] = run_tool(
                [esbuild(), "--bundle", "--format=esm", Path(folder, script)],
                failure=f"could not bundle {script}",
                cwd=modules.parent,
            )
    return files | {"index.html": b'<link rel="icon" href="data:,">'}


def time_peer(page: Page, script: str, job: str) -> list[float] | None:
    """One lap's milliseconds and its check, unless this peer does not enter."""
    lap: list[float] | None = page.evaluate(TIME_PEER, [script, job])
    return lap


def hand_over(page: Page, files: Files) -> None:
    """Put files in the worker's Python, as `given`, without ever holding one there twice."""
    run_python(page, "import base64; given = {}")
    for name, content in files.items():
        run_python(page, f"given[{name!r}] = bytearray({len(content)})")
        for start in range(0, len(content), PIECE):
            piece = base64.b64encode(content[start : start + PIECE]).decode()
            lesson_worker(page).evaluate("piece => python.globals.set('piece', piece)", piece)
            run_python(page, f"given[{name!r}][{start}:{start + PIECE}] = base64.b64decode(piece)")
