"""The metrics that count right and wrong classifications."""

from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.backend import config
from tensorflow.python.keras.metrics import base
from tensorflow.python.keras.utils import losses_utils
from tensorflow.python.ops import array_ops, math_ops, nn
from tensorflow.python.util.tf_export import tf_export

# Whether the label, and whether the prediction, is positive.
_CELLS = {
  "true_positives": (True, True),
  "true_negatives": (False, False),
  "false_positives": (False, True),
  "false_negatives": (True, False),
}


def _share(part: Any, rest: Any) -> Tensor:
  return math_ops.div_no_nan(part, part + rest)


class _Counts(base.Metric):
  """Keeps cells of the confusion matrix, for each threshold that a score may exceed."""

  top_k: int | None = None
  class_id: int | None = None

  def _count(self, thresholds: Any, **cells: str) -> None:
    """`cells` maps the names of variables to the cells that they count."""
    self._limits, self._cells = np.ravel(thresholds).tolist(), cells
    for name in cells:
      setattr(self, name, self.add_weight(name, [len(self._limits)]))

  def _count_given(self, thresholds: Any, **cells: str) -> None:
    self._configure(thresholds=thresholds)
    if thresholds is None:
      thresholds = 0.5 if self.top_k is None else -np.inf
    elif any(t is None or not 0 <= t <= 1 for t in np.ravel(thresholds)):
      raise ValueError(f"Threshold values must be in [0, 1]. Invalid values: {thresholds}")
    self._count(thresholds, **cells)

  def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
    labels, scores = losses_utils.match_ranks(y_true, math_ops.cast(y_pred, self.dtype))
    _, weights = base.weighted(scores, sample_weight, self.dtype)
    chosen = array_ops.ones_like(scores)
    if self.top_k is not None:
      _, best = nn.top_k(scores, self.top_k)
      chosen = math_ops.reduce_sum(
        array_ops.one_hot(best, array_ops.shape(scores)[-1], dtype=self.dtype), -2
      )
    parts = [math_ops.cast(labels, dtypes.bool), scores, weights, chosen]
    labels, scores, weights, chosen = (
      array_ops.reshape(x if self.class_id is None else x[..., self.class_id], [-1, 1])
      for x in parts
    )
    predictions = (scores > self._limits) & (chosen > 0)
    for name, cell in self._cells.items():
      label, prediction = _CELLS[cell]
      hits = (labels if label else ~labels) & (predictions if prediction else ~predictions)
      getattr(self, name).assign_add(
        math_ops.reduce_sum(math_ops.cast(hits, self.dtype) * weights, 0)
      )

  def _per_threshold(self, values: Any) -> Tensor:
    return values[0] if len(self._limits) == 1 else values


class _Cell(_Counts):
  _CELL: str

  def __init__(self, thresholds: Any = None, name: str | None = None, dtype: Any = None) -> None:
    super().__init__(name, dtype)
    self._count_given(thresholds, accumulator=self._CELL)

  def result(self) -> Tensor:
    return self._per_threshold(self.accumulator.read_value())


@tf_export("keras.metrics.TruePositives")
class TruePositives(_Cell):
  """The weight of the positive samples whose score exceeds each threshold, by default 0.5."""

  _CELL = "true_positives"


@tf_export("keras.metrics.TrueNegatives")
class TrueNegatives(_Cell):
  """The weight of the negative samples whose score does not exceed each threshold."""

  _CELL = "true_negatives"


@tf_export("keras.metrics.FalsePositives")
class FalsePositives(_Cell):
  """The weight of the negative samples whose score exceeds each threshold."""

  _CELL = "false_positives"


@tf_export("keras.metrics.FalseNegatives")
class FalseNegatives(_Cell):
  """The weight of the positive samples whose score does not exceed each threshold."""

  _CELL = "false_negatives"


class _HitRate(_Counts):
  _MISSES: str

  def __init__(
    self,
    thresholds: Any = None,
    top_k: int | None = None,
    class_id: int | None = None,
    name: str | None = None,
    dtype: Any = None,
  ) -> None:
    super().__init__(name, dtype)
    self._configure(top_k=top_k, class_id=class_id)
    self._count_given(thresholds, **{cell: cell for cell in ("true_positives", self._MISSES)})

  def result(self) -> Tensor:
    return self._per_threshold(_share(self.true_positives, getattr(self, self._MISSES)))


@tf_export("keras.metrics.Precision")
class Precision(_HitRate):
  """The share of positive predictions that are right.

  Only the `top_k` scores of a sample can be positive, and only the column `class_id` counts.
  """

  _MISSES = "false_positives"


@tf_export("keras.metrics.Recall")
class Recall(_HitRate):
  """The share of positive labels that are predicted. See `Precision`."""

  _MISSES = "false_negatives"


class _Curve(_Counts):
  def _trace(self, count: int, inner: Any = None) -> None:
    if inner is None and count <= 1:
      raise ValueError(f"`num_thresholds` must be > 1, not {count}.")
    inner = np.linspace(0, 1, count)[1:-1] if inner is None else sorted(inner)
    self._configure(num_thresholds=len(inner) + 2)
    self._count([-config.epsilon(), *inner, 1 + config.epsilon()], **{c: c for c in _CELLS})

  def _sensitivity(self) -> Tensor:
    return _share(self.true_positives, self.false_negatives)

  def _specificity(self) -> Tensor:
    return _share(self.true_negatives, self.false_positives)

  def _aim_at(self, **goal: float) -> None:
    for name, value in goal.items():
      if not 0 <= value <= 1:
        raise ValueError(f"`{name}` must be in the range [0, 1].")
    self._configure(**goal)


