"""Runs kernels on the emulator, with NumPy arrays as their buffers."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _native

if TYPE_CHECKING:
    import numpy as np

    Argument = np.ndarray[Any, Any] | np.generic | bytes | None


@dataclass(frozen=True)
class Statistics:
    """What a run did."""

    #: How often each instruction ran, counted once for a wave.
    instructions: dict[str, int]
    #: What the kernel wrote with `printf`.
    printed: str


def _dimensions(what: str, sizes: int | Sequence[int]) -> list[int]:
    listed = [operator.index(size) for size in (sizes if isinstance(sizes, Sequence) else [sizes])]
    if not 1 <= len(listed) <= 3 or not all(0 <= size < 2**32 for size in listed):
        raise ValueError(f"{what} is {sizes}, but must be one to three numbers that fit in 32 bits")
    return listed + [1] * (3 - len(listed))


def _encode(number: int, argument: Argument) -> tuple[bool, bytes]:
    """Whether it is a buffer, and its bytes."""
    import numpy as np

    if argument is None:
        return False, bytes(8)
    if isinstance(argument, bytes):
        return False, argument
    if isinstance(argument, np.generic):
        return False, argument.tobytes()
    if not isinstance(argument, np.ndarray):
        raise TypeError(
            f"argument {number} is a {type(argument).__name__}; give an array, bytes, None, "
            "or a NumPy scalar such as np.int32(1), which has a size"
        )
    if not (argument.flags.c_contiguous or argument.flags.f_contiguous):
        raise ValueError(f"argument {number} is not contiguous; pass a copy")
    if argument.dtype.hasobject or not argument.dtype.isnative:
        raise ValueError(f"argument {number} has the type {argument.dtype}, which a GPU cannot read")
    return True, argument.tobytes(order="A")


def run(
    file: bytes,
    kernel: str,
    grid: int | Sequence[int],
    block: int | Sequence[int],
    *arguments: Argument,
    lds: int = 0,
    sanitize: bool = False,
    max_steps: int | None = None,
) -> Statistics:
    """Runs a kernel of a code object or relocatable object, and updates the arrays in place.

    `grid` counts workgroups, `block` the work-items of one, and `lds` the bytes of dynamic LDS. An array is a buffer, a
    NumPy scalar or bytes are passed by value, and None is a null pointer. `sanitize` also stops on data races and on
    values that were never written. If the kernel faults, Error is raised and no array is changed.
    """
    # NumPy is slow to import, and compiling does not need it.
    import numpy as np

    encoded = [_encode(number, argument) for number, argument in enumerate(arguments)]
    arrays = {number: argument for number, argument in enumerate(arguments) if isinstance(argument, np.ndarray)}
    for (first, one), (second, other) in itertools.combinations(arrays.items(), 2):
        if (one.flags.writeable or other.flags.writeable) and np.may_share_memory(one, other):
            raise ValueError(f"arguments {first} and {second} overlap, but each buffer is separate; pass a copy")
    shape = (_dimensions("grid", grid), _dimensions("block", block), lds)
    results, printed, instructions = _native.run(file, kernel, shape, encoded, sanitize, max_steps)
    changed = {number: array for number, array in arrays.items() if results[number] != encoded[number][1]}
    for number, array in changed.items():
        if not array.flags.writeable:
            raise ValueError(f"the kernel wrote to argument {number}, which is read-only")
    for number, array in changed.items():
        array.reshape(-1, order="A")[:] = np.frombuffer(results[number], array.dtype)
    return Statistics(instructions, printed.decode(errors="replace"))
