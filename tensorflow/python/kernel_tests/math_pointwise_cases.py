"""Rows for the elementwise math ops."""

import math

import numpy as np

from tensorflow.python.framework import dtypes
from tensorflow.python.framework.errors import InvalidArgumentError, UnimplementedError
from tensorflow.python.kernel_tests.op_case import (
  COMPLEX_TYPES,
  DTYPE,
  FLOAT_TYPES,
  INDEX_TYPES,
  INTEGER_TYPES,
  MOVED_TYPES,
  NUMBER_TYPES,
  REAL_TYPES,
  WIDE_FLOAT_TYPES,
  Args,
  Bad,
  OpCase,
  Random,
  Typed,
)

INEXACT = (*FLOAT_TYPES, *COMPLEX_TYPES)
SIGNED = (*INEXACT, *INDEX_TYPES)
SIGNED_REAL = (*FLOAT_TYPES, *INDEX_TYPES)
GUARDED = (*WIDE_FLOAT_TYPES, dtypes.float16, *COMPLEX_TYPES)
BITS = (*INTEGER_TYPES, dtypes.uint32, dtypes.uint64)
BOOL = (dtypes.bool,)
ANY, POSITIVE, UNIT = (None, None), (1, 4), (-0.9, 0.9)
MISMATCH = Bad(Args(Random([2]), Random([3])), ValueError, "must be equal")
BY_ZERO = Bad(Args(Typed([1, 2]), Typed([1, 0])), InvalidArgumentError, "by zero", dtypes.int32)
SPECIALS = Typed([np.nan, np.inf, -np.inf, 0, 1])


def each(function):
  return np.vectorize(function, otypes=[np.float64])


def unary(op, reference, types, span=ANY, smooth=True):
  samples = [Args(Random([3, 7], *span)), Args(Random([0, 2]))]
  return OpCase(op, reference, samples, types, ["x"] if smooth else [], second_order=smooth)


def binary(op, reference, types, x=ANY, y=ANY, by=("x", "y"), twice=True, rejects=()):
  shapes = [([3, 1, 5], [2, 1]), ([], [11]), ([2, 0], [1])]
  samples = [Args(Random(left, *x), Random(right, *y)) for left, right in shapes]
  return OpCase(op, reference, samples, types, by, twice, [MISMATCH, *rejects])


def from_result(op, reference):
  samples = [Args(Random([11], *POSITIVE), Random([11]))]
  return OpCase(op, reference, samples, INEXACT, ["y", "dy"], rejects=[MISMATCH])


def slope(function, x, step=1e-3):
  near, far = (function(x + k * step) - function(x - k * step) for k in (1, 2))
  return (8 * near - far) / (12 * step)


def integral(function, low, high):
  nodes, weights = np.polynomial.legendre.leggauss(60)
  return np.sum(weights * function(low + (nodes + 1) * (high - low) / 2)) * (high - low) / 2


@each
def igamma(a, x):
  terms = (math.exp((a + k) * math.log(x) - x - math.lgamma(a + k + 1)) for k in range(80))
  return math.fsum(terms)


@each
def zeta(s, q):
  s, q = float(s), float(q)
  return np.sum((q + np.arange(20000)) ** -s) + (q + 19999.5) ** (1 - s) / (s - 1)


@each
def betainc(a, b, x):
  def area(end):
    return integral(lambda t: t ** (a - 1) * (1 - t) ** (b - 1), 0, float(end))

  return area(x) / area(1)


def scaled_bessel(order):
  return each(
    lambda x: (
      integral(lambda t: np.exp(x * np.cos(t) - abs(x)) * np.cos(order * t), 0, np.pi) / np.pi
    )
  )


def truncated(x, y):
  return np.trunc(x / y) if x.dtype.kind in "iu" else x / y


def signum(x):
  return np.where(x == 0, 0, x / np.abs(x))


def reference_cast(x, DstT, Truncate=False):
  return x if DstT.is_complex or DstT.is_bool else x.real


def complex_part(op, reference):
  return [
    OpCase(op, lambda x, Tout: reference(x), [Args(Random([5]), Tout=dtype.real_dtype)], [dtype])
    for dtype in COMPLEX_TYPES
  ]