@tf_export("keras.metrics.SensitivityAtSpecificity")
class SensitivityAtSpecificity(_Curve):
  """The sensitivity at the threshold whose specificity is nearest to the given one."""

  def __init__(
    self, specificity: float, num_thresholds: int = 200, name: str | None = None, dtype: Any = None
  ) -> None:
    super().__init__(name, dtype)
    self._trace(num_thresholds)
    self._aim_at(specificity=specificity)

  def result(self) -> Tensor:
    nearest = math_ops.argmin(abs(self._specificity() - self.specificity))
    return array_ops.gather(self._sensitivity(), nearest)


@tf_export("keras.metrics.SpecificityAtSensitivity")
class SpecificityAtSensitivity(_Curve):
  """The specificity at the threshold whose sensitivity is nearest to the given one."""

  def __init__(
    self, sensitivity: float, num_thresholds: int = 200, name: str | None = None, dtype: Any = None
  ) -> None:
    super().__init__(name, dtype)
    self._trace(num_thresholds)
    self._aim_at(sensitivity=sensitivity)

  def result(self) -> Tensor:
    nearest = math_ops.argmin(abs(self._sensitivity() - self.sensitivity))
    return array_ops.gather(self._specificity(), nearest)


@tf_export("keras.metrics.AUC")
class AUC(_Curve):
  """The area under the "ROC" or the precision-recall ("PR") curve.

  Between thresholds, `summation_method` takes the "interpolation", or the lower ("minoring") or
  higher ("majoring") end.
  """

  def __init__(
    self,
    num_thresholds: int = 200,
    curve: str = "ROC",
    summation_method: str = "interpolation",
    name: str | None = None,
    dtype: Any = None,
    thresholds: Any = None,
  ) -> None:
    super().__init__(name, dtype)
    if curve.upper() not in ("ROC", "PR"):
      raise ValueError(f'Invalid AUC curve value "{curve}".')
    if summation_method.lower() not in ("interpolation", "minoring", "majoring"):
      raise ValueError(f'Invalid AUC summation method value "{summation_method}".')
    self._trace(num_thresholds, thresholds)
    self._configure(curve=curve.upper(), summation_method=summation_method.lower())
    self.thresholds = self._limits

  def _interpolated_pr_area(self) -> Tensor:
    """Takes true positives as linear in predicted ones, after Davis and Goadrich (2006)."""
    hits = self.true_positives.read_value()
    predicted = hits + self.false_positives
    gained = hits[:-1] - hits[1:]
    slope = math_ops.div_no_nan(gained, predicted[:-1] - predicted[1:])
    intercept = hits[1:] - slope * predicted[1:]
    ratio = math_ops.div_no_nan(predicted[:-1], predicted[1:])
    log_ratio = math_ops.log(array_ops.where(ratio > 0, ratio, array_ops.ones_like(ratio)))
    positives = (hits + self.false_negatives)[1:]
    return math_ops.reduce_sum(
      math_ops.div_no_nan(slope * (gained + intercept * log_ratio), positives)
    )

  def result(self) -> Tensor:
    if self.curve == "ROC":
      x, y = _share(self.false_positives, self.true_negatives), self._sensitivity()
    elif self.summation_method == "interpolation":
      return self._interpolated_pr_area()
    else:
      x, y = self._sensitivity(), _share(self.true_positives, self.false_positives)
    ends: Any = {"minoring": math_ops.minimum, "majoring": math_ops.maximum}
    heights = ends.get(self.summation_method, lambda a, b: (a + b) / 2)(y[:-1], y[1:])
    return math_ops.reduce_sum((x[:-1] - x[1:]) * heights)

  def get_config(self) -> dict[str, Any]:
    return super().get_config() | {"thresholds": self.thresholds[1:-1]}


@tf_export("keras.metrics.MeanIoU")
class MeanIoU(base.Metric):
  """The mean, over the classes that occur, of the intersection over the union."""

  def __init__(self, num_classes: int, name: str | None = None, dtype: Any = None) -> None:
    super().__init__(name, dtype)
    self._configure(num_classes=num_classes)
    shape = num_classes, num_classes
    self.total_cm = self.add_weight("total_confusion_matrix", shape, dtype=dtypes.float64)

  def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
    _, weights = base.weighted(y_true, sample_weight, dtypes.float64)
    pair = [array_ops.reshape(math_ops.cast(y, dtypes.int32), [-1]) for y in (y_true, y_pred)]
    cells, shape = array_ops.stack(pair, 1), [self.num_classes] * 2
    self.total_cm.assign_add(array_ops.scatter_nd(cells, array_ops.reshape(weights, [-1]), shape))

  def result(self) -> Tensor:
    matrix = math_ops.cast(self.total_cm.read_value(), self.dtype)
    both = array_ops.diag_part(matrix)
    either = math_ops.reduce_sum(matrix, 0) + math_ops.reduce_sum(matrix, 1) - both
    present = math_ops.reduce_sum(math_ops.cast(either > 0, self.dtype))
    return math_ops.div_no_nan(math_ops.reduce_sum(math_ops.div_no_nan(both, either)), present)
