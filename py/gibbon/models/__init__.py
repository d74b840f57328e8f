"""The models, by name: those that train from nothing, and those that come with weights."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gibbon.arrays import Shape
from gibbon.models.small import convnet, mlp
from gibbon.nn.layers import Sequential


class Architecture(NamedTuple):
    # (a picture's shape, hidden sizes, classes, rng) → a model for pictures flattened to rows
    build: Callable[[Shape, Shape, int, np.random.Generator], Sequential]
    hidden: Shape
    begins_dense: bool  # so that whitening can be folded into it


class Pretrained(NamedTuple):
    title: str
    module: str  # of this package: its `load` makes the model from the packed weights
    megabytes: int  # to download, once packed
    repository: str  # on Hugging Face
    revision: str
    files: dict[str, str]  # each with its SHA-256


PRETRAINED = {
    "mobilenetv2": Pretrained(
        "MobileNetV2",
        "mobilenet",
        5,
        "timm/mobilenetv2_100.ra_in1k",
        "5afa12513b048c79b9147a5d210e9bdc50035481",
        {"model.safetensors": "55ea4fb3a96010b933710ebf44fc965b070d5cd054d3f35e44f2d1320b4a714e"},
    ),
    "resnet18": Pretrained(
        "ResNet-18",
        "resnet",
        17,
        "timm/resnet18.a1_in1k",
        "491b427b45c94c7fb0e78b5474cc919aff584bbf",
        {"model.safetensors": "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612"},
    ),
    "deit_tiny": Pretrained(
        "DeiT-tiny",
        "deit",
        10,
        "timm/deit_tiny_patch16_224.fb_in1k",
        "80e968688553f219e4a86f940ed945a23709c16f",
        {"model.safetensors": "21d4764d94f6c3ffdb6da3581115a0a1ee2d505537d96883b540e54766407c9e"},
    ),
    "smollm2": Pretrained(
        "SmolLM2-135M-Instruct",
        "smollm",
        121,
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        "12fd25f77366fa6b3b4b768ec3050bf629380bac",
        {
            "model.safetensors": "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
            "tokenizer.json": "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
        },
    ),
}
MODELS: dict[str, Architecture | Pretrained] = {
    "mlp": Architecture(mlp, hidden=(64,), begins_dense=True),
    "convnet": Architecture(convnet, hidden=(16, 32), begins_dense=False),
    **PRETRAINED,
}
