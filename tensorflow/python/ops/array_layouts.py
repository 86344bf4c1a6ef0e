"""Reordering, repeating and padding a tensor's elements."""

from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_joins, array_shapes, gen_array_ops, gen_math_ops
from tensorflow.python.util.deprecation import deprecated_argument_lookup
from tensorflow.python.util.tf_export import tf_export

broadcast_to = tf_export("broadcast_to")(gen_array_ops.broadcast_to)
reverse = tf_export("reverse", "reverse_v2", "manip.reverse")(gen_array_ops.reverse_v2)
tile = tf_export("tile", "manip.tile")(gen_array_ops.tile)

diag = tf_export("linalg.tensor_diag", "diag")(gen_array_ops.diag)
diag_part = tf_export("linalg.tensor_diag_part", "diag_part")(gen_array_ops.diag_part)
matrix_diag = tf_export("linalg.diag", "matrix_diag")(gen_array_ops.matrix_diag)
matrix_diag_part = tf_export("linalg.diag_part", "matrix_diag_part")(gen_array_ops.matrix_diag_part)
matrix_set_diag = tf_export("linalg.set_diag", "matrix_set_diag")(gen_array_ops.matrix_set_diag)
matrix_band_part = tf_export("linalg.band_part", "matrix_band_part")(gen_array_ops.matrix_band_part)

batch_to_space_nd = tf_export("batch_to_space_nd", "manip.batch_to_space_nd")(
  gen_array_ops.batch_to_space_nd
)
space_to_batch_nd = tf_export("space_to_batch_nd", "manip.space_to_batch_nd")(
  gen_array_ops.space_to_batch_nd
)


@tf_export("transpose")
def transpose(
  a: TensorLike, perm: TensorLike = None, name: str | None = "transpose", conjugate: bool = False
) -> Tensor:
  """Makes axis `perm[i]` of `a` axis i of the result. By default, the axes are reversed."""
  with ops.name_scope(name, "transpose", [a]) as scope:
    a = ops.convert_to_tensor(a, name="a")
    if perm is None and a.shape.rank is not None:
      perm = np.arange(a.shape.rank, dtype=np.int32)[::-1]
    elif perm is None:
      perm = reverse(gen_math_ops._range(0, array_shapes.rank(a), 1), [0])
    if conjugate and a.dtype.is_complex:
      return gen_array_ops.conjugate_transpose(a, perm, name=scope)
    return gen_array_ops.transpose(a, perm, name=scope)


@tf_export("linalg.matrix_transpose", "linalg.transpose", "matrix_transpose")
def matrix_transpose(
  a: TensorLike, name: str | None = "matrix_transpose", conjugate: bool = False
) -> Tensor:
  """Swaps the last two axes."""
  with ops.name_scope(name, "matrix_transpose", [a]):
    a = ops.convert_to_tensor(a, name="a")
    rank = a.shape.rank
    if rank is None:
      axes = gen_math_ops._range(0, array_shapes.rank(a), 1)
      return transpose(a, array_joins.concat([axes[:-2], axes[:-3:-1]], 0), conjugate=conjugate)
    if rank < 2:
      raise ValueError(f"Argument 'a' should be a (batch) matrix, with rank >= 2. Found: {a.shape}")
    return transpose(a, [*range(rank - 2), rank - 1, rank - 2], conjugate=conjugate)


@tf_export("reverse_sequence")
def reverse_sequence(
  input: TensorLike,
  seq_lengths: TensorLike,
  seq_axis: int | None = None,
  batch_axis: int | None = None,
  name: str | None = None,
  seq_dim: int | None = None,
  batch_dim: int | None = None,
) -> Tensor:
  """For item i along `batch_axis`, reverses the first `seq_lengths[i]` steps along `seq_axis`."""
  seq = deprecated_argument_lookup("seq_axis", seq_axis, "seq_dim", seq_dim)
  batch = deprecated_argument_lookup("batch_axis", batch_axis, "batch_dim", batch_dim)
  return gen_array_ops.reverse_sequence(input, seq_lengths, seq, batch, name=name)


@tf_export("pad")
def pad(
  tensor: TensorLike,
  paddings: TensorLike,
  mode: str = "CONSTANT",
  name: str | None = None,
  constant_values: TensorLike = 0,
) -> Tensor:
  """Adds `paddings[i][0]` elements before axis i, and `paddings[i][1]` after it.

  They are `constant_values`, or a mirror image that repeats the edge (mode "SYMMETRIC") or does not
  ("REFLECT").

  >>> tf.pad([1, 2, 3], [[2, 0]], "REFLECT").eval().tolist()
  [3, 2, 1, 2, 3]
  """
  mode = mode.upper()
  if mode in ("REFLECT", "SYMMETRIC"):
    result = gen_array_ops.mirror_pad(tensor, paddings, mode, name=name)
  elif mode != "CONSTANT":
    raise ValueError(f"Unknown padding mode: {mode}")
  elif tensor_util.is_tensor(constant_values) or constant_values != 0:
    result = gen_array_ops.pad_v2(tensor, paddings, constant_values, name=name)
  else:
    result = gen_array_ops.pad(tensor, paddings, name=name)
  if result.shape.rank is not None and not result.shape.is_fully_defined():
    _infer_padded_sizes(result)
  return result


