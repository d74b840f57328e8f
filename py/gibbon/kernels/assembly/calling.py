"""How a kernel reads its Python arguments: the C structs of CPython and numpy on wasm32."""

from gibbon.kernels.assembly.wat import Function, Int, Vector, integer

POINTER = 4  # bytes
OBJECT_HEADER = 8  # reference count and type
CONTIGUOUS, WRITEABLE = 0x1, 0x400  # among an array's flags
NATIVE_FLOAT32 = int.from_bytes(b"ff=", "little")  # a dtype's kind, character and byte order


class Argument:
    """A pointer to an ndarray (PyArrayObject), a float (PyFloatObject) or None."""

    def __init__(self, pointer: Int) -> None:
        self.pointer = pointer
        self.data = pointer.word(OBJECT_HEADER)
        self.ndim = pointer.word(OBJECT_HEADER + POINTER)

    def shape(self, axis: Int | int) -> Int:
        return (self.pointer.word(OBJECT_HEADER + 2 * POINTER) + axis * POINTER).word()

    def stride(self, axis: int) -> Int:
        return self.pointer.word(OBJECT_HEADER + 3 * POINTER).word(axis * POINTER)

    def type(self) -> Int:
        return self.pointer.word(POINTER)

    def is_float32(self) -> Int:
        dtype = self.pointer.word(OBJECT_HEADER + 5 * POINTER)
        return (dtype.word(OBJECT_HEADER + POINTER) & 0xFFFFFF).equals(NATIVE_FLOAT32)

    def has_flags(self, flags: int) -> Int:
        return (self.pointer.word(OBJECT_HEADER + 6 * POINTER) & flags).equals(flags)

    def as_vector(self) -> Vector:
        return Vector(f"(f32x4.splat (f32.demote_f64 {self._double()}))")

    def as_integer(self) -> Int:
        return Int(f"(i32.trunc_f64_s {self._double()})")

    def _double(self) -> str:
        return f"(f64.load offset={OBJECT_HEADER} {self.pointer})"


class Transposed(Argument):
    """A matrix's `.T`."""

    def shape(self, axis: Int | int) -> Int:
        return super().shape(integer(1) - axis)

    def stride(self, axis: int) -> Int:
        return super().stride(1 - axis)


class Builtin(Function):
    """An exported function in CPython's METH_FASTCALL convention: (self, arguments, count).

    Its `self` is None, which is immortal, so it can be returned without counting a reference.
    """

    def __init__(self, name: str, argument_count: int) -> None:
        super().__init__(name, 3)
        self.none, arguments, _ = self.parameters
        self.arguments = [
            Argument(self.let(arguments.word(index * POINTER))) for index in range(argument_count)
        ]

    def finish(self, result: Int | None = None) -> None:
        """Return early, with None or another immortal object."""
        self.statements.append(f"(return {result or self.none})")

    def text(self, signature: str = "", result: str = "") -> str:
        return super().text(f'(export "{self.name}")', self.none.text)
