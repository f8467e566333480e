"""What the kernels use of Cython's pure-Python mode, as mypy should see it."""

import builtins
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

_T = TypeVar("_T")

compiled: bool

bint: TypeAlias = bool
double: TypeAlias = builtins.float
float: TypeAlias = builtins.float
int: TypeAlias = builtins.int
uint: TypeAlias = builtins.int
short: TypeAlias = builtins.int
ushort: TypeAlias = builtins.int
schar: TypeAlias = builtins.int
uchar: TypeAlias = builtins.int
longlong: TypeAlias = builtins.int
ulonglong: TypeAlias = builtins.int
Py_ssize_t: TypeAlias = builtins.int
void: TypeAlias = None

class _NoGil:
    def __call__(self, function: _T) -> _T: ...
    def __enter__(self) -> None: ...
    def __exit__(self, *exception: object) -> None: ...

nogil: _NoGil
gil: _NoGil

def cclass(cls: _T) -> _T: ...
def final(cls: _T) -> _T: ...
def cfunc(function: _T) -> _T: ...
def ccall(function: _T) -> _T: ...
def inline(function: _T) -> _T: ...
def exceptval(value: object = ..., *, check: bool = ...) -> Callable[[_T], _T]: ...
def address(value: _T) -> _T: ...
def cast(type: Callable[..., _T], value: object) -> _T: ...
def declare(type: Any, value: _T, *, visibility: str = ...) -> _T: ...