def clamped_shift(shift):
  return lambda x, y: shift(x, np.clip(y, 0, 8 * x.itemsize - 1).astype(x.dtype))


def select(condition, t, e):
  return np.where(condition.reshape(condition.shape + (1,) * (t.ndim - condition.ndim)), t, e)


def flags(*shape):
  return Random(shape, dtype=dtypes.bool)


CASES = [
  unary("Abs", np.abs, SIGNED_REAL),
  unary("Neg", np.negative, SIGNED),
  unary("Sign", signum, SIGNED),
  unary("Square", np.square, SIGNED),
  unary("Reciprocal", lambda x: 1 / x, SIGNED, POSITIVE),
  unary("Inv", lambda x: 1 / x, INEXACT, POSITIVE),
  unary("Floor", np.floor, FLOAT_TYPES),
  unary("Ceil", np.ceil, FLOAT_TYPES),
  unary("Round", np.round, SIGNED_REAL),
  OpCase("Rint", np.rint, [Args(Typed([-1.5, -0.5, 0.5, 1.5, 2.5, 2.6]))], FLOAT_TYPES),
  unary("Sqrt", np.sqrt, INEXACT, POSITIVE),
  unary("Rsqrt", lambda x: x**-0.5, INEXACT, POSITIVE),
  unary("Exp", np.exp, INEXACT),
  unary("Expm1", np.expm1, INEXACT),
  unary("Log", np.log, INEXACT, POSITIVE),
  unary("Log1p", np.log1p, INEXACT, UNIT),
  unary("Sigmoid", lambda x: 1 / (1 + np.exp(-x)), INEXACT),
  unary("Sin", np.sin, INEXACT),
  unary("Cos", np.cos, INEXACT),
  unary("Tan", np.tan, INEXACT, UNIT),
  unary("Asin", np.arcsin, INEXACT, UNIT),
  unary("Acos", np.arccos, INEXACT, UNIT),
  unary("Atan", np.arctan, INEXACT),
  unary("Sinh", np.sinh, INEXACT),
  unary("Cosh", np.cosh, INEXACT),
  unary("Tanh", np.tanh, INEXACT),
  unary("Asinh", np.arcsinh, INEXACT),
  unary("Acosh", np.arccosh, INEXACT, (1.5, 4)),
  unary("Atanh", np.arctanh, INEXACT, UNIT),
  unary("Erf", each(math.erf), FLOAT_TYPES),
  unary("Erfc", each(math.erfc), FLOAT_TYPES),
  unary("Lgamma", each(math.lgamma), FLOAT_TYPES, POSITIVE),
  unary("Digamma", each(lambda x: slope(math.lgamma, float(x))), FLOAT_TYPES, (1, 20)),
  unary("Digamma", each(lambda x: slope(math.lgamma, float(x))), FLOAT_TYPES, (-2.6, -2.4)),
  unary("BesselI0e", scaled_bessel(0), FLOAT_TYPES, (-40, 40)),
  unary("BesselI1e", scaled_bessel(1), FLOAT_TYPES, (-40, 40)),
  unary("LogicalNot", np.logical_not, BOOL, smooth=False),
  unary("Invert", np.invert, BITS, smooth=False),
  unary("Conj", np.conj, COMPLEX_TYPES, smooth=False),
  OpCase(
    "PopulationCount",
    lambda x: np.unpackbits(x[:, None].view(np.uint8), 1).sum(1),
    [Args(Random([20]))],
    BITS,
  ),
  OpCase("IsNan", np.isnan, [Args(SPECIALS)], FLOAT_TYPES),
  OpCase("IsInf", np.isinf, [Args(SPECIALS)], FLOAT_TYPES),
  OpCase("IsFinite", np.isfinite, [Args(SPECIALS)], FLOAT_TYPES),
  *complex_part("Real", np.real),
  *complex_part("Imag", np.imag),
  *complex_part("Angle", np.angle),
  *complex_part("ComplexAbs", np.abs),
  from_result("InvGrad", lambda y, dy: -dy * np.conj(y) ** 2),
  from_result("ReciprocalGrad", lambda y, dy: -dy * np.conj(y) ** 2),
  from_result("SqrtGrad", lambda y, dy: dy / 2 / np.conj(y)),
  from_result("RsqrtGrad", lambda y, dy: -dy / 2 * np.conj(y) ** 3),
  from_result("TanhGrad", lambda y, dy: dy * (1 - y * y)),
  from_result("SigmoidGrad", lambda y, dy: dy * y * (1 - y)),
  binary("Add", np.add, (*NUMBER_TYPES, dtypes.string)),
  binary("AddV2", np.add, WIDE_FLOAT_TYPES),
  binary("Sub", np.subtract, NUMBER_TYPES),
  binary("Mul", np.multiply, NUMBER_TYPES),
  binary("Div", truncated, NUMBER_TYPES, y=POSITIVE, rejects=[BY_ZERO]),
  binary("RealDiv", np.divide, INEXACT, y=POSITIVE),
  binary("FloorDiv", np.floor_divide, REAL_TYPES, y=POSITIVE, rejects=[BY_ZERO]),
  binary("TruncateDiv", lambda x, y: np.trunc(x / y), REAL_TYPES, y=POSITIVE, rejects=[BY_ZERO]),
  binary("FloorMod", np.mod, SIGNED_REAL, y=(-4, -1), rejects=[BY_ZERO]),
  binary("TruncateMod", np.fmod, SIGNED_REAL, y=POSITIVE, rejects=[BY_ZERO]),
  binary("Mod", np.fmod, SIGNED_REAL, y=POSITIVE),
  binary("DivNoNan", np.divide, GUARDED, y=POSITIVE),
  binary("MulNoNan", np.multiply, GUARDED),
  binary("Xdivy", np.divide, GUARDED, y=POSITIVE),
  binary("Xlogy", lambda x, y: x * np.log(y), GUARDED, y=POSITIVE),
  *(
    OpCase(op, lambda x, y: np.zeros(5), [Args(*operands)], WIDE_FLOAT_TYPES)
    for op, operands in [
      ("DivNoNan", (SPECIALS, 0)),
      ("MulNoNan", (SPECIALS, 0)),
      ("Xdivy", (0, SPECIALS)),
      ("Xlogy", (0, SPECIALS)),
    ]
  ),
  binary(
    "Pow",
    np.power,
    SIGNED,
    x=POSITIVE,
    y=(0, 3),
    rejects=[Bad(Args(Typed(2), -1), InvalidArgumentError, "negative integer", dtypes.int32)],
  ),
  binary("SquaredDifference", lambda x, y: np.abs(x - y) ** 2, SIGNED),
  binary("Maximum", np.maximum, SIGNED_REAL),
  binary("Minimum", np.minimum, SIGNED_REAL),
  OpCase("Maximum", np.maximum, [Args(SPECIALS, 0), Args(0, SPECIALS)], FLOAT_TYPES),
  OpCase("Minimum", np.minimum, [Args(SPECIALS, 0), Args(0, SPECIALS)], FLOAT_TYPES),
  binary("Atan2", np.arctan2, FLOAT_TYPES),
  OpCase("NextAfter", np.nextafter, [Args(Random([9]), 0)], WIDE_FLOAT_TYPES, tolerance=0),
  OpCase("Complex", lambda x, y: x + 1j * y, [Args(Random([3, 1]), Random([2]))]),
  binary("Igamma", igamma, WIDE_FLOAT_TYPES, POSITIVE, (0.1, 9), ["a", "x"], twice=False),
  binary("Igammac", lambda *x: 1 - igamma(*x), WIDE_FLOAT_TYPES, POSITIVE, (1, 9), ["a"], False),
  binary(
    "IgammaGradA",
    each(lambda a, x: slope(lambda b: igamma(b, float(x)), float(a))),
    WIDE_FLOAT_TYPES,
    POSITIVE,
    (0.1, 9),
    by=(),
  ),
  binary("Zeta", zeta, WIDE_FLOAT_TYPES, (2, 5), POSITIVE, by=["q"]),
  OpCase(
    "Polygamma",
    lambda a, x: np.array([1, -2, 6]) * zeta(a + 1, x),
    [Args([1, 2, 3], Random([2, 1], *POSITIVE))],
    WIDE_FLOAT_TYPES,
    ["x"],
  ),
  OpCase(
    "Betainc",
    betainc,
    [Args([1, 2, 7], [[3], [5]], Random([2, 3], 0.05, 0.95))],
    WIDE_FLOAT_TYPES,
    ["x"],
  ),
  binary("Less", np.less, REAL_TYPES, by=()),
  binary("LessEqual", np.less_equal, REAL_TYPES, by=()),
  binary("Greater", np.greater, REAL_TYPES, by=()),
  binary("GreaterEqual", np.greater_equal, REAL_TYPES, by=()),
  binary("Equal", np.equal, (*NUMBER_TYPES, dtypes.bool, dtypes.string), by=()),
  binary("NotEqual", np.not_equal, (*NUMBER_TYPES, dtypes.bool, dtypes.string), by=()),
  OpCase("Equal", np.equal, [Args(SPECIALS, SPECIALS)], FLOAT_TYPES),
  OpCase("NotEqual", np.not_equal, [Args(SPECIALS, SPECIALS)], FLOAT_TYPES),
  OpCase(
    "ApproximateEqual",
    lambda x, y, tolerance: np.abs(x - y) < tolerance,
    [Args(Random([9]), Random([9]), tolerance=1.5)],
    SIGNED,
  ),
  binary("LogicalAnd", np.logical_and, BOOL, by=()),
  binary("LogicalOr", np.logical_or, BOOL, by=()),
  binary("BitwiseAnd", np.bitwise_and, BITS, by=()),
  binary("BitwiseOr", np.bitwise_or, BITS, by=()),
  binary("BitwiseXor", np.bitwise_xor, BITS, by=()),
  binary("LeftShift", clamped_shift(np.left_shift), BITS, y=(-3, 70), by=()),
  binary("RightShift", clamped_shift(np.right_shift), BITS, y=(-3, 12), by=()),
  OpCase(
    "Cast",
    reference_cast,
    [
      *(Args(Random([19], 0, 9, source), DstT=DTYPE) for source in (*SIGNED, dtypes.uint8)),
      Args(flags(19), DstT=DTYPE),
    ],
    (*NUMBER_TYPES, dtypes.uint32, dtypes.uint64, dtypes.bool),
    rejects=[Bad(Args("1", DstT=dtypes.float32), UnimplementedError, "Cast string to float")],
  ),
  OpCase(
    "Cast",
    lambda x, DstT, Truncate: [1, -1] if Truncate else [1 + 2**-10, -1 - 2**-10],
    [Args(Typed([1.0009, -1.0009]), DstT=dtypes.half, Truncate=flag) for flag in (False, True)],
    WIDE_FLOAT_TYPES,
    tolerance=0,
  ),
  OpCase(
    "AddN",
    sum,
    [Args([Random([2, 3])] * count) for count in (1, 2, 4)] + [Args([Random([5000])] * 3)],
    NUMBER_TYPES,
    ["inputs"],
    rejects=[Bad(Args([Random([2]), Random([1])]), ValueError, "must be equal")],
  ),
  OpCase(
    "AccumulateNV2",
    lambda inputs, shape: sum(inputs),
    [Args([Random([2, 3])] * 3, shape=[None, 3])],
    check_gradient=["inputs"],
  ),
  OpCase(
    "Select",
    select,
    [Args(flags(*shape), Random([9, 5]), Random([9, 5])) for shape in ([], [9], [9, 5])]
    + [Args(flags(3), Random([3, 0]), Random([3, 0]))],
    MOVED_TYPES,
    ["t", "e"],
    rejects=[
      Bad(Args(flags(3), Random([2, 3]), Random([2, 3])), ValueError, "must be equal"),
      Bad(Args(flags(3), Random([]), Random([])), ValueError, "rank"),
    ],
  ),
  OpCase(
    "SelectV2",
    np.where,
    [Args(flags(4), Random([3, 1]), Random([])), Args(flags(), Random([2]), Random([0, 1]))],
    MOVED_TYPES,
    ["t", "e"],
  ),
  OpCase(
    "ClipByValue",
    np.clip,
    [Args(Random([9]), 0, Random([9], 1, 2)), Args(Random([2, 5]), 0, 1)],
    REAL_TYPES,
    ["t", "clip_value_min", "clip_value_max"],
    rejects=[Bad(Args(Random([2]), Random([3]), 1), ValueError, "must be equal")],
  ),
]
