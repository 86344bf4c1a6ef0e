"""Checks on tensors, and small helpers for graphs."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import tensorflow as tf
from tensorflow.python.framework import ops, smart_cond
from tensorflow.python.ops import confusion_matrix
from tensorflow.python.util import nest

__all__ = [
  "BoundedTensorSpec",
  "assert_scalar_int",
  "experimental",
  "get_graph_from_inputs",
  "get_name_scope",
  "get_placeholders",
  "py_func",
  "reduce_sum_n",
  "remove_squeezable_dimensions",
  "smart_case",
  "with_same_shape",
  "with_shape",
]


def experimental(func: Callable[..., Any]) -> Callable[..., Any]:
  """Decorates a function so that each call logs that it may change."""

  @functools.wraps(func)
  def warned(*args: Any, **kwargs: Any) -> Any:
    tf.logging.warning("%s is experimental, and may change or be removed.", func.__qualname__)
    return func(*args, **kwargs)

  return warned


def get_graph_from_inputs(op_input_list: Any, graph: Any = None) -> tf.Graph:
  """Returns the one graph that the inputs belong to."""
  return ops._get_graph_from_inputs(op_input_list, graph)


def get_name_scope() -> str:
  """Returns the default graph's current name scope."""
  return tf.get_default_graph().get_name_scope()


def get_placeholders(graph: tf.Graph) -> list[tf.Tensor]:
  """Returns all placeholders of `graph`."""
  if not isinstance(graph, tf.Graph):
    raise TypeError(f"Input graph needs to be a Graph: {graph!r}")
  return [op.outputs[0] for op in graph.get_operations() if op.type == "Placeholder"]


def assert_scalar_int(tensor: Any, name: str | None = None) -> tf.Tensor:
  """Returns `tensor`, and raises ValueError unless it is one integer."""
  tensor = tf.convert_to_tensor(tensor)
  if not tensor.dtype.is_integer:
    raise ValueError(f"Expected integer type for {tensor.name}, received type: {tensor.dtype}.")
  return tf.assert_scalar(tensor, name=name)


def reduce_sum_n(tensors: Sequence[Any], name: str | None = None) -> tf.Tensor:
  """Returns the sum of all elements of all tensors."""
  if not tensors:
    raise ValueError("No tensors provided.")
  with tf.name_scope(name, "reduce_sum_n", tensors) as scope:
    return tf.add_n([tf.reduce_sum(tensor) for tensor in tensors], name=scope)


def remove_squeezable_dimensions(
  predictions: Any, labels: Any, name: str | None = None
) -> tuple[Any, Any]:
  """Drops a last axis of size one from whichever has one axis more than the other."""
  labels, predictions = confusion_matrix.remove_squeezable_dimensions(
    labels, predictions, name=name
  )
  return predictions, labels


def with_shape(expected_shape: Any, tensor: Any) -> Any:
  """Returns `tensor`, checked against a shape: now if both are known, and else when it runs."""
  if isinstance(tensor, tf.SparseTensor):
    raise ValueError("SparseTensor not supported.")
  tensor = tf.convert_to_tensor(tensor)
  if not tf.is_tensor(expected_shape):
    if not tensor.shape.is_compatible_with(expected_shape):
      raise ValueError(
        f"Invalid shape for tensor {tensor.name}, expected {expected_shape}, got {tensor.shape}."
      )
    return tensor if tensor.shape.is_fully_defined() else tf.ensure_shape(tensor, expected_shape)
  message = f"Wrong shape for {tensor.name}"
  expected = tf.cast(expected_shape, tf.int32)
  with tf.control_dependencies(
    [tf.assert_equal(tf.size(expected), tf.rank(tensor), message=message)]
  ):
    with tf.control_dependencies([tf.assert_equal(expected, tf.shape(tensor), message=message)]):
      return tf.identity(tensor)


