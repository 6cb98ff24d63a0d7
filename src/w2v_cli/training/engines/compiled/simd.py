"""Vectors of floats and of integers for Numba, with arithmetic. LLVM lowers them for any processor.

Unless its docstring says otherwise, an instruction gives the same bits on every processor.
Offsets count elements from the start of a contiguous array, and are not checked.
"""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, models, register_model, type_callable

_TRIPLE, _, _FEATURES = cpu_target.target_context.codegen().magic_tuple()
LANES = 16 if "+avx512bw" in _FEATURES else 8
"""Numbers of 32 bits in a vector: one register with AVX-512 or AVX2, and two on ARM."""
SHORTS = 2 * LANES
"""Numbers of 16 bits in a vector."""
FOLDED = 8
"""How many integers stand for a vector whose sum is still to be taken."""
# LLVM does not find these two instructions by itself. Without them, plain arithmetic serves.
_DOT, _SCALED, _NATIVE = "", "", SHORTS
if "+avx512bw" in _FEATURES:
    _DOT, _SCALED = "llvm.x86.avx512.pmaddw.d.512", "llvm.x86.avx512.pmul.hr.sw.512"
elif "+avx2" in _FEATURES:
    _DOT, _SCALED = "llvm.x86.avx2.pmadd.wd", "llvm.x86.avx2.pmul.hr.sw"
elif _TRIPLE.startswith(("aarch64", "arm64")):
    _SCALED, _NATIVE = "llvm.aarch64.neon.sqrdmulh.v8i16", 8

INT16, INT32, FLOAT32 = ir.IntType(16), ir.IntType(32), ir.FloatType()
Vector = Any


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, lanes: int) -> None:
        super().__init__(name=f"{element}x{lanes}")
        self.layout = ir.VectorType(element, lanes)


register_model(VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.layout))
floats, ints = VectorType(FLOAT32, LANES), VectorType(INT32, LANES)
shorts = VectorType(INT16, SHORTS)
_OF = {types.float32: floats, types.int32: ints, types.int16: shorts}
ARRAY, VECTOR = "array", "vector"