def _infer_padded_sizes(result: Tensor) -> None:
  """Paddings such as `[[0, n], [0, 0]]` decide some sizes, though they are not constant."""
  source, paddings = list(result.op.inputs)[:2]
  if paddings.op.type != "Pack" or paddings.op.get_attr("axis") != 0 or source.shape.rank is None:
    return
  pairs = map(tensor_util.constant_value, paddings.op.inputs)
  result.set_shape(
    [
      None if size is None or pair is None else size + int(sum(pair))
      for size, pair in zip(source.shape.as_list(), pairs)
    ]
  )


@tf_export("space_to_batch", "nn.space_to_batch")
def space_to_batch(
  input: TensorLike,
  paddings: TensorLike,
  block_size: int | None = None,
  name: str | None = None,
  block_shape: int | None = None,
) -> Tensor:
  """`space_to_batch_nd` for NHWC images and square blocks."""
  side = int(deprecated_argument_lookup("block_shape", block_shape, "block_size", block_size))
  result = space_to_batch_nd(input, [side, side], paddings, name=name)
  result.set_shape([None] * 4)
  return result


@tf_export("batch_to_space")
def batch_to_space(
  input: TensorLike,
  crops: TensorLike,
  block_size: int | None = None,
  name: str | None = None,
  block_shape: int | None = None,
) -> Tensor:
  """`batch_to_space_nd` for NHWC images and square blocks."""
  side = int(deprecated_argument_lookup("block_shape", block_shape, "block_size", block_size))
  result = batch_to_space_nd(input, [side, side], crops, name=name)
  result.set_shape([None] * 4)
  return result


@tf_export("required_space_to_batch_paddings")
def required_space_to_batch_paddings(
  input_shape: TensorLike,
  block_shape: TensorLike,
  base_paddings: TensorLike = None,
  name: str | None = None,
) -> tuple[Tensor, Tensor]:
  """Returns `(paddings, crops)`: `base_paddings` extended to whole blocks, and that extension."""
  with ops.name_scope(name, "required_space_to_batch_paddings", [input_shape, block_shape]):
    sizes = ops.convert_to_tensor(input_shape, dtypes.int32, name="input_shape")
    block = ops.convert_to_tensor(block_shape, dtypes.int32, name="block_shape")
    sizes.shape.with_rank(1).assert_is_compatible_with(block.shape)
    if base_paddings is not None:
      sizes = gen_math_ops.add(sizes, gen_math_ops._sum(base_paddings, 1))
    extra = gen_math_ops.floor_mod(gen_math_ops.neg(sizes), block)
    crops = array_joins.stack([gen_array_ops.zeros_like(extra), extra], 1, name="crops")
    return gen_math_ops.add(crops, 0 if base_paddings is None else base_paddings, "paddings"), crops


@tf_export("space_to_depth", "nn.space_to_depth")
def space_to_depth(
  input: TensorLike, block_size: int, name: str | None = None, data_format: str = "NHWC"
) -> Tensor:
  """Makes one pixel of each square block, with channels ordered by row, column and channel."""
  return gen_array_ops.space_to_depth(input, block_size, data_format, name=name)


@tf_export("depth_to_space", "nn.depth_to_space")
def depth_to_space(
  input: TensorLike, block_size: int, name: str | None = None, data_format: str = "NHWC"
) -> Tensor:
  """Undoes `space_to_depth`."""
  return gen_array_ops.depth_to_space(input, block_size, data_format, name=name)


@tf_export("image.extract_patches")
def extract_image_patches_v2(
  images: TensorLike, sizes: Any, strides: Any, rates: Any, padding: str, name: str | None = None
) -> Tensor:
  """Lays out the pixels under each position of a sliding window along the channel axis.

  `sizes`, `strides` and `rates` are each `[1, rows, columns, 1]`; `padding` is "SAME" or "VALID".
  """
  return gen_array_ops.extract_image_patches(images, sizes, strides, rates, padding, name=name)


@tf_export("image.extract_image_patches", "extract_image_patches")
def extract_image_patches(
  images: TensorLike,
  ksizes: Any = None,
  strides: Any = None,
  rates: Any = None,
  padding: Any = None,
  name: str | None = None,
  sizes: Any = None,
) -> Tensor:
  """`tf.image.extract_patches`, with `ksizes` as another spelling of `sizes`."""
  sizes = deprecated_argument_lookup("sizes", sizes, "ksizes", ksizes)
  return extract_image_patches_v2(images, sizes, strides, rates, padding, name)
