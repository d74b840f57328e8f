"""Loads the assembled SIMD modules into Pyodide, and says whether they are in use."""

import ctypes
from collections.abc import Callable
from functools import cached_property

METH_FASTCALL = 0x80


class MethodDefinition(ctypes.Structure):
    """CPython's PyMethodDef."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


class Kernels(dict[str, Callable[..., bool | None]]):
    """The modules' functions by name, each linked when it is first asked for.

    They are linked as CPython built-ins, which take arrays as they are. That spares the
    several microseconds that ctypes spends on each call, a third of a training step.
    """

    def __init__(self) -> None:
        self.active = False
        self.library: ctypes.CDLL | None = None
        self.later_path = ""
        self.definitions: list[MethodDefinition] = []  # CPython keeps only pointers to them

    @cached_property
    def later_library(self) -> ctypes.CDLL:
        return ctypes.CDLL(self.later_path)

    def __missing__(self, name: str) -> Callable[..., bool | None]:
        library = self.library if hasattr(self.library, name) else self.later_library
        address = ctypes.cast(getattr(library, name), ctypes.c_void_p)
        self.definitions.append(MethodDefinition(name.encode(), address, METH_FASTCALL, None))
        signature = ctypes.PYFUNCTYPE(
            ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
        )
        new_builtin = signature(("PyCFunction_NewEx", ctypes.pythonapi))
        # Bound to None, which each kernel hands back as its result.
        self[name] = new_builtin(ctypes.addressof(self.definitions[-1]), None, None)
        return self[name]


simd = Kernels()


def load(path: str, later_path: str) -> None:
    """Start using the SIMD module at `path`. Only Pyodide can load one.

    The kernels that it lacks are at `later_path`, which need not exist until one is asked for.
    """
    simd.library, simd.later_path = ctypes.CDLL(path), later_path
    use_simd(True)


def use_simd(wanted: bool) -> None:
    """Switch between the SIMD module and plain numpy, to compare them."""
    if wanted and simd.library is None:
        raise RuntimeError("no SIMD module has been loaded")
    simd.active = wanted
