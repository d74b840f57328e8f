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
    def __init__(self, read: Callable[[str], bytes]) -> None:
        self.read = read
        self.models: dict[str, Any] = {}

    def model(self, name: str) -> Any:
        """One of PRETRAINED, made once."""
        if name not in self.models:
            module = import_module(f"gibbon.models.{PRETRAINED[name].module}")
            self.models[name] = module.load(self.read(name))
        return self.models[name]

    @cached_property
    def classes(self) -> Classes:
        return Classes(self.read("classes").decode())
