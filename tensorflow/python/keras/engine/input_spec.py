"""What a layer demands of its inputs."""

from typing import Any

from tensorflow.python.framework import dtypes, tensor_shape
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.layers.InputSpec", "layers.InputSpec")
class InputSpec:
  """The type, rank and sizes that one input must have. None allows anything.

  `axes` maps axes to sizes.
  """

  def __init__(
    self,
    dtype: Any = None,
    shape: Any = None,
    ndim: int | None = None,
    max_ndim: int | None = None,
    min_ndim: int | None = None,
    axes: dict[int, Any] | None = None,
  ) -> None:
    self.dtype, self.shape = dtype, shape
    self.ndim = ndim if shape is None else len(shape)
    self.max_ndim, self.min_ndim = max_ndim, min_ndim
    self.axes = axes or {}

  def __repr__(self) -> str:
    given = [f"{key}={value}" for key, value in vars(self).items() if value not in (None, {})]
    return f"InputSpec({', '.join(given)})"

  def _objection(self, x: Any) -> str | None:
    """Returns what is wrong with the tensor `x`, if anything."""
    if self.dtype is not None and x.dtype.base_dtype != dtypes.as_dtype(self.dtype):
      return f"expected dtype={self.dtype}, found dtype={x.dtype.name}"
    rank = x.shape.rank
    if rank is None:
      needs_rank = (self.ndim, self.min_ndim, self.max_ndim) != (None, None, None)
      return "its rank is undefined, but the layer requires a defined rank." if needs_rank else None
    sizes = x.shape.as_list()
    found = f"found ndim={rank}. Full shape received: {sizes}"
    if self.ndim is not None and rank != self.ndim:
      return f"expected ndim={self.ndim}, {found}"
    if self.max_ndim is not None and rank > self.max_ndim:
      return f"expected max_ndim={self.max_ndim}, {found}"
    if self.min_ndim is not None and rank < self.min_ndim:
      return f"expected min_ndim={self.min_ndim}, {found}"
    for axis, size in self.axes.items():
      if not tensor_shape.Dimension(sizes[int(axis)]).is_compatible_with(size):
        return (
          f"expected axis {axis} of input shape to have value {size} but received input with "
          f"shape {sizes}"
        )
    if self.shape is not None and not x.shape.is_compatible_with(self.shape):
      return f"expected shape={self.shape}, found shape={sizes}"
    return None


def assert_input_compatibility(input_spec: Any, inputs: Any, layer_name: str) -> None:
  """Raises ValueError unless each of `inputs` meets its InputSpec."""
  if not input_spec:
    return
  specs, tensors = nest.flatten(input_spec), nest.flatten(inputs)
  if len(specs) != len(tensors):
    raise ValueError(
      f"Layer {layer_name} expects {len(specs)} inputs, but it received {len(tensors)} input "
      f"tensors. Inputs received: {tensors}"
    )
  for index, (spec, x) in enumerate(zip(specs, tensors)):
    if spec is not None and (objection := spec._objection(x)):
      raise ValueError(
        f"Input {index} of layer {layer_name} is incompatible with the layer: {objection}"
      )
