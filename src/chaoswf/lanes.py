"""Sixteen numbers as one value, for numba kernels whose loops the compiler cannot vectorise itself.

A `Lanes` value is an LLVM vector, which becomes the widest instructions that the processor has.
It takes the usual arithmetic and comparisons, with a scalar standing for sixteen copies of itself.
Offsets count elements from the start of a contiguous array, and nothing checks them.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16
_INDEX = ir.IntType(32)


class Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(name=f"Lanes({dtype})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, LANES))


Mask = Lanes(types.boolean)


def _spread(context: Any, builder: Any, value: Any, given: Any, lanes: Lanes) -> Any:
    if isinstance(given, Lanes):
        return value
    empty = ir.Constant(context.get_value_type(lanes), ir.Undefined)
    first = builder.insert_element(
        empty, context.cast(builder, value, given, lanes.dtype), _INDEX(0)
    )
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_INDEX, LANES), None))


def _common(*operands: Any) -> Lanes | None:
    """The type of the vectors among the operands, if there are some and they agree."""
    vectors = {operand for operand in operands if isinstance(operand, Lanes)}
    return vectors.pop() if len(vectors) == 1 else None


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Call one of LLVM's own functions, which are named after the vector type they take."""
    element = arguments[0].type.element
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(
        builder.module, signature, f"llvm.{name}.v{LANES}{element.intrinsic_name}"
    )
    return builder.call(function, arguments)


def _define(operation: Any, on_floats: Any, on_integers: Any = None, result: Any = None) -> None:
    @type_callable(operation)
    def infer(_: Any) -> Callable[[Any, Any], Any]:
        return lambda a, b: (result or lanes) if (lanes := _common(a, b)) else None

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = _common(*signature.args)
        assert lanes is not None
        a, b = (
            _spread(context, builder, value, given, lanes)
            for value, given in zip(arguments, signature.args, strict=True)
        )
        return (on_floats if isinstance(lanes.dtype, types.Float) else on_integers)(builder, a, b)

    for operands in [(Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes)]:
        lower_builtin(operation, *operands)(lower)


def _fused(name: str) -> Any:
    return lambda builder, a, b: getattr(builder, name)(a, b, flags=("contract",))


def _comparison(method: str, symbol: str) -> Any:
    return lambda builder, a, b: getattr(builder, method)(symbol, a, b)


def _extreme(symbol: str) -> Any:
    # A comparison and a choice are one instruction, where IEEE's minimum and maximum are three.
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(symbol, a, b), a, b)


for _name, _floats, _integers in [
    ("add", _fused("fadd"), ir.IRBuilder.add),
    ("sub", _fused("fsub"), ir.IRBuilder.sub),
    ("mul", _fused("fmul"), ir.IRBuilder.mul),
    ("truediv", ir.IRBuilder.fdiv, None),
    ("and", None, ir.IRBuilder.and_),
    ("or", None, ir.IRBuilder.or_),
]:
    _define(getattr(operator, f"__{_name}__"), _floats, _integers)
    _define(getattr(operator, f"__i{_name}__"), _floats, _integers)
for _name, _symbol in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=="}.items():
    _floats, _integers = _comparison("fcmp_ordered", _symbol), _comparison("icmp_signed", _symbol)
    _define(getattr(operator, _name), _floats, _integers, result=Mask)
_define(min, _extreme("<"))
_define(max, _extreme(">"))


def _address(context: Any, builder: Any, array_type: Any, array: Any, offset: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    vector = context.get_value_type(Lanes(array_type.dtype))
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    def lower(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, *arguments), align=1)

    return Lanes(array.dtype)(array, types.intp), lower


@intrinsic
def store(_: Any, array: Any, offset: Any, value: Any) -> Any:
    def lower(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, *arguments[:2]), align=1)

    return types.void(array, types.intp, Lanes(array.dtype)), lower


@intrinsic
def spread(_: Any, value: Any) -> Any:
    """The same value in every lane."""
    lanes = Lanes(types.unliteral(value))
    return lanes(value), lambda c, builder, _, a: _spread(c, builder, a[0], value, lanes)


@intrinsic
def where(_: Any, mask: Any, chosen: Any, other: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = signature.return_type
        a = _spread(context, builder, arguments[1], chosen, lanes)
        return builder.select(
            arguments[0], a, _spread(context, builder, arguments[2], other, lanes)
        )

    lanes = _common(chosen, other)
    assert lanes is not None
    return lanes(Mask, chosen, other), lower


@intrinsic
def sqrt(_: Any, value: Any) -> Any:
    return value(value), lambda _, builder, __, a: _call(builder, "sqrt", a[0].type, *a)


@intrinsic
def magnitude(_: Any, value: Any) -> Any:
    return value(value), lambda _, builder, __, a: _call(builder, "fabs", a[0].type, *a)


@intrinsic
def compress(_: Any, value: Any, mask: Any) -> Any:
    """The lanes in the mask, moved to the front. The others are undefined."""

    def lower(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        rest = ir.Constant(arguments[0].type, ir.Undefined)
        return _call(builder, "experimental.vector.compress", rest.type, *arguments, rest)

    return value(value, Mask), lower


@intrinsic
def least(_: Any, value: Any) -> Any:
    """The smallest of lanes that hold no NaN."""

    def lower(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        smallest = _call(builder, "vector.reduce.fmin", arguments[0].type.element, *arguments)
        smallest.fastmath.add("nnan")
        return smallest

    return value.dtype(value), lower


def _bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(LANES)), ir.IntType(64))


@intrinsic
def bits(_: Any, mask: Any) -> Any:
    """A mask as an integer, in which lane i is bit i."""
    return types.int64(Mask), lambda _, builder, __, arguments: _bits(builder, *arguments)


@intrinsic
def count(_: Any, mask: Any) -> Any:
    return types.int64(Mask), lambda _, builder, __, a: builder.ctpop(_bits(builder, *a))


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, a: builder.cttz(*a, cgutils.true_bit)
