"""Connects a metric to a model's predictions, labels and weights."""

import dataclasses
from collections.abc import Callable
from typing import Any

from tensorflow.python.estimator.model_fn import argument_names

_ALIASES = {
  "labels": ("labels", "label", "targets", "target"),
  "predictions": ("predictions", "prediction", "logits", "logit"),
  "weights": ("weights", "weight"),
}


def _pick(tensors: Any, key: str | None, role: str) -> Any:
  if key is not None:
    if not isinstance(tensors, dict):
      raise ValueError(f"MetricSpec with the key {key!r} requires a dict of {role}: {tensors}")
    return tensors[key]
  if not isinstance(tensors, dict):
    return tensors
  if len(tensors) != 1:
    raise ValueError(f"MetricSpec needs a key to choose among the {role} {list(tensors)}")
  return next(iter(tensors.values()))


@dataclasses.dataclass(frozen=True)
class MetricSpec:
  """A metric function, and the keys of what it gets from dicts of predictions, labels and features.

  The function's parameters are recognised by name; else predictions come first, then labels.
  """

  metric_fn: Callable[..., Any]
  prediction_key: str | None = None
  label_key: str | None = None
  weight_key: str | None = None

  def create_metric_ops(self, inputs: Any, labels: Any, predictions: Any) -> Any:
    """Returns the metric's value and its update."""
    values = {
      "predictions": _pick(predictions, self.prediction_key, "predictions"),
      "labels": _pick(labels, self.label_key, "labels"),
    }
    if self.weight_key is not None:
      values["weights"] = inputs[self.weight_key]
    parameters = argument_names(self.metric_fn)
    unclaimed = (p for p in parameters if not any(p in names for names in _ALIASES.values()))
    arguments = {}
    for role, value in values.items():
      name = next((name for name in _ALIASES[role] if name in parameters), None)
      arguments[name or next(unclaimed, role)] = value
    return self.metric_fn(**arguments)
