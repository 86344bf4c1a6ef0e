"""Projective transforms of images, and the matching of boxes.

A transform is the first eight elements of a 3 x 3 matrix whose ninth is 1. The matrix maps a point
`(x, y, 1)` of the output to the point of the input that it shows.
"""

import functools

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.ops import array_ops, control_flow_ops, gen_image_ops, linalg_ops, math_ops


def _as_batch(value: TensorLike, item_rank: int, name: str) -> Tensor:
  """Returns floats with a batch axis, which is added to a single item."""
  tensor = ops.convert_to_tensor(value, dtypes.float32, name=name)
  if tensor.shape.ndims not in (item_rank, item_rank + 1):
    raise TypeError(f"{name} should have rank {item_rank} or {item_rank + 1}, not {tensor.shape}")
  return tensor[None] if tensor.shape.ndims == item_rank else tensor


def _as_image_batch(images: Tensor) -> Tensor:
  if images.shape.ndims not in (2, 3, 4):
    raise TypeError(f"Images should have a known rank between 2 and 4, not {images.shape}")
  if images.shape.ndims == 2:
    return images[None, :, :, None]
  return images[None] if images.shape.ndims == 3 else images


def flat_transforms_to_matrices(transforms: TensorLike) -> Tensor:
  """Returns transforms of shape `[8]` or `[n, 8]` as matrices of shape `[n, 3, 3]`."""
  with ops.name_scope("flat_transforms_to_matrices"):
    rows = _as_batch(transforms, 1, "transforms")
    padded = array_ops.concat([rows, array_ops.ones_like(rows[:, :1])], 1)
    return array_ops.reshape(padded, [-1, 3, 3])


def matrices_to_flat_transforms(transform_matrices: TensorLike) -> Tensor:
  """Returns matrices of shape `[3, 3]` or `[n, 3, 3]` as transforms of shape `[n, 8]`."""
  with ops.name_scope("matrices_to_flat_transforms"):
    rows = array_ops.reshape(_as_batch(transform_matrices, 2, "transform_matrices"), [-1, 9])
    return rows[:, :8] / rows[:, 8:]


def compose_transforms(*transforms: TensorLike) -> Tensor:
  """Returns the transforms that do what the given ones do in turn, first to last."""
  if not transforms:
    raise ValueError("transforms cannot be empty")
  with ops.name_scope("compose_transforms"):
    matrices = map(flat_transforms_to_matrices, transforms)
    return matrices_to_flat_transforms(functools.reduce(math_ops.matmul, matrices))


def angles_to_projective_transforms(
  angles: TensorLike, image_height: TensorLike, image_width: TensorLike, name: str | None = None
) -> Tensor:
  """Returns transforms that turn an image anticlockwise about its centre, by angles in radians."""
  with ops.name_scope(name, "angles_to_projective_transforms"):
    angles = _as_batch(angles, 0, "angles")
    cos, sin, zero = math_ops.cos(angles), math_ops.sin(angles), array_ops.zeros_like(angles)
    right, bottom = image_width - 1, image_height - 1
    x_shift = (right - (cos * right - sin * bottom)) / 2
    y_shift = (bottom - (sin * right + cos * bottom)) / 2
    return array_ops.stack([cos, -sin, x_shift, sin, cos, y_shift, zero, zero], 1)


def translations_to_projective_transforms(
  translations: TensorLike, name: str | None = None
) -> Tensor:
  """Returns transforms that move an image by `[dx, dy]`, or by each of a batch of those."""
  with ops.name_scope(name, "translations_to_projective_transforms"):
    dx, dy = array_ops.unstack(_as_batch(translations, 1, "translations"), 2, 1)
    zero, one = array_ops.zeros_like(dx), array_ops.ones_like(dx)
    return array_ops.stack([one, zero, -dx, zero, one, -dy, zero, zero], 1)


