"""Softmax, and the cross-entropies built on it."""

from collections.abc import Callable

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, gen_nn_ops, math_ops
from tensorflow.python.util.deprecation import deprecated_argument_lookup
from tensorflow.python.util.tf_export import tf_export


def _is_last(x: Tensor, axis: TensorLike) -> bool:
  """Whether `axis` is known to be the last of `x`. Fails if it is known to be out of range."""
  if axis is None:
    return True
  if tensor_util.is_tensor(axis):
    return False
  rank = x.shape.rank
  if rank is not None and axis != -1 and not -rank <= axis < rank:
    raise ValueError(f"Dimension ({axis}) must be in the range [{-rank}, {rank})")
  return axis == -1 or axis + 1 == rank


def _move_to_end(x: Tensor, axis: TensorLike) -> tuple[Tensor, Tensor]:
  """Returns `x` with `axis` moved to the end, and the permutation that does so."""
  if x.shape.rank is None or tensor_util.is_tensor(axis):
    rank = array_ops.rank(x)
    axis = math_ops.cast(axis, dtypes.int32)
    axis += rank * math_ops.cast(axis < 0, dtypes.int32)
    order = array_ops.concat([math_ops.range(axis), math_ops.range(axis + 1, rank), [axis]], 0)
  else:
    axes = list(range(x.shape.rank))
    axes.append(axes.pop(axis))
    order = ops.convert_to_tensor(axes)
  return array_ops.transpose(x, order), order


def along_axis(
  function: Callable[..., Tensor], x: TensorLike, axis: TensorLike, name: str | None
) -> Tensor:
  """Applies along `axis` a function that works along the last axis and keeps the shape."""
  x = ops.convert_to_tensor(x)
  if _is_last(x, axis):
    return function(x, name=name)
  moved, order = _move_to_end(x, axis)
  result = array_ops.transpose(function(moved), array_ops.invert_permutation(order), name=name)
  result.set_shape(x.shape)
  return result


@tf_export("nn.softmax", "math.softmax")
def softmax(
  logits: TensorLike, axis: TensorLike = None, name: str | None = None, dim: TensorLike = None
) -> Tensor:
  """Returns `exp(logits)`, scaled to sum to one along `axis`, which is the last by default."""
  axis = deprecated_argument_lookup("axis", axis, "dim", dim)
  return along_axis(gen_nn_ops.softmax, logits, axis, name)


@tf_export("nn.log_softmax", "math.log_softmax")
def log_softmax(
  logits: TensorLike, axis: TensorLike = None, name: str | None = None, dim: TensorLike = None
) -> Tensor:
  """Returns `log(softmax(logits, axis))`, without underflow."""
  axis = deprecated_argument_lookup("axis", axis, "dim", dim)
  return along_axis(gen_nn_ops.log_softmax, logits, axis, name)


def _ensure_xent_args(name: str, sentinel: object, labels: TensorLike, logits: TensorLike) -> None:
  if sentinel is not None:
    raise ValueError(f"Only call `{name}` with named arguments (labels=..., logits=..., ...)")
  if labels is None or logits is None:
    raise ValueError("Both labels and logits must be provided.")


def _as_matrix(x: Tensor) -> Tensor:
  if x.shape.rank == 2:
    return x
  return array_ops.reshape(x, [-1, x.shape[-1].value or array_ops.shape(x)[-1]])


