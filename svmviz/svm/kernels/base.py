"""The kernels as the user chooses them."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

KernelName: TypeAlias = Literal["linear", "poly", "rbf", "sigmoid"]


@dataclass(frozen=True)
class KernelKind:
    title: str
    formula: str
    latex: str
    parameters: tuple[str, ...]


KERNELS: dict[KernelName, KernelKind] = {
    "linear": KernelKind("Linear", "x · z", r"x \cdot z", ()),
    "poly": KernelKind(
        "Poly", "(γ x · z + r)ᵈ", r"(\gamma \, x \cdot z + r)^d", ("gamma", "degree", "coef0")
    ),
    "rbf": KernelKind("RBF", "exp(−γ ‖x − z‖²)", r"\exp(- \gamma \| x - z \|^2)", ("gamma",)),
    "sigmoid": KernelKind(
        "Sigmoid", "tanh(γ x · z + r)", r"\tanh(\gamma \, x \cdot z + r)", ("gamma", "coef0")
    ),
}


@dataclass(frozen=True)
class Kernel:
    name: KernelName = "rbf"
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    @property
    def convex(self) -> bool:
        """Whether the kernel is an inner product in some space, so that the dual is convex."""
        if self.name == "poly":
            return self.coef0 >= 0
        return self.name != "sigmoid"
