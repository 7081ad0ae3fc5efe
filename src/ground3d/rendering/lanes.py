"""Arithmetic on several pixels at once, for runs so short that numba finds no vector instructions by itself."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

SINGLES, DOUBLES = ir.VectorType(ir.FloatType(), 8), ir.VectorType(ir.DoubleType(), 4)

instructions: Callable[[Any], Any] = intrinsic  # callers leave out the first argument, which numba's types deny


@dataclass(frozen=True)
class Lanes:
    """`SINGLES` or `DOUBLES` in a function that is being compiled. Each operation adds its instruction there."""

    builder: Any
    value: Any

    @classmethod
    def spread(cls, builder: Any, kind: Any, scalar: Any) -> Lanes:
        """The same bits in every lane. An integer may be chosen and stored, but not computed with."""
        first = builder.insert_element(kind(None), builder.bitcast(scalar, kind.element), ir.IntType(32)(0))
        return cls(builder, builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), kind.count)(None)))

    @classmethod
    def load(cls, builder: Any, kind: Any, address: Any) -> Lanes:
        return cls(builder, builder.load(builder.bitcast(address, kind.as_pointer()), align=4))

    def store(self, address: Any) -> None:
        self.builder.store(self.value, self.builder.bitcast(address, self.value.type.as_pointer()), align=4)

    def numbers(self, first: int = 0) -> Lanes:
        """Lanes of this kind that count up from `first`."""
        kind = self.value.type
        return Lanes(self.builder, kind([float(first + lane) for lane in range(kind.count)]))

    def choose(self, then: Lanes, otherwise: Lanes | float) -> Lanes:
        """For the result of a comparison."""
        return Lanes(self.builder, self.builder.select(self.value, then.value, then._like(otherwise)))

    def minimum(self, other: Lanes) -> Lanes:
        """Written as a choice, it would compile to masked stores, which are slow on AMD processors."""
        kind = self.value.type
        function = cgutils.get_or_insert_function(  # type: ignore[no-untyped-call]
            self.builder.module,
            ir.FunctionType(kind, [kind, kind]),
            f"llvm.minnum.v{kind.count}{kind.element.intrinsic_name}",
        )
        return Lanes(self.builder, self.builder.call(function, [self.value, other.value], fastmath=["nnan"]))

    def __add__(self, other: Lanes | float) -> Lanes:
        return Lanes(self.builder, self.builder.fadd(self.value, self._like(other)))

    def __sub__(self, other: Lanes) -> Lanes:
        return Lanes(self.builder, self.builder.fsub(self.value, other.value))

    def __mul__(self, other: Lanes) -> Lanes:
        return Lanes(self.builder, self.builder.fmul(self.value, other.value))

    def __and__(self, other: Lanes) -> Lanes:
        return Lanes(self.builder, self.builder.and_(self.value, other.value))

    def __lt__(self, other: Lanes | float) -> Lanes:
        return Lanes(self.builder, self.builder.fcmp_ordered("<", self.value, self._like(other)))

    def __ge__(self, other: Lanes | float) -> Lanes:
        return Lanes(self.builder, self.builder.fcmp_ordered(">=", self.value, self._like(other)))

    def _like(self, operand: Lanes | float) -> Any:
        kind = self.value.type
        return operand.value if isinstance(operand, Lanes) else kind([float(operand)] * kind.count)
