"""Just enough of a language to write WebAssembly text from Python."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

FLOAT = 4  # bytes
VECTOR = 16  # bytes


@dataclass(frozen=True)
class Value:
    text: str

    def __str__(self) -> str:
        return self.text


class Int(Value):
    """A 32-bit count, address or truth value."""

    def apply(self, instruction: str, other: "Int | int") -> "Int":
        return Int(f"(i32.{instruction} {self} {integer(other)})")

    def __add__(self, other: "Int | int") -> "Int":
        return self.apply("add", other)

    def __sub__(self, other: "Int | int") -> "Int":
        return self.apply("sub", other)

    def __mul__(self, other: "Int | int") -> "Int":
        return self.apply("mul", other)

    def __and__(self, other: "Int | int") -> "Int":
        return self.apply("and", other)

    def __lt__(self, other: "Int | int") -> "Int":
        """Unsigned, as addresses are: a negative number counts as a huge one."""
        return self.apply("lt_u", other)

    def equals(self, other: "Int | int") -> "Int":
        return self.apply("eq", other)

    def choose(self, if_true: "Int | int", if_false: "Int | int") -> "Int":
        return Int(f"(select {integer(if_true)} {integer(if_false)} {self})")

    def at_most(self, limit: "Int | int") -> "Int":
        return (self < limit).choose(self, limit)

    def word(self, offset: int = 0) -> "Int":
        """The integer stored at this address."""
        return Int(f"(i32.load offset={offset} {self})")

    def load(self, manner: str, offset: int = 0) -> "Vector":
        return Vector(f"(v128.load{manner} offset={offset} {self})")

    def vector(self, offset: int = 0) -> "Vector":
        """The four floats stored at this address."""
        return self.load("", offset)

    def splat(self, offset: int = 0) -> "Vector":
        """The one float stored at this address, four times over."""
        return self.load("32_splat", offset)


class Vector(Value):
    """Four floats, or 128 bits of whole numbers."""

    def first_lane(self) -> Int:
        """The bits of the first float."""
        return Int(f"(i32x4.extract_lane 0 {self})")


def integer(value: Int | int) -> Int:
    return value if isinstance(value, Int) else Int(f"(i32.const {value})")


def constant(value: float) -> Vector:
    return Vector(f"(f32x4.splat (f32.const {float(value).hex()}))")


def operation(instruction: str, *operands: Value) -> Vector:
    return Vector(f"({instruction} {' '.join(operand.text for operand in operands)})")


def shuffle(a: Vector, b: Vector, lanes: Sequence[int]) -> Vector:
    """The chosen lanes, counting through `a` and on into `b`."""
    size = VECTOR // len(lanes)
    places = " ".join(str(lane * size + byte) for lane in lanes for byte in range(size))
    return operation(f"i8x16.shuffle {places}", a, b)


def transposed(f: "Function", source: Int, stride: Int) -> list[Vector]:
    """The columns of a 4 × 4 block, whose rows lie `stride` bytes apart."""
    rows = [f.let((source + stride * row).vector()) for row in range(4)]
    for _ in range(2):
        rows = [
            f.let(shuffle(rows[first], rows[first + 2], lanes))
            for first in (0, 1)
            for lanes in ((0, 4, 1, 5), (2, 6, 3, 7))
        ]
    return rows


def across(f: "Function", instruction: str, variable: Vector) -> Vector:
    """Combine a variable's four lanes, leaving the result in each."""
    for lanes in (2, 3, 0, 1), (1, 0, 3, 2):
        f.set(variable, operation(instruction, variable, shuffle(variable, variable, lanes)))
    return variable


def multiply_add(a: Vector, b: Vector, total: Vector, *, relaxed: bool) -> Vector:
    """`a * b + total`. Relaxed SIMD does it in one instruction, a quarter faster overall."""
    if relaxed:
        return Vector(f"(f32x4.relaxed_madd {a} {b} {total})")
    return Vector(f"(f32x4.add (f32x4.mul {a} {b}) {total})")


V = TypeVar("V", Int, Vector)


class Function:
    """A function of integers, written one statement at a time."""

    def __init__(self, name: str, parameter_count: int) -> None:
        self.name = name
        self.parameters = [Int(f"(local.get {index})") for index in range(parameter_count)]
        self.locals: list[str] = []
        self.statements: list[str] = []

    def let(self, value: V) -> V:
        """A new variable that starts at `value`."""
        variable = type(value)(f"(local.get {len(self.parameters) + len(self.locals)})")
        self.locals.append("i32" if isinstance(value, Int) else "v128")
        self.set(variable, value)
        return variable

    def set(self, variable: V, value: V) -> None:
        self.statements.append(f"{variable.text.replace('get', 'set')[:-1]} {value})")

    def store(self, address: Int, value: Int | Vector, offset: int = 0) -> None:
        kind = "i32" if isinstance(value, Int) else "v128"
        self.statements.append(f"({kind}.store offset={offset} {address} {value})")

    def store_pair(self, address: Int, value: Vector) -> None:
        """Store only the first two floats."""
        self.statements.append(f"(v128.store64_lane 0 {address} {value})")

    def call(self, function: "Function", *arguments: Int | int) -> None:
        listed = " ".join(integer(argument).text for argument in arguments)
        self.statements.append(f"(call ${function.name} {listed})")

    @contextmanager
    def when(self, condition: Int) -> Iterator[None]:
        self.statements.append(f"(if {condition} (then")
        yield None
        self.statements.append("))")

    @contextmanager
    def repeat_while(self, condition: Int) -> Iterator[None]:
        with self.when(condition):
            self.statements.append("(loop")
            yield None
            self.statements.append(f"(br_if 0 {condition}))")

    @contextmanager
    def count(self, start: Int | int, stop: Int | int, step: Int | int = 1) -> Iterator[Int]:
        """Like `for index in range(start, stop, step)`."""
        index = self.let(integer(start))
        with self.repeat_while(index < self.let(integer(stop))):
            yield index
            self.set(index, index + step)

    def text(self, signature: str = "", result: str = "") -> str:
        parameters = " ".join("i32" for _ in self.parameters)
        head = f"(func ${self.name} {signature} (param {parameters})"
        kind = "(result i32)" if result else ""
        return "\n".join(
            [f"{head} {kind} (local {' '.join(self.locals)})", *self.statements, f"{result})"]
        )
