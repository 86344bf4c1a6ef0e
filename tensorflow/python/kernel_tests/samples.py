"""Turns a row's Args into arrays, and those into an operation."""

import dataclasses
import enum
import zlib
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from tensorflow.python.framework import constant_op, dtypes, ops
from tensorflow.python.framework.op_def_library import apply_op
from tensorflow.python.framework.op_signature import Arg
from tensorflow.python.kernel_tests.op_case import DTYPE, Args, Random, Typed, Var


class Known(enum.Enum):
  """What the graph knows of an op's inputs."""

  VALUES = enum.auto()
  RANKS = enum.auto()
  NOTHING = enum.auto()


def cast(values: Any, dtype: dtypes.DType) -> np.ndarray:
  """Returns the array that a tensor of `dtype` is fed with."""
  array = np.asarray(values)
  if dtype == dtypes.bfloat16:
    bits = (array.astype(np.float32).ravel().view(np.uint32) >> 16).astype(np.uint16)
    return bits.view(dtype.as_numpy_dtype).reshape(array.shape)
  if dtype == dtypes.string:
    items = [x if isinstance(x, bytes) else str(x).encode() for x in array.ravel().tolist()]
    return np.array(items, object).reshape(array.shape)
  return array.astype(dtype.as_numpy_dtype)


def widen(value: Any) -> np.ndarray:
  """Returns a copy of `value` that NumPy can compute with accurately."""
  array = np.array(value, object if isinstance(value, bytes) else None)
  if array.dtype == dtypes.bfloat16.as_numpy_dtype:
    bits = array.ravel().view(np.uint16).astype(np.uint32) << 16
    return bits.view(np.float32).reshape(array.shape)
  return array.astype(np.float32) if array.dtype == np.float16 else array


def _draw(spec: Random, dtype: dtypes.DType, rng: np.random.Generator) -> np.ndarray:
  def bounds(low: float, high: float) -> tuple[Any, Any]:
    return low if spec.low is None else spec.low, high if spec.high is None else spec.high

  shape = tuple(spec.shape)
  if dtype.is_floating or dtype.is_complex:
    real, imaginary = rng.uniform(*bounds(-2, 2), (2, *shape))
    return cast(real + 1j * imaginary if dtype.is_complex else real, dtype)
  if dtype.is_bool:
    return cast(rng.integers(0, 2, shape), dtype)
  low, high = bounds(-9, 10)
  return cast(rng.integers(max(low, 0) if dtype.is_unsigned else low, high, shape), dtype)


@dataclasses.dataclass
class Input:
  """One tensor that goes into the op."""

  arg: Arg
  value: Any
  is_variable: bool


@dataclasses.dataclass
class Built:
  """A sample's operation in the default graph. `inputs` are in the order of `Sample.inputs`."""

  op: ops.Operation
  inputs: list[ops.Tensor]
  feeds: dict[ops.Tensor, np.ndarray]
  initializers: list[ops.Operation]


class Sample:
  """The arrays that one Args stands for, with one dtype."""

  def __init__(self, op: str, args: Args, dtype: dtypes.DType) -> None:
    self._op = op
    self._label = f"{op} with {dtype.name}, {args}"
    self._signature = ops.get_default_graph()._signature(op)
    self._attrs = {name: dtype if value is DTYPE else value for name, value in args.attrs.items()}
    self.rng = np.random.default_rng(zlib.crc32(op.encode()))
    self.inputs = [
      self._make_input(arg, spec, dtype)
      for arg, specs in zip(self._signature.inputs, args.inputs, strict=True)
      for spec in (specs if arg.is_list else [specs])
    ]
    for item in self.inputs:
      if not isinstance(item.value, np.ndarray):
        item.value = cast(item.value, self._literal_dtype(item))

  def __str__(self) -> str:
    return self._label

  def _make_input(self, arg: Arg, spec: Any, dtype: dtypes.DType) -> Input:
    value = spec.initial if isinstance(spec, Var) else spec
    if isinstance(value, Random):
      value = _draw(value, value.dtype or dtype, self.rng)
    elif isinstance(value, Typed):
      value = cast(value.values, value.dtype or dtype)
    elif isinstance(value, np.generic):
      value = np.asarray(value)
    return Input(arg, value, isinstance(spec, Var))

  def _literal_dtype(self, literal: Input) -> dtypes.DType:
    if literal.arg.dtype:
      return dtypes.as_dtype(literal.arg.dtype)
    if attr := literal.arg.type_attr:
      for other in self.inputs:
        if other.arg.type_attr == attr and isinstance(other.value, np.ndarray):
          return dtypes.as_dtype(other.value.dtype)
      if self._signature.attrs[attr].has_default:
        return dtypes.as_dtype(self._signature.attrs[attr].default)
    array = np.asarray(literal.value)
    if array.dtype.kind == "i" or array.size == 0:
      return dtypes.int32
    return dtypes.float32 if array.dtype.kind == "f" else dtypes.as_dtype(array.dtype)

  def _by_argument(self, values: list[Any]) -> tuple[Any, ...]:
    """Groups a value for each of `inputs` as the op takes them."""
    groups = []
    for arg in self._signature.inputs:
      group = [value for item, value in zip(self.inputs, values) if item.arg is arg]
      groups.append(group if arg.is_list else group[0])
    return tuple(groups)

  def expect(self, reference: Callable[..., Any]) -> list[Any]:
    """Returns the op's outputs by `reference`, and then the variables' new values."""
    values = [widen(item.value) for item in self.inputs]
    with np.errstate(all="ignore"):
      result = reference(*self._by_argument(values), **self._attrs)
    args = self._signature.outputs
    results = [result] if len(args) == 1 else result or []
    outputs = []
    for arg, output in zip(args, results, strict=True):
      outputs += list(output) if arg.is_list else [output]
    return outputs + [value for item, value in zip(self.inputs, values) if item.is_variable]

  def build(self, known: Known, always_fed: Collection[str] = ()) -> Built:
    """Adds the op to the default graph. The inputs named in `always_fed` are never constants."""
    tensors, feeds, initializers = [], {}, []
    for item in self.inputs:
      dtype = dtypes.as_dtype(item.value.dtype)
      shapes = {Known.VALUES: item.value.shape, Known.RANKS: [None] * item.value.ndim}
      attrs = {"dtype": dtype, "shape": shapes.get(known)}
      if item.is_variable:
        tensor = apply_op("VariableV2", None, (), attrs)
        assign = apply_op("Assign", None, (tensor, item.value), {"validate_shape": False})
        initializers.append(assign.op)
      elif known is Known.VALUES and item.arg.name not in always_fed:
        tensor = constant_op.constant(item.value)
      else:
        tensor = apply_op("Placeholder", None, (), attrs)
        feeds[tensor] = item.value
      tensors.append(tensor)
    apply_op(self._op, None, self._by_argument(tensors), self._attrs)
    return Built(ops.get_default_graph().get_operations()[-1], tensors, feeds, initializers)
