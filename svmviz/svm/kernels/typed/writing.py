"""A formula's tree as text, as LaTeX and as Python. Nothing that was typed is copied into them."""

from collections.abc import Mapping
from dataclasses import dataclass

from svmviz.svm.kernels.typed.tree import DOT, FUNCTIONS, Name, Node, Operation

# How tightly each holds its operands. An operand that holds its own less tightly gets brackets.
_SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(5)
_BINDING = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "negate": _SIGN, "^": _POWER}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def _binding(node: Node) -> int:
    return _BINDING.get(node.operator, _ATOM) if isinstance(node, Operation) else _ATOM


def _is_negated(node: Node) -> bool:
    """Whether its text begins with a minus sign."""
    if not isinstance(node, Operation) or node.operator not in ("*", "/", "negate"):
        return False
    return node.operator == "negate" or _is_negated(node.operands[0])


@dataclass(frozen=True)
class _Text:
    """As a textbook has it, in one line that can be typed back in."""

    names: Mapping[str, str]
    minus = "−"
    times = "·"

    def number(self, value: float) -> str:
        return repr(value).removesuffix(".0")

    def call(self, function: str, arguments: list[str]) -> str:
        return f"{function}({', '.join(arguments)})"

    def power(self, base: str, exponent: Node) -> str:
        written = self.operand(exponent, _ATOM)
        return base + (written.translate(_RAISED) if written.isdecimal() else f"^{written}")

    def quotient(self, top: Node, bottom: Node) -> str:
        return f"{self.operand(top, _PRODUCT)} / {self.operand(bottom, _POWER)}"

    def binding(self, node: Node) -> int:
        return _PRODUCT if node == DOT else _binding(node)  # It is written x · z.

    def operand(self, node: Node, least: int) -> str:
        written = self.write(node)
        return written if self.binding(node) >= least else f"({written})"

    def write(self, node: Node) -> str:
        if isinstance(node, float):
            return self.number(node)
        if isinstance(node, Name):
            return self.names[node.name]
        operator, left, right = node.operator, node.operands[0], node.operands[-1]
        if operator in FUNCTIONS:
            return self.call(operator, [self.write(each) for each in node.operands])
        if operator == "negate":
            return self.minus + self.operand(left, _POWER)
        if operator == "^":
            return self.power(self.operand(left, _ATOM), right)
        if operator == "/":
            return self.quotient(left, right)
        if operator == "*":
            return f"{self.operand(left, _PRODUCT)}{self.times}{self.operand(right, _POWER)}"
        sign = "+" if operator == "+" else self.minus
        least = _ATOM if _is_negated(right) else _PRODUCT
        return f"{self.write(left)} {sign} {self.operand(right, least)}"


class _Latex(_Text):
    minus = "-"
    times = r" \cdot "

    def number(self, value: float) -> str:
        digits, _, exponent = super().number(value).partition("e")
        return rf"({digits} \cdot 10^{{{int(exponent)}}})" if exponent else digits

    def call(self, function: str, arguments: list[str]) -> str:
        if function == "sqrt":
            return rf"\sqrt{{{arguments[0]}}}"
        if function == "abs":
            return rf"\vert {arguments[0]} \vert"
        return "\\" + super().call(function, arguments)

    def power(self, base: str, exponent: Node) -> str:
        return f"{base}^{{{self.write(exponent)}}}"

    def quotient(self, top: Node, bottom: Node) -> str:
        return rf"\frac{{{self.write(top)}}}{{{self.write(bottom)}}}"


class _Python(_Text):
    minus = "-"
    times = " * "

    def number(self, value: float) -> str:
        return repr(value)

    def call(self, function: str, arguments: list[str]) -> str:
        return super().call(f"np.{FUNCTIONS[function].__name__}", arguments)

    def power(self, base: str, exponent: Node) -> str:
        return f"{base} ** {self.operand(exponent, _ATOM)}"

    def binding(self, node: Node) -> int:
        return _binding(node)


_TEXT_NAMES = {
    "x1": "x₁",
    "x2": "x₂",
    "z1": "z₁",
    "z2": "z₂",
    "dot": "x · z",
    "dist": "‖x − z‖",
    "gamma": "γ",
    "pi": "π",
    "e": "e",
}
_LATEX_NAMES = {
    "x1": "x_1",
    "x2": "x_2",
    "z1": "z_1",
    "z2": "z_2",
    "dot": r"x \cdot z",
    "dist": r"\| x - z \|",
    "gamma": r"\gamma",
    "pi": r"\pi",
    "e": "e",
}
_PYTHON_NAMES = {name: name for name in _TEXT_NAMES} | {
    "gamma": "GAMMA",
    "pi": "np.pi",
    "e": "np.e",
}


def as_text(node: Node, names: Mapping[str, str] | None = None) -> str:
    """`names` says what to write for some of the variables."""
    return _Text({**_TEXT_NAMES, **(names or {})}).write(node)


def as_latex(node: Node) -> str:
    return _Latex(_LATEX_NAMES).write(node)


def as_python(node: Node) -> str:
    return _Python(_PYTHON_NAMES).write(node)