@tf_export("nn.softmax_cross_entropy_with_logits_v2")
def softmax_cross_entropy_with_logits_v2(
  labels: TensorLike,
  logits: TensorLike,
  axis: TensorLike = None,
  name: str | None = None,
  dim: TensorLike = None,
) -> Tensor:
  """Returns `-sum(labels * log_softmax(logits))` along `axis`, which is the last by default.

  `labels` holds a probability distribution along that axis. Gradients reach both arguments.
  """
  axis = deprecated_argument_lookup("axis", axis, "dim", dim)
  with ops.name_scope(name, "softmax_cross_entropy_with_logits", [logits, labels]) as scope:
    logits = ops.convert_to_tensor(logits, name="logits")
    labels = math_ops.cast(ops.convert_to_tensor(labels, name="labels"), logits.dtype.base_dtype)
    if not _is_last(logits, axis):
      logits, labels = _move_to_end(logits, axis)[0], _move_to_end(labels, axis)[0]
    logits.shape.with_rank_at_least(1)
    loss, _ = gen_nn_ops.softmax_cross_entropy_with_logits(
      _as_matrix(logits), _as_matrix(labels), name=scope
    )
    if logits.shape.rank != 2:
      loss = array_ops.reshape(loss, array_ops.shape(logits)[:-1])
    loss.set_shape(logits.shape[:-1])
    return loss


@tf_export("nn.softmax_cross_entropy_with_logits")
def softmax_cross_entropy_with_logits(
  _sentinel: None = None,
  labels: TensorLike = None,
  logits: TensorLike = None,
  dim: TensorLike = -1,
  name: str | None = None,
  axis: TensorLike = None,
) -> Tensor:
  """Like `softmax_cross_entropy_with_logits_v2`, but no gradient reaches `labels`."""
  _ensure_xent_args("softmax_cross_entropy_with_logits", _sentinel, labels, logits)
  with ops.name_scope(name, "softmax_cross_entropy_with_logits_sg", [logits, labels]) as scope:
    labels = array_ops.stop_gradient(labels, name="labels_stop_gradient")
  return softmax_cross_entropy_with_logits_v2(labels, logits, dim if axis is None else axis, scope)


@tf_export("nn.sparse_softmax_cross_entropy_with_logits")
def sparse_softmax_cross_entropy_with_logits(
  _sentinel: None = None,
  labels: TensorLike = None,
  logits: TensorLike = None,
  name: str | None = None,
) -> Tensor:
  """Returns `-log_softmax(logits)[..., label]` for each of `labels`.

  Args:
    _sentinel: Guards against positional arguments.
    labels: Class numbers, of the shape of `logits` without its last axis.
    logits: Unscaled log-probabilities, with the classes along the last axis.
    name: The scope's name.
  """
  _ensure_xent_args("sparse_softmax_cross_entropy_with_logits", _sentinel, labels, logits)
  with ops.name_scope(name, "SparseSoftmaxCrossEntropyWithLogits", [labels, logits]):
    labels, logits = ops.convert_to_tensor(labels), ops.convert_to_tensor(logits)
    if logits.shape.rank == 0:
      raise ValueError("Logits cannot be scalars - received shape ().")
    expected = logits.shape[:-1]
    if not labels.shape.is_compatible_with(expected):
      raise ValueError(
        f"{'Shape' if labels.shape.rank == expected.rank else 'Rank'} mismatch: the shape of "
        f"labels, {labels.shape}, should be that of logits, {logits.shape}, without its last axis"
      )
    if logits.shape.rank == 2:
      return gen_nn_ops.sparse_softmax_cross_entropy_with_logits(logits, labels)[0]
    with ops.control_dependencies(_check_label_shape(labels, logits)):
      flat_labels = array_ops.reshape(labels, [-1])
    loss, _ = gen_nn_ops.sparse_softmax_cross_entropy_with_logits(_as_matrix(logits), flat_labels)
    loss = array_ops.reshape(loss, array_ops.shape(labels))
    loss.set_shape(labels.shape)
    return loss


def _check_label_shape(labels: Tensor, logits: Tensor) -> list[ops.Operation]:
  """Flattening would hide labels that are, say, time-major when the logits are batch-major."""
  if labels.shape.is_fully_defined() and logits.shape[:-1].is_fully_defined():
    return []
  from tensorflow.python.ops import check_ops

  message = "labels must have the shape of logits without its last axis"
  sizes = array_ops.shape(labels), array_ops.shape(logits)[:-1]
  return [check_ops.assert_equal(*sizes, message=message)]
