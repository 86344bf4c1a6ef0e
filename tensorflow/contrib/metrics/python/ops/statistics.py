"""Running counts, correlations, agreement and concatenation."""

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, control_flow_ops, math_ops, state_ops, variable_scope
from tensorflow.python.ops.streaming import state
from tensorflow.python.ops.streaming.state import Keys, Metric


def count(
  values: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The number of `values`, or the sum of their weights."""
  with variable_scope.variable_scope(name, "count", [values, weights]):
    weights = state.weights_for(array_ops.ones_like(values, dtypes.float32), weights)
    return state.publish(
      state.running_sum(math_ops.reduce_sum(weights), "count"),
      metrics_collections,
      updates_collections,
    )


def streaming_covariance(
  predictions: TensorLike,
  labels: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The unbiased covariance, with weights as frequencies. It is NaN up to a count of 1."""

  def unbiased(comoment: Tensor, n: Tensor) -> Tensor:
    return array_ops.where(n > 1, comoment / (n - 1), float("nan"))

  with variable_scope.variable_scope(name, "covariance", [predictions, labels, weights]):
    x, y, weights = state.aligned(
      math_ops.to_float(predictions), math_ops.to_float(labels), weights
    )
    weights = state.weights_for(x, weights)
    names = "count", "mean_prediction", "mean_label", "comoment"
    variables = n, mean_x, mean_y, comoment = [
      state.metric_variable([], dtypes.float32, name=key) for key in names
    ]
    # Merging centred moments avoids the cancellation that sums of products would suffer.
    batch_n = math_ops.reduce_sum(weights)
    batch_x, batch_y = (state.ratio(math_ops.reduce_sum(v * weights), batch_n) for v in (x, y))
    batch_comoment = math_ops.reduce_sum((x - batch_x) * (y - batch_y) * weights)
    part, gap_x, gap_y = state.ratio(batch_n, n + batch_n), batch_x - mean_x, batch_y - mean_y
    gains = [batch_n, gap_x * part, gap_y * part, batch_comoment + gap_x * gap_y * n * part]
    with ops.control_dependencies(gains):
      updates = [state_ops.assign_add(*pair) for pair in zip(variables, gains)]
    with ops.control_dependencies(updates):
      update = unbiased(updates[3], updates[0])
    return state.publish((unbiased(comoment, n), update), metrics_collections, updates_collections)


def streaming_pearson_correlation(
  predictions: TensorLike,
  labels: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """Pearson's correlation coefficient."""
  with variable_scope.variable_scope(name, "pearson_r", [predictions, labels, weights]):
    metric = state.derive(
      lambda both, x, y: both / (math_ops.sqrt(x) * math_ops.sqrt(y)),
      streaming_covariance(predictions, labels, weights, name="covariance"),
      streaming_covariance(predictions, predictions, weights, name="variance_predictions"),
      streaming_covariance(labels, labels, weights, name="variance_labels"),
    )
    return state.publish(metric, metrics_collections, updates_collections)


def cohen_kappa(
  labels: TensorLike,
  predictions_idx: TensorLike,
  num_classes: int,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """How far the agreement of two vectors of classes exceeds chance: 1 at best, 0 for none."""
  if num_classes < 2:
    raise ValueError(f"`num_classes` must be >= 2. Found: {num_classes}")

  def kappa(agreed: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    total = math_ops.reduce_sum(rows)
    chance = state.ratio(math_ops.reduce_sum(rows * columns), total)
    return math_ops.div_no_nan(math_ops.reduce_sum(agreed) - chance, total - chance)

  with variable_scope.variable_scope(name, "cohen_kappa", [labels, predictions_idx, weights]):
    predictions, labels, weights = state.aligned(
      math_ops.to_int64(predictions_idx), math_ops.to_int64(labels), weights
    )
    agree = math_ops.to_double(math_ops.equal(labels, predictions))
    weights = state.weights_for(agree, weights)
    parts = {
      "po": (labels, weights * agree),
      "pe_row": (labels, weights),
      "pe_col": (predictions, weights),
    }
    sums = [
      state.running_sum(
        array_ops.scatter_nd(which[..., None], x, [num_classes]), key, [num_classes]
      )
      for key, (which, x) in parts.items()
    ]
    return state.publish(state.derive(kappa, *sums), metrics_collections, updates_collections)


def streaming_concat(
  values: TensorLike,
  axis: int = 0,
  max_size: int | None = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """All `values` joined along `axis`, up to `max_size`. The update yields the new length."""
  with variable_scope.variable_scope(name, "streaming_concat", [values]):
    values = ops.convert_to_tensor(values)
    rank = values.shape.rank
    if rank is None or not -rank <= axis < rank:
      raise ValueError(f"axis = {axis} is not an axis of `values`, whose shape is {values.shape}")
    axis %= rank
    batch = array_ops.transpose(values, [axis, *(i for i in range(rank) if i != axis)])
    if not (row := batch.shape[1:]).is_fully_defined():
      raise ValueError(f"`values` must have known sizes except on axis {axis}: {values.shape}")
    array = state.metric_variable([0, *row.as_list()], values.dtype.base_dtype, False, "array")
    size = state.metric_variable([], dtypes.int32, name="size")
    if max_size is not None:
      batch = batch[: max_size - size]
    end = size + array_ops.shape(batch)[0]

    def grow() -> Tensor:  # Doubling keeps the cost of a batch proportional to the batch.
      room = array_ops.zeros([end, *row.as_list()], batch.dtype)
      larger = state_ops.assign(array, array_ops.concat([array, room], 0), validate_shape=False)
      return array_ops.shape(larger)[0]

    capacity = array_ops.shape_internal(array, optimize=False)[0]
    with ops.control_dependencies([control_flow_ops.cond(end > capacity, grow, lambda: capacity)]):
      stored = state_ops.scatter_update(array, math_ops.range(size, end), batch)
    with ops.control_dependencies([stored]):
      update = state_ops.assign(size, end)
    value = array_ops.transpose(array[:size], [*range(1, axis + 1), 0, *range(axis + 1, rank)])
    value.set_shape([None if i == axis else n for i, n in enumerate(values.shape.as_list())])
    return state.publish((value, update), metrics_collections, updates_collections)
