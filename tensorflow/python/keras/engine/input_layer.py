"""Where a functional model starts."""

from typing import Any

from tensorflow.python.framework import tensor_shape, tensor_util
from tensorflow.python.keras.backend import config, state
from tensorflow.python.keras.engine import base_layer, node
from tensorflow.python.keras.utils import tf_utils
from tensorflow.python.ops import array_ops
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.layers.InputLayer")
class InputLayer(base_layer.Layer):
  """Holds a new placeholder, or `input_tensor`. `input_shape` leaves out the batch axis."""

  def __init__(
    self,
    input_shape: Any = None,
    batch_size: int | None = None,
    dtype: Any = None,
    input_tensor: Any = None,
    sparse: bool = False,
    name: str | None = None,
    **kwargs: Any,
  ) -> None:
    shape = kwargs.pop("batch_input_shape", None)
    if kwargs.pop("ragged", False):
      raise ValueError("ragged=True is not supported")
    if kwargs:
      raise ValueError(f"Unrecognized keyword arguments: {list(kwargs)}")
    if input_shape is not None:
      if shape is not None:
        raise ValueError("Only provide the input_shape OR batch_input_shape argument, not both.")
      shape = [batch_size, *([input_shape] if isinstance(input_shape, int) else input_shape)]
    self.is_placeholder = input_tensor is None
    if input_tensor is not None:
      if not tensor_util.is_tensor(input_tensor):
        raise ValueError(f"The input must be a tensor, not {type(input_tensor)}.")
      if dtype is not None and input_tensor.dtype != dtype:
        raise ValueError(
          f"`input_tensor.dtype` differs from `dtype`: {input_tensor.dtype} vs. {dtype}"
        )
      dtype, shape = input_tensor.dtype.base_dtype, tf_utils.static_shape(input_tensor)
    super().__init__(name=name or state.unique_object_name("input"), dtype=dtype or config.floatx())
    self._batch_input_shape = (
      None if shape is None else tuple(tensor_shape.as_shape(shape).as_list())
    )
    if input_tensor is None:
      make: Any = array_ops.sparse_placeholder if sparse else array_ops.placeholder
      input_tensor = make(self.dtype, self._batch_input_shape, self.name)
    self.sparse, self.batch_size = sparse, batch_size
    self.built = self.supports_masking = True
    input_tensor._keras_history = node.KerasHistory(self, 0, 0)
    input_tensor._keras_mask = None
    node.Node(self, [], [], [], [input_tensor], [input_tensor])

  # Unlike those of other layers, these are lists even though there is one tensor.
  input_shape = output_shape = property(lambda self: self._inbound_nodes[0].output_shapes)

  def get_config(self) -> dict[str, Any]:
    return {
      "batch_input_shape": self._batch_input_shape,
      "dtype": self.dtype,
      "sparse": self.sparse,
      "name": self.name,
    }


@tf_export("keras.layers.Input", "keras.Input")
def Input(
  shape: Any = None,
  batch_size: int | None = None,
  name: str | None = None,
  dtype: Any = None,
  sparse: bool = False,
  tensor: Any = None,
  **kwargs: Any,
) -> Any:
  """Returns the tensor of a new InputLayer. The keyword `batch_shape` includes the batch axis."""
  if (batch_shape := kwargs.pop("batch_shape", None)) is not None:
    kwargs["batch_input_shape"] = batch_shape
  if shape is None and tensor is None and kwargs.get("batch_input_shape") is None:
    raise ValueError(
      "Please provide to Input either a `shape` or a `tensor` argument. Note that `shape` does not "
      "include the batch dimension."
    )
  return InputLayer(shape, batch_size, dtype, tensor, sparse, name, **kwargs).output


@tf_export("keras.utils.get_source_inputs")
def get_source_inputs(tensor: Any, layer: Any = None, node_index: int | None = None) -> Any:
  """Returns the Inputs that `tensor` is computed from; `tensor` itself if no layer made it."""
  if not hasattr(tensor, "_keras_history"):
    return tensor
  if layer is None or node_index is None:
    layer, node_index, _ = tensor._keras_history
  sources, seen, pending = [], set(), [layer._inbound_nodes[node_index]]
  while pending:
    call = pending.pop()
    if call not in seen:
      seen.add(call)
      earlier = [source._inbound_nodes[index] for source, index, _, _ in call.iterate_inbound()]
      sources += [] if earlier else nest.flatten(call.input_tensors)
      pending += reversed(earlier)
  return sources
