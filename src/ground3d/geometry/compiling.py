"""Compiles hot loops with numba."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., object])


def compiled(function: _Function) -> _Function:
    """Compile `function` with numba. It releases the GIL, and is cached on disk where that is possible."""
    try:
        return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # a read-only install with no writable home: compile at each start
        return cast(_Function, numba.njit(nogil=True, error_model="numpy")(function))
