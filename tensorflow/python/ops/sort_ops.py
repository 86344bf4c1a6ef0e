"""Sorting, and picking the largest."""

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, gen_nn_ops, math_ops, nn_softmax
from tensorflow.python.util.tf_export import tf_export


@tf_export("nn.top_k", "math.top_k")
def top_k(
  input: TensorLike, k: TensorLike = 1, sorted: bool = True, name: str | None = None
) -> tuple[Tensor, Tensor]:
  """Returns the `k` largest `values` along the last axis, largest first, and their `indices`.

  Of equal elements, the earlier comes first. NaN counts as the largest.
  """
  return gen_nn_ops.top_kv2(input, k, sorted, name=name)


@tf_export("nn.in_top_k", "math.in_top_k")
def in_top_k(
  predictions: TensorLike, targets: TensorLike, k: TensorLike, name: str | None = None
) -> Tensor:
  """Returns, for each row, whether fewer than `k` classes score more than its target does."""
  with ops.name_scope(name, "in_top_k", [predictions, targets]):
    return gen_nn_ops.in_top_kv2(predictions, targets, k, name=name)


def _sort(values: TensorLike, axis: TensorLike, direction: str, output: int) -> Tensor:
  """Returns that output of a `top_k` that takes everything."""
  if direction not in ("ASCENDING", "DESCENDING"):
    raise ValueError(f"direction should be one of ASCENDING, DESCENDING, not {direction!r}")

  def flip(x: Tensor) -> Tensor:
    """Reverses the order of all values, without overflow, and undoes itself."""
    if direction == "DESCENDING":
      return x
    if not x.dtype.is_integer:
      return -x
    wide = x if x.dtype.size >= 4 else math_ops.cast(x, dtypes.int32)
    return math_ops.cast((x.dtype.max if x.dtype.is_unsigned else -1) - wide, x.dtype.base_dtype)

  def sort_last(x: Tensor, name: str | None = None) -> Tensor:
    ordered, indices = top_k(flip(x), x.shape[-1].value or array_ops.shape(x)[-1], name=name)
    return (flip(ordered), indices)[output]

  return nn_softmax.along_axis(sort_last, values, axis, None)


@tf_export("sort")
def sort(
  values: TensorLike, axis: TensorLike = -1, direction: str = "ASCENDING", name: str | None = None
) -> Tensor:
  """Sorts along `axis`, in the direction "ASCENDING" or "DESCENDING"."""
  with ops.name_scope(name, "sort", [values]):
    return _sort(values, axis, direction, 0)


@tf_export("argsort")
def argsort(
  values: TensorLike,
  axis: TensorLike = -1,
  direction: str = "ASCENDING",
  stable: bool = False,
  name: str | None = None,
) -> Tensor:
  """Returns the int32 indices that sort along `axis`. The order is stable, asked for or not."""
  with ops.name_scope(name, "argsort", [values]):
    return _sort(values, axis, direction, 1)


def nth_element(
  input: TensorLike, n: TensorLike, reverse: bool = False, name: str | None = None
) -> Tensor:
  """Returns element `n` along the last axis in rising order or, with `reverse`, falling order."""
  return gen_nn_ops.nth_element(input, n, reverse, name=name)


@ops.RegisterGradient("NthElement")
def _nth_element_grad(op: ops.Operation, grad: Tensor) -> tuple[Tensor, None]:
  """Elements that tie share the gradient."""
  chosen = math_ops.equal(op.inputs[0], array_ops.expand_dims(op.outputs[0], -1))
  chosen = math_ops.cast(chosen, grad.dtype)
  return chosen * array_ops.expand_dims(grad / math_ops.reduce_sum(chosen, -1), -1), None
