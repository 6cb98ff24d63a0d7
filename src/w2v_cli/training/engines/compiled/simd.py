"""A vector of `LANES` floats for Numba, with arithmetic. LLVM lowers it for any processor.

Nothing here lets the compiler reorder a sum, so the results are fixed by the source and `LANES`.
Offsets count floats from the start of a contiguous array, and are not checked.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, models, register_model, type_callable

from w2v_cli.training.weights import SLICE

_, _, _FEATURES = cpu_target.target_context.codegen().magic_tuple()
LANES = 16 if "+avx512f" in _FEATURES else 8
"""One register with AVX-512 or AVX2, and two on ARM."""
FOLDED = 8
"""How many floats stand for a vector whose sum is still to be taken."""

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_FOLDED_FLOATS = ir.VectorType(ir.FloatType(), FOLDED)
_INT32 = ir.IntType(32)
Vector = Any


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, lanes: int) -> None:
        super().__init__(name=f"float32x{lanes}")
        self.floats = ir.VectorType(ir.FloatType(), lanes)


_vector, _row = _VectorType(LANES), _VectorType(SLICE)
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.floats))


def instruction(returns: Any, *casts: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make `emit(builder, *values)` callable in compiled code.

    Each argument is cast to its type in `casts`. None stands for an array, which becomes a
    pointer to its first element.
    """

    def define(emit: Callable[..., Any]) -> Any:
        def function(*_: Any) -> Any:
            raise NotImplementedError(f"{emit.__name__} exists only in compiled code")

        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = [
                context.make_array(given)(context, builder, value).data
                if cast is None
                else context.cast(builder, value, given, cast)
                for value, given, cast in zip(arguments, signature.args, casts, strict=True)
            ]
            result = emit(builder, *values)
            return context.get_dummy_value() if returns == types.none else result

        typers = (lambda a: returns, lambda a, b: returns, lambda a, b, c: returns)
        type_callable(function)(lambda _: typers[len(casts) - 1])
        lower_builtin(function, *[types.Any] * len(casts))(lower)
        return function

    return define


def _address(builder: Any, array: Any, offset: Any, kind: Any = _FLOATS) -> Any:
    return builder.bitcast(builder.gep(array, [offset]), kind.as_pointer())


def _shuffle(builder: Any, first: Any, second: Any, lanes: Sequence[int]) -> Any:
    """Pick lanes from the two vectors, numbered as if they were laid end to end."""
    picks = ir.Constant(ir.VectorType(_INT32, len(lanes)), list(lanes))
    return builder.shuffle_vector(first, second, picks)


def _repeat(builder: Any, number: Any, lanes: int = LANES) -> Any:
    empty = ir.Constant(ir.VectorType(number.type, lanes), ir.Undefined)
    first = builder.insert_element(empty, number, _INT32(0))
    return _shuffle(builder, first, first, [0] * lanes)


def _call(builder: Any, name: str, returns: Any, *values: Any) -> Any:
    kind = ir.FunctionType(returns, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


@instruction(_vector, None, types.intp)
def load(builder: Any, array: Any, offset: Any) -> Any:
    return builder.load(_address(builder, array, offset), align=4)


@instruction(types.none, None, types.intp, _vector)
def store(builder: Any, array: Any, offset: Any, vector: Any) -> None:
    builder.store(vector, _address(builder, array, offset), align=4)


@instruction(_row, None, types.intp)
def load_row(builder: Any, array: Any, index: Any) -> Any:
    """A whole row of a slice of columns, by its number. It takes several registers."""
    return builder.load(
        builder.gep(_address(builder, array, index.type(0), _row.floats), [index]), align=4
    )


@instruction(types.none, None, types.intp, _row)
def store_row(builder: Any, array: Any, index: Any, row: Any) -> None:
    builder.store(
        row, builder.gep(_address(builder, array, index.type(0), _row.floats), [index]), align=4
    )


@instruction(_row, types.float32)
def splat_row(builder: Any, number: Any) -> Any:
    return _repeat(builder, number, SLICE)


@instruction(types.none, None, types.intp)
def prefetch(builder: Any, array: Any, offset: Any) -> None:
    address = builder.bitcast(builder.gep(array, [offset]), cgutils.voidptr_t)
    to_read, into_level_two, as_data = _INT32(0), _INT32(2), _INT32(1)
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, to_read, into_level_two, as_data)


