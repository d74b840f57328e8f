"""An init script for tests that run no experiment, which spares them the worker's start."""

NO_WORKER = "globalThis.Worker = class { postMessage() {} terminate() {} }"
