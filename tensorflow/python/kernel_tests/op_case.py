"""The words that rows of the op table are written in.

CASES = [
  OpCase("Gather", lambda params, indices: np.take(params, indices, axis=0),
         dtypes=ALL_TYPES, check_gradient=["params"],
         samples=[Args(Random([5, 3]), [4, 0, 4]), Args(Random([5]), Empty(int32))],
         rejects=[Bad(Args(Random([]), [0]), ValueError, "at least rank 1"),
                  Bad(Args(Random([3]), [7]), InvalidArgumentError, "indices[0] = 7")]),
  TestedIn("tensorflow/python/ops/control_flow_ops_test.py::test_cond", "Switch", "Merge"),
]
"""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes as types
from tensorflow.python.framework.dtypes import DType

INDEX_TYPES = (types.int32, types.int64)
WIDE_FLOAT_TYPES = (types.float32, types.float64)
FLOAT_TYPES = (*WIDE_FLOAT_TYPES, types.float16, types.bfloat16)
COMPLEX_TYPES = (types.complex64, types.complex128)
INTEGER_TYPES = (*INDEX_TYPES, types.int8, types.int16, types.uint8, types.uint16)
REAL_TYPES = (*FLOAT_TYPES, *INTEGER_TYPES)
NUMBER_TYPES = (*REAL_TYPES, *COMPLEX_TYPES)
ALL_TYPES = (*NUMBER_TYPES, types.uint32, types.uint64, types.bool, types.string)
# A type of each size, and one that owns memory: enough for an op that only moves data.
MOVED_TYPES = (*WIDE_FLOAT_TYPES, types.uint8, types.float16, types.complex128, types.string)

# As the value of an attribute: the dtype that the sample is being run with.
DTYPE = object()


@dataclasses.dataclass
class Random:
  """An input of seeded, uniform values in [low, high), of the dtype under test or else `dtype`.

  The range is [-2, 2) for floats, [-9, 10) for signed integers and [0, 10) for unsigned ones.
  """

  shape: Sequence[int]
  low: float | None = None
  high: float | None = None
  dtype: DType | None = None


@dataclasses.dataclass
class Typed:
  """An input of the given values, cast to the dtype under test or else `dtype`."""

  values: Any
  dtype: DType | None = None


def Empty(dtype: DType | None = None, shape: Sequence[int] = (0,)) -> Typed:
  """An input without elements."""
  return Typed(np.zeros(shape), dtype)


@dataclasses.dataclass
class Var:
  """An input that is a variable. The reference updates its array in place, as the op should."""

  initial: Any


class Args:
  """An op's inputs, in order, and attributes, by name.

  An input is a Random, Typed or Var; an array, which keeps its type; or Python values, which take
  the type that the op asks for. An input that takes several tensors is a list of those.
  """

  def __init__(self, *inputs: Any, **attrs: Any) -> None:
    self.inputs = inputs
    self.attrs = attrs

  def __repr__(self) -> str:
    parts = [*map(repr, self.inputs), *(f"{name}={value!r}" for name, value in self.attrs.items())]
    return f"Args({', '.join(parts)})"


@dataclasses.dataclass
class Bad:
  """Arguments that must fail with an `error` whose message contains `text`.

  A ValueError comes while the graph is built; if the inputs are fed instead, running must raise an
  InvalidArgumentError with the same text. `dtype` defaults to the first of the row's.
  """

  args: Args
  error: type[Exception]
  text: str
  dtype: DType | None = None


@dataclasses.dataclass
class OpCase:
  """A row of the table. An op may have several.

  Attributes:
    op: The op's name.
    reference: Takes a sample's inputs as arrays, and its attributes, and returns the output, or a
      tuple if the op declares several. An output that is None is not compared. float16 and
      bfloat16 arrive as float32.
    samples: Each runs with every dtype: as constants, and fed to placeholders of unknown shape.
    dtypes: What Random, Typed and DTYPE stand for.
    check_gradient: The inputs whose gradients are compared with finite differences, in float64 if
      that is among `dtypes`. Keep the samples away from kinks.
    second_order: Whether the gradients of those gradients are checked too.
    rejects: Arguments that must fail.
    tolerance: Scales the error that is allowed for each floating-point type.
    static_shapes: Whether constant inputs make the outputs' shapes fully known.
  """

  op: str
  reference: Callable[..., Any]
  samples: Sequence[Args]
  dtypes: Sequence[DType] = (types.float32,)
  check_gradient: Sequence[str] = ()
  second_order: bool = False
  rejects: Sequence[Bad] = ()
  tolerance: float = 1
  static_shapes: bool = True


class TestedIn:
  """Stands for the rows of ops that have a test of their own: "path/from/root[::test_name]"."""

  __test__ = False  # Not a class for pytest to collect.

  def __init__(self, test: str, *ops: str) -> None:
    self.test = test
    self.ops = ops