def transform(
  images: TensorLike,
  transforms: TensorLike,
  interpolation: str = "NEAREST",
  output_shape: TensorLike = None,
  name: str | None = None,
) -> Tensor:
  """Resamples images. What lies outside them is zero.

  Args:
    images: Of shape `[height, width]`, optionally with channels, and then optionally in a batch.
    transforms: One for all images, or one for each. They get no gradient.
    interpolation: "NEAREST" or "BILINEAR".
    output_shape: The new height and width; by default, the old.
    name: The scope's name.
  """
  with ops.name_scope(name, "transform"):
    given = ops.convert_to_tensor(images, name="images")
    batch = _as_image_batch(given)
    output = gen_image_ops.image_projective_transform_v2(
      batch,
      _as_batch(transforms, 1, "transforms"),
      array_ops.shape(batch)[1:3] if output_shape is None else output_shape,
      interpolation.upper(),
    )
    if given.shape.ndims == 2:
      return output[0, :, :, 0]
    return output[0] if given.shape.ndims == 3 else output


def rotate(
  images: TensorLike, angles: TensorLike, interpolation: str = "NEAREST", name: str | None = None
) -> Tensor:
  """Turns images anticlockwise about their centres, by one angle in radians or one for each."""
  with ops.name_scope(name, "rotate"):
    images = ops.convert_to_tensor(images, name="images")
    sizes = math_ops.cast(array_ops.shape(_as_image_batch(images)), dtypes.float32)
    transforms = angles_to_projective_transforms(angles, sizes[1], sizes[2])
    return transform(images, transforms, interpolation)


def translate(
  images: TensorLike,
  translations: TensorLike,
  interpolation: str = "NEAREST",
  name: str | None = None,
) -> Tensor:
  """Moves images right and down, by one `[dx, dy]` or one for each."""
  with ops.name_scope(name, "translate"):
    return transform(images, translations_to_projective_transforms(translations), interpolation)


@ops.RegisterGradient("ImageProjectiveTransformV2")
def _transform_grad(op: Operation, grad: Tensor) -> tuple[Tensor, None, None]:
  """The inverse transform, as in TensorFlow. It is exact only where pixels map one to one."""
  images, transforms, _ = op.inputs
  inverse = linalg_ops.matrix_inverse(flat_transforms_to_matrices(transforms))
  images_grad = gen_image_ops.image_projective_transform_v2(
    grad,
    matrices_to_flat_transforms(inverse),
    array_ops.shape(images)[1:3],
    op.get_attr("interpolation"),
  )
  return images_grad, None, None


def bipartite_match(
  distance_mat: TensorLike,
  num_valid_rows: TensorLike,
  top_k: int = -1,
  name: str = "bipartite_match",
) -> tuple[Tensor, Tensor]:
  """Pairs rows with columns greedily, nearest first. Returns each row's and each column's partner.

  Only the first `num_valid_rows` take part, and at most `top_k` pairs are made, unless these are
  -1. Whatever is left over has the partner -1.
  """
  with ops.name_scope(name, values=[distance_mat, num_valid_rows]):
    distances = ops.convert_to_tensor(distance_mat, dtypes.float32)
    distances.shape.assert_has_rank(2)
    height, width = array_ops.unstack(array_ops.shape(distances))
    valid = array_ops.reshape(math_ops.to_int32(num_valid_rows), [])
    valid = array_ops.where(valid < 0, height, math_ops.minimum(valid, height))
    pairs = math_ops.minimum(valid, top_k if top_k > 0 else width)
    rows, columns = math_ops.range(height), math_ops.range(width)
    distances = math_ops.minimum(distances, dtypes.float32.max)  # Infinity marks what is taken.

    def match(done: Tensor, of_row: Tensor, of_column: Tensor) -> tuple[Tensor, ...]:
      free = ((of_row < 0) & (rows < valid))[:, None] & (of_column < 0)
      open_distances = array_ops.reshape(array_ops.where_v2(free, distances, float("inf")), [-1])
      nearest = math_ops.argmin(open_distances, output_type=dtypes.int32)
      row, column = nearest // width, nearest % width
      of_row = array_ops.where_v2(math_ops.equal(rows, row), column, of_row)
      return done + 1, of_row, array_ops.where_v2(math_ops.equal(columns, column), row, of_column)

    pairs = math_ops.minimum(pairs, width)
    start = 0, -array_ops.ones_like(rows), -array_ops.ones_like(columns)
    return control_flow_ops.while_loop(
      lambda done, *_: done < pairs, match, start, back_prop=False
    )[1:]
