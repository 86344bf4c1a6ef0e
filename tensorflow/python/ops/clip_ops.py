"""Functions that limit values or norms, as is done to gradients. IndexedSlices stay sparse."""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import gen_array_ops, gen_nn_ops, math_ops
from tensorflow.python.util.tf_export import tf_export


def _values_of(t: TensorLike, name: str = "t") -> Tensor:
  return ops.convert_to_tensor(t.values if isinstance(t, ops.IndexedSlices) else t, name=name)


def _with_values(t: TensorLike, values: Tensor) -> Any:
  if isinstance(t, ops.IndexedSlices):
    return ops.IndexedSlices(values, t.indices, t.dense_shape)
  return values


def _check_sequence(t_list: Any) -> None:
  if not isinstance(t_list, Sequence) or isinstance(t_list, str):
    raise TypeError(f"t_list should be a sequence, not {t_list!r}")


@tf_export("clip_by_value")
def clip_by_value(
  t: TensorLike, clip_value_min: TensorLike, clip_value_max: TensorLike, name: str | None = None
) -> Any:
  """Limits each element to a range. The limits must broadcast to the shape of `t`."""
  with ops.name_scope(name, "clip_by_value", [t, clip_value_min, clip_value_max]) as name:
    values = _values_of(t)
    clipped = math_ops.maximum(math_ops.minimum(values, clip_value_max), clip_value_min, name)
    values.shape.assert_is_compatible_with(clipped.shape)
    return _with_values(t, clipped)


@tf_export("clip_by_norm")
def clip_by_norm(
  t: TensorLike, clip_norm: TensorLike, axes: TensorLike = None, name: str | None = None
) -> Any:
  """Scales `t` down, where need be, so that its L2 norm over `axes` is at most `clip_norm`."""
  with ops.name_scope(name, "clip_by_norm", [t, clip_norm]) as name:
    values = _values_of(t)
    squares = math_ops.reduce_sum(math_ops.square(values), axes, keepdims=True)
    # The square root's gradient is infinite at zero.
    is_zero = math_ops.equal(squares, 0)
    root = math_ops.sqrt(math_ops.select(is_zero, gen_array_ops.ones_like(squares), squares))
    norm = math_ops.select(is_zero, squares, root)
    scale = clip_norm / math_ops.maximum(norm, clip_norm)
    clipped = math_ops.multiply(values, scale, name)
    values.shape.assert_is_compatible_with(clipped.shape)
    return _with_values(t, clipped)


@tf_export("clip_by_average_norm")
def clip_by_average_norm(t: TensorLike, clip_norm: TensorLike, name: str | None = None) -> Tensor:
  """Scales `t` down, if need be, so that its L2 norm over its size is at most `clip_norm`."""
  with ops.name_scope(name, "clip_by_average_norm", [t, clip_norm]) as name:
    t = ops.convert_to_tensor(t, name="t")
    return clip_by_norm(t, math_ops.cast(gen_array_ops.size(t), t.dtype) * clip_norm, name=name)


@tf_export("linalg.global_norm", "global_norm")
def global_norm(t_list: Sequence[TensorLike], name: str | None = None) -> Tensor:
  """Returns the L2 norm of all the tensors' elements together. Any None is skipped."""
  _check_sequence(t_list)
  with ops.name_scope(name, "global_norm", t_list):
    halves = []
    for index, t in enumerate(t_list):
      if t is not None:
        values = _values_of(t, f"t_{index}")
        with ops.colocate_with(values):  # Only a scalar should cross between devices.
          halves.append(gen_nn_ops.l2_loss(values))
    total = math_ops.add_n(halves) if halves else ops.convert_to_tensor(0, dtypes.float32)
    return math_ops.sqrt(total * 2, name="global_norm")


@tf_export("clip_by_global_norm")
def clip_by_global_norm(
  t_list: Sequence[TensorLike],
  clip_norm: TensorLike,
  use_norm: TensorLike = None,
  name: str | None = None,
) -> tuple[list[Any], Tensor]:
  """Scales tensors down by one factor, if need be, so that `global_norm` is at most `clip_norm`.

  Args:
    t_list: Tensors, IndexedSlices or Nones.
    clip_norm: The largest norm allowed.
    use_norm: Their global norm, if that has been computed already.
    name: The name scope.

  Returns:
    The scaled list, and the norm before scaling. If that is not finite, the list holds only NaN.
  """
  _check_sequence(t_list)
  if use_norm is None:
    use_norm = global_norm(t_list, name)
  with ops.name_scope(name, "clip_by_global_norm", [*t_list, clip_norm]):
    norm = ops.convert_to_tensor(use_norm, name="use_norm")
    poison = norm - norm  # 0, or NaN if the norm is not finite.
    scale = clip_norm / math_ops.maximum(norm, clip_norm) + poison
    clipped: list[Any] = [None] * len(t_list)
    for index, t in enumerate(t_list):
      if t is not None:
        values = _values_of(t, f"t_{index}")
        with ops.colocate_with(values):
          clipped[index] = _with_values(t, values * scale)
    return clipped, use_norm