def instruction(returns: Any, *casts: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make `emit(builder, *values)` callable in compiled code.

    Each argument is cast to its type in `casts`. An `ARRAY` becomes a pointer to its first
    element, and a `VECTOR` may be of any kind. If it `returns` a `VECTOR`, that is of the same
    kind as its first argument.
    """

    def result(first: Any) -> Any:
        return _OF.get(getattr(first, "dtype", None), first) if returns is VECTOR else returns

    def define(emit: Callable[..., Any]) -> Any:
        def function(*_: Any) -> Any:
            raise NotImplementedError(f"{emit.__name__} exists only in compiled code")

        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = [
                context.make_array(given)(context, builder, value).data
                if cast is ARRAY
                else context.cast(builder, value, given, given if cast is VECTOR else cast)
                for value, given, cast in zip(arguments, signature.args, casts, strict=True)
            ]
            emitted = emit(builder, *values)
            return context.get_dummy_value() if returns == types.none else emitted

        typers = (lambda a: result(a), lambda a, b: result(a), lambda a, b, c: result(a))
        type_callable(function)(lambda _: typers[len(casts) - 1])
        lower_builtin(function, *[types.Any] * len(casts))(lower)
        return function

    return define


def address(builder: Any, array: Any, offset: Any, layout: Any) -> Any:
    return builder.bitcast(builder.gep(array, [offset]), layout.as_pointer())


def repeat(builder: Any, number: Any, lanes: int = LANES) -> Any:
    empty = ir.Constant(ir.VectorType(number.type, lanes), ir.Undefined)
    return _shuffle(builder, builder.insert_element(empty, number, INT32(0)), [0] * lanes)


def _shuffle(builder: Any, first: Any, lanes: Sequence[int], second: Any = None) -> Any:
    """Pick lanes from one vector, or from two as if they were laid end to end."""
    picks = ir.Constant(ir.VectorType(INT32, len(lanes)), list(lanes))
    return builder.shuffle_vector(first, second or first, picks)


def _call(builder: Any, name: str, *values: Any, returns: Any = None) -> Any:
    kind = ir.FunctionType(returns or values[0].type, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


# Memory


@instruction(VECTOR, ARRAY, types.intp)
def load(builder: Any, array: Any, offset: Any) -> Any:
    element = builder.load(array).type
    layout = ir.VectorType(element, SHORTS if element == INT16 else LANES)
    return builder.load(address(builder, array, offset, layout), align=2)


@instruction(types.none, ARRAY, types.intp, VECTOR)
def store(builder: Any, array: Any, offset: Any, vector: Any) -> None:
    builder.store(vector, address(builder, array, offset, vector.type), align=2)


@instruction(types.none, ARRAY, types.intp)
def prefetch(builder: Any, array: Any, offset: Any) -> None:
    line = address(builder, array, offset, ir.IntType(8))
    to_read, into_level_two, as_data = INT32(0), INT32(2), INT32(1)
    _call(
        builder, "llvm.prefetch.p0", line, to_read, into_level_two, as_data, returns=ir.VoidType()
    )


# Floats


@instruction(floats, types.float32)
def splat(builder: Any, number: Any) -> Any:
    """The number in every lane."""
    return repeat(builder, number)


@instruction(VECTOR, VECTOR, VECTOR)
def maximum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@instruction(VECTOR, VECTOR, VECTOR)
def minimum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


@instruction(floats, ints)
def as_floats(builder: Any, vector: Any) -> Any:
    return builder.sitofp(vector, floats.layout)


@instruction(floats, ARRAY, types.intp, types.int32)
def unequal(builder: Any, array: Any, offset: Any, number: Any) -> Any:
    """1 in each lane where an array of 32-bit numbers differs from the number, and 0 elsewhere."""
    values = builder.load(address(builder, array, offset, ints.layout), align=4)
    return builder.uitofp(builder.icmp_signed("!=", values, repeat(builder, number)), floats.layout)


@instruction(floats, floats, floats, floats)
def fma(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """a × b + c. Some processors round once, and others twice."""
    return _call(builder, f"llvm.fmuladd.v{LANES}f32", a, b, c)


@instruction(floats, floats, floats)
def over_root(builder: Any, a: Any, b: Any) -> Any:
    """a / √b, to about float32's precision, by each processor's own quick estimate."""
    root = _call(builder, f"llvm.sqrt.v{LANES}f32", b)
    root.fastmath.add("fast")
    return builder.fdiv(a, root, flags=("fast",))


@instruction(types.float32, floats)
def total(builder: Any, vector: Any) -> Any:
    """The sum of the lanes, by adding the halves again and again. Its rounding follows `LANES`."""
    while (half := vector.type.count // 2) > 0:
        vector = builder.fadd(*(_shuffle(builder, vector, range(n, n + half)) for n in (0, half)))
    return builder.extract_element(vector, INT32(0))


# Products of 16-bit integers, and their sums


@instruction(ints, types.int32)
def splat_int(builder: Any, number: Any) -> Any:
    return repeat(builder, number)


@instruction(ints, shorts, shorts, ints)
def dot(builder: Any, a: Any, b: Any, sums: Any) -> Any:
    """Add to each of the sums the products in two neighbouring lanes: x86's `pmaddwd`."""
    if _DOT:
        return builder.add(sums, _call(builder, _DOT, a, b, returns=ints.layout))
    wide = ir.VectorType(INT32, SHORTS)
    products = builder.mul(builder.sext(a, wide), builder.sext(b, wide))
    even, odd = (_shuffle(builder, products, range(first, SHORTS, 2)) for first in (0, 1))
    return builder.add(sums, builder.add(even, odd))


@instruction(types.none, ARRAY, types.intp, ints)
def store_folded(builder: Any, array: Any, offset: Any, vector: Any) -> None:
    """Store `FOLDED` integers with the same sum as the vector's, for `sum_each` to finish."""
    parts = (_shuffle(builder, vector, range(at, at + FOLDED)) for at in range(0, LANES, FOLDED))
    folded = functools.reduce(builder.add, parts)
    builder.store(folded, address(builder, array, offset, folded.type), align=4)


@instruction(ints, ARRAY, types.intp)
def sum_each(builder: Any, array: Any, offset: Any) -> Any:
    """Lane i is the sum of the i-th of `LANES` folded vectors.

    Each level adds pairs of lanes, and packs the results of two vectors into one. So a sum
    costs three instructions, where summing each vector alone would cost six.
    """
    start = address(builder, array, offset, ir.VectorType(INT32, FOLDED))
    halves = [builder.load(builder.gep(start, [INT32(i)]), align=4) for i in range(LANES)]
    # The first two levels stay within runs of four lanes, where shuffles are cheapest.
    levels = (0, 8, 1, 9, 4, 12, 5, 13), (0, 1, 8, 9, 4, 5, 12, 13), (0, 1, 2, 3, 8, 9, 10, 11)
    for lanes, distance in zip(levels, (2, 2, 4), strict=True):
        partners = [lane + distance for lane in lanes]
        halves = [
            builder.add(_shuffle(builder, a, lanes, b), _shuffle(builder, a, partners, b))
            for a, b in zip(halves[::2], halves[1::2], strict=True)
        ]
    return _shuffle(builder, halves[0], range(LANES), halves[-1])


# Fractions: 16-bit integers that count 32,768ths


@instruction(VECTOR, VECTOR, VECTOR)
def scaled(builder: Any, numbers: Any, fraction: Any) -> Any:
    """numbers × fraction, rounded half up. The fraction must be above −1."""
    lanes = numbers.type.count
    if not _SCALED:
        wide = ir.VectorType(INT32, lanes)
        products = builder.mul(builder.sext(numbers, wide), builder.sext(fraction, wide))
        return builder.trunc(
            builder.ashr(builder.add(products, wide(1 << 14)), wide(15)), numbers.type
        )
    parts = [
        _call(
            builder,
            _SCALED,
            *(_shuffle(builder, each, range(at, at + _NATIVE)) for each in (numbers, fraction)),
        )
        for at in range(0, lanes, _NATIVE)
    ]
    while len(parts) > 1:
        both = range(2 * parts[0].type.count)
        parts = [
            _shuffle(builder, a, both, b) for a, b in zip(parts[::2], parts[1::2], strict=True)
        ]
    return parts[0]


@instruction(types.none, ARRAY, types.intp, floats)
def store_twice(builder: Any, array: Any, offset: Any, vector: Any) -> None:
    """Cut each float to 16 bits, and store that in both halves of an int32, for `load_splat`."""
    halves = builder.bitcast(builder.fptosi(vector, ints.layout), shorts.layout)
    twice = _shuffle(builder, halves, [lane - lane % 2 for lane in range(SHORTS)])
    builder.store(twice, address(builder, array, offset, shorts.layout), align=4)


@instruction(shorts, ARRAY, types.intp)
def load_splat(builder: Any, array: Any, offset: Any) -> Any:
    """Processors spread 32 bits as they load them, but need another instruction to spread 16."""
    twice = builder.load(builder.gep(array, [offset]))
    return builder.bitcast(repeat(builder, twice), shorts.layout)


@instruction(VECTOR, VECTOR, VECTOR)
def wrapping_add(builder: Any, a: Any, b: Any) -> Any:
    """Quicker than `+`, for a sum that cannot overflow."""
    return builder.add(a, b)


@instruction(shorts, types.int16)
def splat_short(builder: Any, number: Any) -> Any:
    return repeat(builder, number, SHORTS)


def _add(builder: Any, a: Any, b: Any) -> Any:
    """Sums of 16 bits stop at their bounds. Those of 32 wrap round, so their order is free."""
    if a.type.element == INT16:
        return _call(builder, f"llvm.sadd.sat.v{a.type.count}i16", a, b)
    return builder.add(a, b) if a.type.element == INT32 else builder.fadd(a, b)


def _subtract(builder: Any, a: Any, b: Any) -> Any:
    """Integers wrap round."""
    return builder.fsub(a, b) if a.type.element == FLOAT32 else builder.sub(a, b)


def _define_operator(operation: Any, emit: Callable[[Any, Any, Any], Any]) -> None:
    type_callable(operation)(
        lambda _: lambda a, b: a if a == b and isinstance(a, VectorType) else None
    )
    lower_builtin(operation, VectorType, VectorType)(
        lambda context, builder, signature, arguments: emit(builder, *arguments)
    )


_define_operator(operator.add, _add)
_define_operator(operator.sub, _subtract)
_define_operator(operator.mul, ir.IRBuilder.fmul)
_define_operator(operator.truediv, ir.IRBuilder.fdiv)
