"""A dense layer that has finished learning, which lets the browser prepare its weights once."""

from dataclasses import dataclass

from gibbon.arrays import Array
from gibbon.kernels.prepared import PreparedProduct
from gibbon.nn.layers import Dense


@dataclass(eq=False)
class FrozenDense(Dense):
    """It means what `Dense` does, but has no parameters: its weights must never change."""

    def __post_init__(self) -> None:
        self.product = PreparedProduct(self.weights, self.bias)

    def forward(self, x: Array) -> tuple[Array, Array]:
        return self.product(x), x

    def parameters(self) -> list[Array]:
        return []

    def parameter_gradients(self, x: Array, gradient: Array) -> list[Array]:
        return []
