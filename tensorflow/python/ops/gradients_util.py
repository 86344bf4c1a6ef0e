"""Making, adding and checking the values that backpropagation passes around."""

import enum
import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from tensorflow.python import ops as op_modules
from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import IndexedSlices, Operation, Tensor
from tensorflow.python.ops import array_ops, control_flow_primitives, math_ops
from tensorflow.python.util.tf_export import tf_export

Gradient: TypeAlias = Any  # A Tensor, IndexedSlices, or None for zero.


@tf_export("AggregationMethod")
class AggregationMethod:
  """How the gradients from a tensor's consumers are added up.

  ADD_N waits for them all. The other two keep a running sum, which frees each term sooner.
  """

  ADD_N = 0
  DEFAULT = ADD_N
  EXPERIMENTAL_TREE = 1
  EXPERIMENTAL_ACCUMULATE_N = 2


@tf_export("UnconnectedGradients")
class UnconnectedGradients(enum.Enum):
  """What `tf.gradients` gives for an input on which the outputs do not depend."""

  NONE = "none"
  ZERO = "zero"


def is_differentiable(tensor: Tensor) -> bool:
  """Returns whether a tensor of this type can have a gradient."""
  dtype = tensor.dtype
  return dtype.is_floating or dtype.is_complex or dtype in (dtypes.resource, dtypes.variant)


def shape_of(tensor: Tensor) -> Tensor:
  """Returns the shape of the gradient of `tensor`: for a variable's handle, the variable's."""
  if tensor.dtype == dtypes.resource:
    with ops.colocate_with(tensor, ignore_existing=True):
      return op_modules.gen_resource_variable_ops.variable_shape(tensor)
  return array_ops.shape(tensor)


def zeros_for(tensor: Tensor, dtype: dtypes.DType | None = None) -> Tensor:
  """Returns a zero gradient without reading the elements of `tensor`. A handle needs `dtype`."""
  return array_ops.zeros(shape_of(tensor), dtype or tensor.dtype.base_dtype)


def add_up(terms: Sequence[Gradient], method: int) -> Gradient:
  """Returns the sum of one or more gradients, which is sparse if they all are."""
  if len(terms) == 1:
    return terms[0]
  if all(isinstance(term, IndexedSlices) for term in terms):
    terms = control_flow_primitives.in_one_form(terms)
    return IndexedSlices(
      array_ops.concat([term.values for term in terms], 0),
      array_ops.concat([term.indices for term in terms], 0),
      terms[0].dense_shape,
    )
  dense = [ops.convert_to_tensor(term) for term in terms]
  if method != AggregationMethod.ADD_N:
    return functools.reduce(lambda total, term: math_ops.add_n([total, term]), dense)
  by_device: dict[str, list[Tensor]] = {}
  for term in dense:
    by_device.setdefault(term.device, []).append(term)
  sums = []  # Only one from each device has to cross to another.
  for local in by_device.values():
    with ops.colocate_with(local[0], ignore_existing=True):
      sums.append(math_ops.add_n(local) if len(local) > 1 else local[0])
  return math_ops.add_n(sums) if len(sums) > 1 else sums[0]


def checked_results(op: Operation, results: Any) -> list[Gradient]:
  """Returns what the gradient function of `op` gave as a list, with the inputs' static shapes."""
  grads = list(results) if isinstance(results, list | tuple) else [results]
  if len(grads) != len(op.inputs):
    raise ValueError(
      f"Num gradients {len(grads)} generated for op '{op.name}' (op type: {op.type}) do not match "
      f"num inputs {len(op.inputs)}"
    )
  return [
    None if grad is None or not is_differentiable(tensor) else _checked(op, index, grad)
    for index, (tensor, grad) in enumerate(zip(op.inputs, grads))
  ]


def _checked(op: Operation, index: int, grad: Gradient) -> Gradient:
  tensor = op.inputs[index]
  if not isinstance(grad, Tensor | IndexedSlices):
    grad = ops.convert_to_tensor(grad, preferred_dtype=tensor.dtype.base_dtype)
  if isinstance(grad, Tensor) and tensor.dtype != dtypes.resource:
    try:
      grad.set_shape(tensor.shape)
    except ValueError:
      raise ValueError(
        "Incompatible shapes between op input and calculated input gradient. "
        f"Forward operation: {op.name}. Input index: {index}. "
        f"Original input shape: {tensor.shape}. Calculated input gradient shape: {grad.shape}"
      ) from None
  return grad


def only_wanted(op: Operation, *makers: Callable[[], Any] | None) -> list[Any]:
  """Takes a function for each input of `op`, and calls those whose input needs a gradient."""
  return [make() if make and op._wants_gradient(i) else None for i, make in enumerate(makers)]
