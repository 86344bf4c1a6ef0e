"""Moving, repeating and padding the elements of tensors."""

from typing import Any

from tensorflow.python.framework import ops, sparse_tensor
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.keras.backend import tensors as backend_tensors
from tensorflow.python.keras.utils import conv_utils
from tensorflow.python.ops import array_ops, image_resizes, math_ops, sparse_layouts
from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.backend.concatenate")
def concatenate(tensors: Any, axis: Any = -1) -> Any:
  """Joins tensors along `axis`. The result is sparse if they all are."""
  if all(isinstance(x, sparse_tensor.SparseTensor) for x in tensors):
    return sparse_layouts.sparse_concat(axis, list(tensors))
  return array_ops.concat([backend_tensors.to_dense(x) for x in tensors], axis)


@tf_export("keras.backend.stack")
def stack(x: TensorLike, axis: Any = 0) -> Tensor:
  """Joins a list of tensors along a new axis."""
  return array_ops.stack(x, axis)


@tf_export("keras.backend.reshape")
def reshape(x: TensorLike, shape: Any) -> Tensor:
  """Gives the elements another shape."""
  return array_ops.reshape(x, shape)


@tf_export("keras.backend.flatten")
def flatten(x: TensorLike) -> Tensor:
  """Returns the elements as a vector."""
  return array_ops.reshape(x, [-1])


@tf_export("keras.backend.batch_flatten")
def batch_flatten(x: TensorLike) -> Tensor:
  """Makes each item of a batch a vector."""
  x = ops.convert_to_tensor(x)
  width = x.shape[1:].num_elements()
  return array_ops.reshape(x, [-1, width or math_ops.reduce_prod(array_ops.shape(x)[1:])])


@tf_export("keras.backend.expand_dims")
def expand_dims(x: TensorLike, axis: Any = -1) -> Tensor:
  """Adds an axis of size one."""
  return array_ops.expand_dims(x, axis)


@tf_export("keras.backend.squeeze")
def squeeze(x: TensorLike, axis: Any) -> Tensor:
  """Removes an axis of size one."""
  return array_ops.squeeze(x, [axis])


@tf_export("keras.backend.transpose")
def transpose(x: TensorLike) -> Tensor:
  """Reverses the order of the axes."""
  return array_ops.transpose(x)


@tf_export("keras.backend.permute_dimensions")
def permute_dimensions(x: TensorLike, pattern: Any) -> Tensor:
  """Puts the axes in the order `pattern`."""
  return array_ops.transpose(x, pattern)


@tf_export("keras.backend.reverse")
def reverse(x: TensorLike, axes: Any) -> Tensor:
  """Reverses the elements along one axis or several."""
  return array_ops.reverse(x, [axes] if isinstance(axes, int) else axes)


@tf_export("keras.backend.gather")
def gather(reference: Any, indices: Any) -> Tensor:
  """Picks rows by number."""
  return array_ops.gather(reference, indices)


@tf_export("keras.backend.tile")
def tile(x: TensorLike, n: Any) -> Tensor:
  """Repeats the whole of `x`, `n[i]` times along axis `i`."""
  return array_ops.tile(x, [n] if isinstance(n, int) else n)


@tf_export("keras.backend.repeat")
def repeat(x: TensorLike, n: Any) -> Tensor:
  """Turns `[batch, features]` into `[batch, n, features]`."""
  x = ops.convert_to_tensor(x)
  x.shape.assert_has_rank(2)
  return array_ops.tile(array_ops.expand_dims(x, 1), [1, n, 1])


@tf_export("keras.backend.repeat_elements")
def repeat_elements(x: TensorLike, rep: Any, axis: Any) -> Tensor:
  """Repeats each element `rep` times along `axis`, like `np.repeat`."""
  x = ops.convert_to_tensor(x)
  sizes = x.shape.as_list()
  axis %= len(sizes)
  multiples = [rep if i == axis + 1 else 1 for i in range(len(sizes) + 1)]
  copies = array_ops.tile(array_ops.expand_dims(x, axis + 1), multiples)
  shape = [array_ops.shape(x)[i] if size is None else size for i, size in enumerate(sizes)]
  shape[axis] *= rep
  return array_ops.reshape(copies, shape)


def upsample(x: TensorLike, factors: Any, data_format: str | None) -> Tensor:
  """Repeats the elements along each spatial axis."""
  axes = conv_utils.spatial_axes(conv_utils.normalize_data_format(data_format), len(factors))
  for axis, factor in zip(axes, factors):
    x = repeat_elements(x, factor, axis)
  return x


@tf_export("keras.backend.resize_images")
def resize_images(
  x: TensorLike,
  height_factor: Any,
  width_factor: Any,
  data_format: str,
  interpolation: str = "nearest",
) -> Tensor:
  """Enlarges images by whole factors. `interpolation` is "nearest" or "bilinear"."""
  if interpolation not in ("nearest", "bilinear"):
    raise ValueError(f'interpolation should be "nearest" or "bilinear", not {interpolation!r}.')
  channels_first = conv_utils.normalize_data_format(data_format) == "channels_first"
  x = array_ops.transpose(x, [0, 2, 3, 1]) if channels_first else ops.convert_to_tensor(x)
  factors = {1: height_factor, 2: width_factor}
  size = [(x.shape[i].value or array_ops.shape(x)[i]) * factor for i, factor in factors.items()]
  if interpolation == "nearest":
    x = image_resizes.resize_nearest_neighbor(x, size)
  else:
    x = image_resizes.resize_bilinear(x, size)
  return array_ops.transpose(x, [0, 3, 1, 2]) if channels_first else x


@tf_export("keras.backend.resize_volumes")
def resize_volumes(
  x: TensorLike, depth_factor: Any, height_factor: Any, width_factor: Any, data_format: str
) -> Tensor:
  """Enlarges volumes by repeating their elements."""
  return upsample(x, (depth_factor, height_factor, width_factor), data_format)


def pad_spatial(x: TensorLike, padding: Any, data_format: str | None) -> Tensor:
  """Adds zeros: a (before, after) pair for each spatial axis."""
  data_format = conv_utils.normalize_data_format(data_format)
  return array_ops.pad(x, conv_utils.arrange(data_format, (0, 0), padding, (0, 0)))


@tf_export("keras.backend.temporal_padding")
def temporal_padding(x: TensorLike, padding: Any = (1, 1)) -> Tensor:
  """Adds steps of zeros before and after sequences."""
  return pad_spatial(x, [padding], "channels_last")


@tf_export("keras.backend.spatial_2d_padding")
def spatial_2d_padding(
  x: TensorLike, padding: Any = ((1, 1), (1, 1)), data_format: str | None = None
) -> Tensor:
  """Adds zeros around images."""
  return pad_spatial(x, padding, data_format)


@tf_export("keras.backend.spatial_3d_padding")
def spatial_3d_padding(
  x: TensorLike, padding: Any = ((1, 1), (1, 1), (1, 1)), data_format: str | None = None
) -> Tensor:
  """Adds zeros around volumes."""
  return pad_spatial(x, padding, data_format)