@instruction(_vector, types.float32)
def splat(builder: Any, number: Any) -> Any:
    """The number in every lane."""
    return _repeat(builder, number)


@instruction(_vector, None, types.intp)
def load_splat(builder: Any, array: Any, offset: Any) -> Any:
    return _repeat(builder, builder.load(builder.gep(array, [offset])))


@instruction(_vector, _vector, _vector, _vector)
def fma(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """a × b + c."""
    return _call(builder, f"llvm.fmuladd.v{LANES}f32", _FLOATS, a, b, c)


@instruction(_vector, _vector, _vector)
def maximum(builder: Any, a: Any, b: Any) -> Any:
    """NaN in `b` comes through, so that a run that diverges is noticed."""
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@instruction(_vector, _vector, _vector)
def minimum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


@instruction(_vector, _vector, _vector)
def over_root(builder: Any, a: Any, b: Any) -> Any:
    """a / √b, to about float32's precision, by the processor's quick estimate where it has one."""
    root = _call(builder, f"llvm.sqrt.v{LANES}f32", _FLOATS, b)
    root.fastmath.add("fast")
    return builder.fdiv(a, root, flags=("fast",))


@instruction(types.float32, _vector)
def total(builder: Any, vector: Any) -> Any:
    """The sum of the lanes, by adding the halves again and again."""
    while (half := vector.type.count // 2) > 0:
        low, high = (_shuffle(builder, vector, vector, range(at, at + half)) for at in (0, half))
        vector = builder.fadd(low, high)
    return builder.extract_element(vector, _INT32(0))


@instruction(_vector, None, types.intp, types.int32)
def unequal(builder: Any, array: Any, offset: Any, number: Any) -> Any:
    """1 in each lane where an array of 32-bit numbers differs from the number, and 0 elsewhere."""
    ints = ir.VectorType(_INT32, LANES)
    values = builder.bitcast(builder.load(_address(builder, array, offset), align=4), ints)
    return builder.uitofp(builder.icmp_signed("!=", values, _repeat(builder, number)), _FLOATS)


@instruction(types.none, None, types.intp, _vector)
def store_folded(builder: Any, array: Any, offset: Any, vector: Any) -> None:
    """Store `FOLDED` floats with the same sum as the vector's, for `sum_each` to finish."""
    if LANES > FOLDED:
        halves = (_shuffle(builder, vector, vector, range(at, at + FOLDED)) for at in (0, FOLDED))
        vector = builder.fadd(*halves)
    builder.store(vector, _address(builder, array, offset, _FOLDED_FLOATS), align=4)


@instruction(_vector, None, types.intp)
def sum_each(builder: Any, array: Any, offset: Any) -> Any:
    """Lane i is the sum of the i-th of `LANES` folded vectors.

    Each level adds neighbouring lanes, and packs the results of two vectors into one. So a sum
    costs three instructions, where summing each vector alone would cost six.
    """
    start = _address(builder, array, offset, _FOLDED_FLOATS)
    halves = [builder.load(builder.gep(start, [_INT32(i)]), align=4) for i in range(LANES)]
    # The first two levels stay within runs of four lanes, where shuffles are cheapest.
    within_runs, across_runs = (0, 2, 8, 10, 4, 6, 12, 14), (0, 1, 2, 3, 8, 9, 10, 11)
    for lanes, distance in ((within_runs, 1), (within_runs, 1), (across_runs, 4)):
        partners = [lane + distance for lane in lanes]
        halves = [
            builder.fadd(_shuffle(builder, a, b, lanes), _shuffle(builder, a, b, partners))
            for a, b in zip(halves[::2], halves[1::2], strict=True)
        ]
    return _shuffle(builder, halves[0], halves[-1], range(LANES))


def _define_operator(operation: Any, name: str) -> None:
    type_callable(operation)(
        lambda _: lambda a, b: a if a == b and isinstance(a, _VectorType) else None
    )
    lower_builtin(operation, _VectorType, _VectorType)(
        lambda context, builder, signature, arguments: getattr(builder, name)(*arguments)
    )


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
