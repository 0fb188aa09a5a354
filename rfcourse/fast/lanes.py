"""Vectors, which Numba lacks: `LANES` numbers on which one instruction works at once.

Arithmetic and comparisons act lane by lane, as on a NumPy array, and a plain number stands for
itself in every lane. LLVM fits the instructions to whatever the processor offers.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import alloca_once_value, false_bit
from numba.extending import lower_builtin, models, register_model, type_callable

from rfcourse.fast.compiler import kernel

LANES = 8
intrinsic: Any = extending.intrinsic


class Lanes(types.Type):
    """The type of a vector of ``dtype``."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, LANES))


def _common(*kinds: Any) -> Lanes:
    """Floats win. Integers have 32 bits, unless they meet a vector of 64."""
    if types.float64 in [getattr(kind, "dtype", kind) for kind in kinds]:
        return Lanes(types.float64)
    preferred = [Lanes(types.int64), Lanes(types.boolean)]
    return next((kind for kind in preferred if kind in kinds), Lanes(types.int32))


def _shuffle(builder: Any, a: Any, b: Any, order: Any) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(ir.IntType(32), len(order))(list(order)))


def _cast(context: Any, builder: Any, value: Any, kind: Any, to: Any) -> Any:
    if not isinstance(kind, Lanes):
        value = context.cast(builder, value, kind, to.dtype)
        value = builder.bitcast(value, ir.VectorType(value.type, 1))
        return _shuffle(builder, value, value, [0] * LANES)
    how = {types.float64: "sitofp", types.int64: "sext"}.get(to.dtype, "trunc")
    how = "fptosi" if kind.dtype == types.float64 else how
    return getattr(builder, how)(value, context.get_value_type(to))


def _define(function: Any, on_ints: str, on_floats: str = "", sign: str = "") -> None:
    """Give an operator its LLVM instructions. A comparison also has a ``sign``."""

    def typer(a: Any, b: Any) -> Any:
        if isinstance(a, Lanes) or isinstance(b, Lanes):
            return Lanes(types.boolean) if sign else _common(a, b)

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        to = _common(*signature.args)
        a, b = (_cast(context, builder, *x, to) for x in zip(values, signature.args, strict=True))
        instruction = getattr(builder, on_floats if to.dtype == types.float64 else on_ints)
        return instruction(sign, a, b) if sign else instruction(a, b)

    type_callable(function)(lambda context: typer)
    for kinds in (Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes):
        lower_builtin(function, *kinds)(build)


for _name in "add", "sub", "mul":
    _define(getattr(operator, _name), _name, "f" + _name)
for _name, _sign in dict(lt="<", le="<=", eq="==", ge=">=", gt=">").items():
    _define(getattr(operator, _name), "icmp_signed", "fcmp_ordered", _sign)
_define(operator.iadd, "add", "fadd")
_define(operator.truediv, "sdiv", "fdiv")
for _name, _does in dict(and_="and_", or_="or_", xor="xor", lshift="shl", rshift="ashr").items():
    _define(getattr(operator, _name), _does)


@intrinsic
def astype(_: Any, x: Any, dtype: Any) -> Any:
    """``x.astype(dtype)``"""
    to = Lanes(dtype.instance_type)
    return to(x, dtype), lambda context, do, _, values: _cast(context, do, values[0], x, to)


@intrinsic
def splat(_: Any, x: Any) -> Any:
    """``np.full(LANES, x)``"""
    to = _common(x)
    return to(x), lambda context, do, _, values: _cast(context, do, values[0], x, to)