def with_same_shape(expected_tensor: Any, tensor: Any) -> Any:
  """Returns `tensor`, checked against the shape of `expected_tensor`."""
  shape = expected_tensor.shape
  return with_shape(
    shape.as_list() if shape.is_fully_defined() else tf.shape(expected_tensor), tensor
  )


def smart_case(
  pred_fn_pairs: Any, default: Any = None, exclusive: bool = False, name: str = "smart_case"
) -> Any:
  """Like `tf.case`, but builds no branch that constant predicates rule out."""
  undecided = []
  for pred, fn in pred_fn_pairs.items() if isinstance(pred_fn_pairs, dict) else pred_fn_pairs:
    known = smart_cond.smart_constant_value(pred)
    if known and not exclusive:
      default = fn
      break
    if known is not False:
      undecided.append((tf.convert_to_tensor(pred), fn))
  if not undecided and default is not None:
    with tf.name_scope(name):
      return default()
  return tf.case(undecided, default, exclusive, name=name)


def py_func(
  func: Callable[..., Any],
  args: Any = (),
  kwargs: Any = None,
  output_types: Any = None,
  output_shapes: Any = None,
  stateful: bool = True,
  name: str | None = None,
) -> Any:
  """Like `tf.py_func`, for nested arguments and results.

  `output_types` and `output_shapes` are structures, or functions from the arguments to those.
  """
  kwargs = kwargs or {}
  if not isinstance(args, list | tuple) or not isinstance(kwargs, dict):
    raise TypeError(f"args must be a list or a tuple, and kwargs a dict: {args!r}, {kwargs!r}")
  types, shapes = (x(*args, **kwargs) if callable(x) else x for x in (output_types, output_shapes))

  def flat_func(*values: Any) -> list[Any]:
    positional, named = nest.pack_sequence_as((args, kwargs), values)
    results = nest.flatten_up_to(types, func(*positional, **named))
    return [
      np.asarray(x, tf.as_dtype(t).as_numpy_dtype) for x, t in zip(results, nest.flatten(types))
    ]

  outputs = tf.py_func(flat_func, nest.flatten((args, kwargs)), nest.flatten(types), stateful, name)
  if shapes is not None:
    for output, shape in zip(outputs, nest.flatten_up_to(types, shapes)):
      output.set_shape(shape)
  return nest.pack_sequence_as(types, outputs)


class BoundedTensorSpec(tf.TensorSpec):
  """A `TensorSpec` with inclusive bounds, which broadcast to its shape."""

  def __init__(
    self, shape: Any, dtype: Any, minimum: Any, maximum: Any, name: str | None = None
  ) -> None:
    super().__init__(shape, dtype, name)
    if minimum is None or maximum is None:
      raise ValueError("minimum and maximum must be provided")
    self.minimum, self.maximum = (
      np.array(x, self.dtype.as_numpy_dtype) for x in (minimum, maximum)
    )
    for bound in self.minimum, self.maximum:
      tf.broadcast_static_shape(tf.TensorShape(bound.shape), self.shape)
      bound.setflags(write=False)

  @classmethod
  def from_spec(cls, spec: Any, name: str | None = None) -> "BoundedTensorSpec":
    """Keeps the bounds of `spec`; where it has none, those of its type."""
    bounds = getattr(spec, "minimum", spec.dtype.min), getattr(spec, "maximum", spec.dtype.max)
    return cls(spec.shape, spec.dtype, *bounds, name or spec.name)

  def __eq__(self, other: Any) -> bool:
    return (
      isinstance(other, BoundedTensorSpec)
      and super().__eq__(other)
      and np.allclose(self.minimum, other.minimum)
      and np.allclose(self.maximum, other.maximum)
    )

  def __hash__(self) -> int:
    return super().__hash__()

  def __reduce__(self) -> tuple[Any, ...]:
    return type(self), (self.shape, self.dtype, self.minimum, self.maximum, self.name)
