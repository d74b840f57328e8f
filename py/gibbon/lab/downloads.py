"""What an experiment needs from outside the package: weights, class names and photographs.

A chapter names them in its settings, as DOWNLOADS. On the page they arrive before it runs.
"""

from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import Any

from gibbon.models import PRETRAINED
from gibbon.models.imagenet import Classes


class Downloads:
    def __init__(self, take: Callable[[str], bytes]) -> None:
        self.take = take
        self.files: dict[str, bytes] = {}
        self.models: dict[str, Any] = {}

    def read(self, name: str) -> bytes:
        if name not in self.files:
            self.files[name] = self.take(name)
        return self.files[name]

    def model(self, name: str) -> Any:
        """One of PRETRAINED, made once."""
        if name not in self.models:
            module = import_module(f"gibbon.models.{PRETRAINED[name].module}")
            self.models[name] = module.load(self.read(name))
            del self.files[name]  # 42 MB, for the three image networks
        return self.models[name]

    @cached_property
    def classes(self) -> Classes:
        return Classes(self.read("classes").decode())