@intrinsic
def where(_: Any, mask: Any, a: Any, b: Any) -> Any:
    """``np.where(mask, a, b)``"""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        given = zip(values[1:], signature.args[1:], strict=True)
        return builder.select(values[0], *(_cast(context, builder, *x, to) for x in given))

    to = _common(a, b)
    return to(mask, a, b), build


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """``a * b + c``, in one instruction and with one rounding where the processor can."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        given = zip(values, signature.args, strict=True)
        a, b, c = (_cast(context, builder, *x, to) for x in given)
        return builder.fadd(builder.fmul(a, b, flags=["contract"]), c, flags=["contract"])

    to = Lanes(types.float64)
    return to(a, b, c), build


@kernel
def minimum(a: Any, b: Any) -> Any:
    return where(a < b, a, b)  # which passes over a NaN in a


@kernel
def maximum(a: Any, b: Any) -> Any:
    return where(a > b, a, b)


@intrinsic
def reinterpret(_: Any, x: Any) -> Any:
    """Read the bits of floats as integers, or those of integers as floats."""
    to = Lanes(types.int64 if x.dtype == types.float64 else types.float64)
    return to(x), lambda context, do, _, values: do.bitcast(values[0], context.get_value_type(to))


@intrinsic
def lane_numbers(_: Any) -> Any:
    """``np.arange(LANES)``"""
    return Lanes(types.int32)(), lambda *_: ir.VectorType(ir.IntType(32), LANES)(list(range(LANES)))


@intrinsic
def in_lane(_: Any, vector: Any, lane: Any) -> Any:
    """``vector[lane]``"""
    return vector.dtype(vector, types.int64), lambda _, do, __, values: do.extract_element(*values)


def _bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(LANES)), ir.IntType(64))


@intrinsic
def as_bits(_: Any, mask: Any) -> Any:
    """Give an integer whose bit i is lane i of ``mask``."""
    return types.int64(mask), lambda _, do, __, values: _bits(do, *values)


@intrinsic
def first_lane(_: Any, mask: Any) -> Any:
    """``mask.argmax()``, if any lane is true."""
    return types.int64(mask), lambda _, do, __, values: do.cttz(_bits(do, *values), false_bit)


@intrinsic
def largest(_: Any, x: Any) -> Any:
    """``x.max()``"""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a = values[0]
        compare = builder.fcmp_ordered if x.dtype == types.float64 else builder.icmp_signed
        for by in 4, 2, 1:
            b = _shuffle(builder, a, a, [lane ^ by for lane in range(LANES)])
            a = builder.select(compare(">", a, b), a, b)
        return builder.extract_element(a, ir.IntType(32)(0))

    return x.dtype(x), build


def _load(builder: Any, kind: Any, pointer: Any, index: Any, live: Any) -> Any:
    """Load a short vector at each index, and join them. This beats the gather instruction."""

    def half(first: int) -> Any:
        lanes = map(ir.IntType(32), range(first, first + LANES // 2))
        at = [builder.gep(pointer, [builder.extract_element(index, lane)]) for lane in lanes]
        a, b, c, d = (builder.load(builder.bitcast(x, kind.as_pointer()), align=1) for x in at)
        return join(join(a, b), join(c, d))

    def join(a: Any, b: Any) -> Any:
        return _shuffle(builder, a, b, range(2 * a.type.count))

    lower = half(0)
    upper = alloca_once_value(builder, lower)
    with builder.if_then(builder.icmp_signed(">", live, live.type(LANES // 2))):
        builder.store(half(LANES // 2), upper)
    return join(lower, builder.load(upper))


@intrinsic
def gather(_: Any, pointer: Any, index: Any, live: Any) -> Any:
    """``pointer[index]``. From bytes, it reads the int32 that starts at each index.

    If no more than half of the lanes are ``live``, the upper half repeats the lower.
    """
    dtype = types.int32 if pointer.dtype == types.uint8 else pointer.dtype

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _load(builder, ir.VectorType(context.get_value_type(dtype), 1), *values)

    return Lanes(dtype)(pointer, index, types.int64), build


@intrinsic
def gather_pairs(_: Any, pointer: Any, index: Any, live: Any) -> Any:
    """`gather` the floats at ``index`` and at ``index + 1``, with one load for each lane."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        both = _load(builder, ir.VectorType(ir.DoubleType(), 2), *values)
        found = [_shuffle(builder, both, both, range(odd, 2 * LANES, 2)) for odd in range(2)]
        return context.make_tuple(builder, signature.return_type, found)

    return types.UniTuple(Lanes(types.float64), 2)(pointer, index, types.int64), build
