"""Makes the variables of Keras layers, and gives plain ops a place in functional models."""

from typing import Any

from tensorflow.python.framework import ops, tensor_shape
from tensorflow.python.ops import init_ops, variables
from tensorflow.python.util import nest


def make_variable(
  name: str | None,
  shape: Any,
  dtype: Any,
  initializer: Any = None,
  partitioner: Any = None,
  use_resource: bool | None = None,
  **options: Any,
) -> Any:
  """Makes a variable that is named by the name scope, whatever the variable scope says."""
  if partitioner is not None:
    raise ValueError(f"`partitioner` needs a layer of tf.layers, but was given for {name}")
  if initializer is None:
    initializer = init_ops.GlorotUniform() if dtype.is_floating else init_ops.Zeros()
  elif isinstance(initializer, type):
    initializer = initializer()
  value = initializer
  if callable(initializer):
    shape = tensor_shape.as_shape(shape)
    if not shape.is_fully_defined():
      raise ValueError(f"The shape of the weight {name} must be fully defined, but is {shape}.")

    def value() -> Any:
      return initializer(shape.as_list(), dtype=dtype)

  return variables.Variable(
    value, name=name, dtype=dtype, use_resource=use_resource is not False, **options
  )


def have_all_keras_metadata(tensors: Any) -> bool:
  """Returns whether there are tensors, and a layer made each of them."""
  flat = nest.flatten(tensors)
  return bool(flat) and all(hasattr(x, "_keras_history") for x in flat)


def descends_from_layer(tensor: Any) -> bool:
  """Returns whether `tensor`, or anything that it is computed from, has a history."""
  pending, seen = [tensor], {tensor}
  while pending:
    current = pending.pop()
    if hasattr(current, "_keras_history"):
      return True
    if isinstance(current, ops.Tensor) and not hasattr(current, "_keras_unrelated"):
      pending += [source for source in current.op.inputs if source not in seen]
      seen.update(current.op.inputs)
  for unrelated in seen:  # Remembering this keeps a deep stack of layers from quadratic cost.
    unrelated._keras_unrelated = True
  return False


def needs_keras_history(tensors: Any) -> bool:
  """Returns whether plain ops stand between a Keras layer's output and any of `tensors`."""
  plain = [x for x in nest.flatten(tensors) if not hasattr(x, "_keras_history")]
  return any(isinstance(x, ops.Tensor) and descends_from_layer(x) for x in plain)


def create_keras_history(tensors: Any) -> list[Any]:
  """Wraps each plain op between Keras layers and `tensors` in a layer. Returns the new layers."""
  from tensorflow.python.keras.engine import op_layer  # It is built on `Layer`, which calls this.

  return op_layer.wrap_ops(nest.flatten(tensors))
