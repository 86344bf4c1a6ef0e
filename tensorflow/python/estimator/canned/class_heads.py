"""Heads that choose one class for each example."""

from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.estimator.canned import head
from tensorflow.python.estimator.export import export_output
from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import array_ops, lookup_ops, math_ops, metrics, nn
from tensorflow.python.util.tf_export import tf_export


class _ClassHead(head.Head):
  def _set_classes(self, count: int, vocabulary: Sequence[str] | None) -> None:
    if not isinstance(vocabulary, list | tuple | None):
      raise ValueError(f"label_vocabulary should be a list or a tuple. Given: {vocabulary!r}")
    if vocabulary is not None and len(vocabulary) != count:
      raise ValueError(f"label_vocabulary must name {count} classes. Given: {vocabulary}")
    self._n_classes = count
    self._vocabulary = vocabulary

  def _class_predictions(self, scores: Tensor) -> dict[str, Tensor]:
    ids = math_ops.range(self._n_classes)
    names = ops.convert_to_tensor(self._vocabulary or [str(i) for i in range(self._n_classes)])
    best = array_ops.expand_dims(math_ops.argmax(scores, -1, name="class_ids"), -1)
    rows = [array_ops.shape(scores)[0], 1]
    return {
      "probabilities": nn.softmax(scores, name="probabilities"),
      "class_ids": best,
      "classes": array_ops.gather(names, best),
      "all_class_ids": array_ops.tile(ids[None], rows),
      "all_classes": array_ops.tile(names[None], rows),
    }

  def _export_outputs(self, predictions: dict[str, Tensor]) -> dict[str, Any]:
    scores, classes = predictions["probabilities"], predictions["all_classes"]
    return {"classification": export_output.ClassificationOutput(scores, classes)}

  def _labels(self, labels: Any, logits: Tensor) -> Tensor:
    given = ids = head.shaped_labels(labels, logits, 1)
    if (given.dtype == dtypes.string) != bool(self._vocabulary):
      raise ValueError(
        "Labels dtype should be string if there is a label_vocabulary, and only then. "
        f"Instead got {given.dtype}."
      )
    if self._vocabulary:
      ids = lookup_ops.index_table_from_tensor(self._vocabulary, name="class_ids").lookup(given)
    elif not given.dtype.is_integer:
      ids = math_ops.cast(given, dtypes.float32)
    valid = (ids >= 0) & (ids <= self._n_classes - 1)
    allowed = "label_vocabulary" if self._vocabulary else f"[0, {self._n_classes - 1}]"
    strays = array_ops.boolean_mask(given, ~valid)
    return head.checked(ids, valid, [f"Labels must be in {allowed}, but some are:", strays])


@tf_export("estimator.MultiClassHead")
class MultiClassHead(_ClassHead):
  """Chooses among three or more classes, under the softmax's cross entropy.

  Labels are the classes' numbers, or their names in `label_vocabulary`.
  """

  def __init__(
    self,
    n_classes: int,
    weight_column: Any = None,
    label_vocabulary: Sequence[str] | None = None,
    loss_reduction: str = head.SUM_OVER_BATCH_SIZE,
    loss_fn: Callable[..., Tensor] | None = None,
    name: str | None = None,
  ) -> None:
    if n_classes is None or n_classes <= 2:
      raise ValueError(f"n_classes must be > 2: {n_classes}.")
    super().__init__(n_classes, weight_column, loss_reduction, loss_fn, name)
    self._set_classes(n_classes, label_vocabulary)

  def _predictions(self, logits: Tensor) -> dict[str, Tensor]:
    return {"logits": logits} | self._class_predictions(logits)

  def _labels(self, labels: Any, logits: Tensor) -> Tensor:
    ids = super()._labels(labels, logits)
    if not ids.dtype.is_integer:
      raise ValueError(f"Labels dtype should be integer. Given: {labels}.")
    return math_ops.cast(ids, dtypes.int64)

  def _losses(self, labels: Tensor, logits: Tensor) -> Tensor:
    ids = array_ops.squeeze(labels, [-1])
    return nn.sparse_softmax_cross_entropy_with_logits(labels=ids, logits=logits)[..., None]

  def _metrics(self, labels: Tensor, predictions: Any, weights: Tensor) -> dict[str, Any]:
    return {"accuracy": metrics.accuracy(labels, predictions["class_ids"], weights)}


@tf_export("estimator.BinaryClassHead")
class BinaryClassHead(_ClassHead):
  """Chooses between two classes from one logit, under the sigmoid's cross entropy.

  Labels are numbers from 0 to 1, or names in `label_vocabulary`. Each of `thresholds` adds an
  accuracy, a precision and a recall to the metrics.
  """

  def __init__(
    self,
    weight_column: Any = None,
    thresholds: Sequence[float] | None = None,
    label_vocabulary: Sequence[str] | None = None,
    loss_reduction: str = head.SUM_OVER_BATCH_SIZE,
    loss_fn: Callable[..., Tensor] | None = None,
    name: str | None = None,
  ) -> None:
    self._thresholds = tuple(thresholds or ())
    if not all(0 < threshold < 1 for threshold in self._thresholds):
      raise ValueError(f"thresholds not in (0, 1): {thresholds}.")
    super().__init__(1, weight_column, loss_reduction, loss_fn, name)
    self._set_classes(2, label_vocabulary)

  def _predictions(self, logits: Tensor) -> dict[str, Tensor]:
    scores = array_ops.concat([array_ops.zeros_like(logits), logits], -1)
    logistic = math_ops.sigmoid(logits, name="logistic")
    return {"logits": logits, "logistic": logistic} | self._class_predictions(scores)

  def _export_outputs(self, predictions: dict[str, Tensor]) -> dict[str, Any]:
    regression = export_output.RegressionOutput(predictions["logistic"])
    return super()._export_outputs(predictions) | {"regression": regression}

  def _labels(self, labels: Any, logits: Tensor) -> Tensor:
    return math_ops.cast(super()._labels(labels, logits), dtypes.float32)

  def _losses(self, labels: Tensor, logits: Tensor) -> Tensor:
    return nn.sigmoid_cross_entropy_with_logits(labels=labels, logits=logits)

  def _metrics(self, labels: Tensor, predictions: Any, weights: Tensor) -> dict[str, Any]:
    logistic, label_mean = predictions["logistic"], metrics.mean(labels, weights)
    results = {
      "label/mean": label_mean,
      "prediction/mean": metrics.mean(logistic, weights),
      "accuracy_baseline": tuple(math_ops.maximum(mean, 1 - mean) for mean in label_mean),
      "auc": metrics.auc(labels, logistic, weights),
      "auc_precision_recall": metrics.auc(labels, logistic, weights, curve="PR"),
    }
    choices = {"": predictions["class_ids"]}
    choices |= {f"/positive_threshold_{t:g}": logistic > t for t in self._thresholds}
    for suffix, choice in choices.items():
      chosen = math_ops.cast(choice, dtypes.float32)
      for name in "accuracy", "precision", "recall":
        results[name + suffix] = getattr(metrics, name)(labels, chosen, weights)
    return results


def classifier_head(
  n_classes: int, weight_column: Any, label_vocabulary: Any, loss_reduction: str
) -> head.Head:
  if n_classes == 2:
    return BinaryClassHead(weight_column, None, label_vocabulary, loss_reduction)
  return MultiClassHead(n_classes, weight_column, label_vocabulary, loss_reduction)
