"""From typed text to a tree, by recursive descent. Each rule of the grammar is a method."""

import math
from collections.abc import Mapping
from functools import lru_cache

from svmviz.errors import FormulaError
from svmviz.svm.kernels.typed.tokens import Token, tokens
from svmviz.svm.kernels.typed.tree import FUNCTIONS, Name, Node, Operation, constant, names_in

# These bound the work that a formula from a file can ask for. Any textbook's kernel is far smaller.
MOST_CHARACTERS = 200
MOST_DEPTH = 20  # brackets, signs and powers inside one another
LARGEST_EXPONENT = 100

_KERNEL_VARIABLES = {
    **{name: name for name in ("x1", "x2", "z1", "z2", "dot", "dist", "gamma")},
    "γ": "gamma",
}
_MAP_VARIABLES = {"x1": "x1", "x2": "x2", "x": "x1", "y": "x2"}
_MAP_TERMS = 3


class _Parser:
    def __init__(self, text: str, variables: Mapping[str, str]) -> None:
        if len(text) > MOST_CHARACTERS:
            problem = f"A formula may have at most {MOST_CHARACTERS} characters."
            raise FormulaError(problem, text, MOST_CHARACTERS, len(text))
        self._text = text
        self._tokens = tokens(text, variables)
        self._place = 0
        self._depth = 0

    @property
    def _next(self) -> Token:
        return self._tokens[self._place]

    def _take(self) -> Token:
        self._place += 1
        return self._tokens[self._place - 1]

    def _error(self, problem: str, token: Token) -> FormulaError:
        return FormulaError(problem, self._text, token.start, token.stop)

    def _error_since(self, problem: str, first: Token) -> FormulaError:
        """Marks all that has been read from that token on."""
        return FormulaError(problem, self._text, first.start, self._tokens[self._place - 1].stop)

    def _finite(self, node: Node, first: Token) -> Node:
        value = None if names_in(node) else constant(node, gamma=1.0)
        if value is not None and not math.isfinite(value):
            raise self._error_since("This is not a finite number.", first)
        return node

    def whole(self, is_list: bool) -> list[Node]:
        found = self._list() if is_list else [self._sum()]
        if self._next.text == ",":
            raise self._error("A comma has no place here. Write a decimal as 0.5.", self._next)
        if self._next.kind != "end":
            raise self._error("This bracket was never opened.", self._next)
        return found

    def _list(self) -> list[Node]:
        found = [self._sum()]
        while self._next.text == ",":
            self._take()
            found.append(self._sum())
        return found

    def _sum(self) -> Node:
        first = self._next
        node = self._product()
        while self._next.text in ("+", "-"):
            operator = self._take().text
            node = self._finite(Operation(operator, (node, self._product())), first)
        return node

    def _product(self) -> Node:
        first = self._next
        node = self._signed()
        operator = "*"
        while self._next.text in ("*", "/") or self._factor_follows():
            if self._next.text in ("*", "/"):
                operator = self._take().text
            elif self._next.kind == "number":
                raise self._error("Put a sign such as * or ^ before this number.", self._next)
            elif operator == "/":
                raise self._error("Is this above or below the /? Use brackets.", self._next)
            node = self._finite(Operation(operator, (node, self._signed())), first)
        return node

    def _factor_follows(self) -> bool:
        return self._next.kind in ("number", "name", "function") or self._next.text == "("

    def _signed(self) -> Node:
        """Every kind of nesting passes through here, so this is where depth is counted."""
        self._depth += 1
        if self._depth > MOST_DEPTH:
            raise self._error(f"A formula may nest at most {MOST_DEPTH} deep.", self._next)
        if self._next.text in ("+", "-"):
            is_negative = self._take().text == "-"
            node = self._signed()
            node = Operation("negate", (node,)) if is_negative else node
        else:
            node = self._power()
        self._depth -= 1
        return node

    def _power(self) -> Node:
        first = self._next
        base = self._atom()
        exponent: Node
        if self._next.kind == "superscript":
            exponent_start = self._take()
            size = abs(float(exponent_start.text))
            exponent = Operation("negate", (size,)) if "-" in exponent_start.text else size
        elif self._next.text == "^":
            self._take()
            exponent_start = self._next
            exponent = self._signed()
            is_plain = isinstance(exponent, float) or exponent_start.text == "("
            if self._factor_follows() and not is_plain:
                raise self._error("Is this part of the exponent? Use brackets.", self._next)
        else:
            return base
        if not names_in(exponent) and abs(constant(exponent, 1.0) or 0) > LARGEST_EXPONENT:
            problem = f"An exponent must be from −{LARGEST_EXPONENT} to {LARGEST_EXPONENT}."
            raise self._error_since(problem, exponent_start)
        if self._next.kind == "superscript" or self._next.text == "^":
            raise self._error("A power of a power needs brackets.", self._next)
        return self._finite(Operation("^", (base, exponent)), first)

    def _atom(self) -> Node:
        token = self._take()
        if token.kind == "number":
            return self._finite(float(token.text), token)
        if token.kind == "name":
            return Name(token.text)
        if token.kind == "function":
            return self._finite(Operation(token.text, self._arguments(token)), token)
        if token.text == "(":
            node = self._sum()
            self._close(token)
            return node
        raise self._error("A number, a name or a bracket is missing here.", token)

    def _arguments(self, function: Token) -> tuple[Node, ...]:
        is_root_sign = self._text[function.start] == "√"
        if is_root_sign and self._next.kind in ("number", "name"):
            return (self._atom(),)
        count = FUNCTIONS[function.text].nin
        example = f"{function.text}({'x1, z1' if count == 2 else 'x1'})"
        if self._next.text != "(":
            raise self._error(f"A function needs brackets, as in {example}.", function)
        opening = self._take()
        arguments = self._list()
        self._close(opening)
        if len(arguments) != count:
            wanted = "two values" if count == 2 else "one value"
            raise self._error_since(f"{function.text} takes {wanted}, as in {example}.", function)
        return tuple(arguments)

    def _close(self, opening: Token) -> None:
        if self._next.text == ",":
            raise self._error("A comma has no place here. Write a decimal as 0.5.", self._next)
        if self._next.text != ")":
            raise self._error("This bracket is never closed.", opening)
        self._take()


@lru_cache(maxsize=64)
def parse_kernel(text: str) -> Node:
    """K(x, z). It raises a FormulaError, which says where the mistake stands."""
    return _Parser(text, _KERNEL_VARIABLES).whole(is_list=False)[0]


def _without_outer_brackets(text: str) -> str:
    """A map is often written (a, b, c). Spaces keep each character in its place."""
    opening, closing = text.find("("), text.rfind(")")
    if opening < 0 or closing < opening or (text[:opening] + text[closing + 1 :]).strip():
        return text
    depth = 0
    for character in text[opening:closing]:
        depth += (character == "(") - (character == ")")
        if depth == 0:
            return text
    return f"{text[:opening]} {text[opening + 1 : closing]}"


@lru_cache(maxsize=64)
def parse_map(text: str) -> tuple[Node, ...]:
    """The three coordinates of φ(x), with commas between them."""
    terms = _Parser(_without_outer_brackets(text), _MAP_VARIABLES).whole(is_list=True)
    if len(terms) != _MAP_TERMS:
        problem = f"A map has three terms with commas, as in x1, x2, x1*x2. This has {len(terms)}."
        raise FormulaError(problem, text, 0, len(text))
    return tuple(terms)
