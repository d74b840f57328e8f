"""ResNet-18 against torch, built here straight from timm's published, unfolded weights."""

import itertools

import numpy as np
import pytest
import safetensors.numpy
import torch
from torch.nn import functional

from gibbon.data.levels import from_bytes
from gibbon.data.photo import from_rows
from gibbon.models.resnet import load, resnet18
from gibbon_tools import checkpoints, supplies
from gibbon_tools.checkpoints.resnet import learned
from photo_accuracy import held_out_photos

GIBBON = 368


@pytest.fixture(scope="module")
def state():
    return safetensors.numpy.load(checkpoints.published("resnet18")["model.safetensors"])


def torch_logits(state, pictures):
    tensors = {name: torch.tensor(value) for name, value in state.items()}

    def layer(x, convolution, norm, stride=1):
        kernel = tensors[f"{convolution}.weight"]
        x = functional.conv2d(x, kernel, None, stride, kernel.shape[2] // 2)
        parts = ("running_mean", "running_var", "weight", "bias")
        return functional.batch_norm(x, *(tensors[f"{norm}.{part}"] for part in parts))

    x = (pictures - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor([0.229, 0.224, 0.225])
    x = functional.max_pool2d(layer(x.permute(0, 3, 1, 2), "conv1", "bn1", 2).relu(), 3, 2, 1)
    for block in sorted({name[:8] for name in state if name.startswith("layer")}):
        halves = f"{block}.downsample.0.weight" in state
        y = layer(x, f"{block}.conv1", f"{block}.bn1", 1 + halves).relu()
        y = layer(y, f"{block}.conv2", f"{block}.bn2")
        x = layer(x, f"{block}.downsample.0", f"{block}.downsample.1", 2) if halves else x
        x = (x + y).relu()
    return functional.linear(x.mean((2, 3)), tensors["fc.weight"], tensors["fc.bias"])


@pytest.fixture(scope="module")
def torchs(state):
    """Four pictures, their logits, and a loss's gradient on the logits and on the pixels."""
    photos = [from_rows(supplies.read("cat")), *itertools.islice(held_out_photos(), 3)]
    pictures = torch.tensor(from_bytes(np.stack(photos)), requires_grad=True)
    logits = torch_logits(state, pictures)
    logits.retain_grad()
    functional.cross_entropy(logits, torch.full((4,), GIBBON)).backward()
    return [each.detach().numpy() for each in (pictures, logits, logits.grad, pictures.grad)]


@pytest.mark.parametrize(
    ("shrunk", "score_error", "least_cosine"), [(False, 0.001, 0.9999), (True, 0.05, 0.99)]
)
def test_logits_and_pixel_gradients_are_torchs(state, torchs, shrunk, score_error, least_cosine):
    network = load(supplies.read("resnet18")) if shrunk else resnet18(learned(state))
    pictures, wanted, uphill, wanted_gradient = torchs

    logits, caches = network.forward(pictures)
    gradient = network.backward(caches, uphill)

    assert logits.dtype == gradient.dtype == np.float32
    assert logits.argmax(axis=1).tolist() == wanted.argmax(axis=1).tolist()
    assert np.abs(logits - wanted).max() < score_error
    cosines = functional.cosine_similarity(
        torch.tensor(gradient).flatten(1), torch.tensor(wanted_gradient).flatten(1)
    )
    assert cosines.min() > least_cosine
