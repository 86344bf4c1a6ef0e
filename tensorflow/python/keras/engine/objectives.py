"""What `Model.compile` makes: the targets, the loss and the metrics of each output."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from tensorflow.python.framework import ops, tensor_util
from tensorflow.python.keras import losses
from tensorflow.python.keras.backend import config
from tensorflow.python.keras.engine import node
from tensorflow.python.keras.metrics import base as metrics_base
from tensorflow.python.keras.metrics import functions as metric_functions
from tensorflow.python.keras.utils import losses_utils, tf_utils
from tensorflow.python.ops import array_ops, math_ops


@dataclasses.dataclass
class Settings:
  """The arguments of `compile`."""

  loss: Any
  metrics: Any
  weighted_metrics: Any
  sample_weight_mode: Any
  loss_weights: Any
  target_tensors: Any


def _per_output(value: Any, names: list[str], what: str, default: Any = None) -> list[Any]:
  if isinstance(value, Mapping):
    if unknown := sorted(set(value) - set(names)):
      raise ValueError(
        f"Unknown entries in {what} dictionary: {unknown}. Only expected following keys: {names}"
      )
    return [value.get(name, default) for name in names]
  if not isinstance(value, list | tuple):
    return [default if value is None else value] * len(names)
  if len(value) != len(names):
    raise ValueError(
      f"When passing a list as {what}, it should have one entry per model output. The model has "
      f"{len(names)} outputs, but you passed {what}={value}"
    )
  return list(value)


def _metrics_per_output(metrics: Any, names: list[str]) -> list[list[Any]]:
  if not isinstance(metrics, list | tuple | Mapping | None):
    raise TypeError(
      f"Type of `metrics` argument not understood. Expected a list or dictionary, found: {metrics}"
    )
  if isinstance(metrics, Mapping) or any(isinstance(m, list | tuple) for m in metrics or ()):
    each = _per_output(metrics, names, "metrics", [])
    return [list(m) if isinstance(m, list | tuple) else [m] for m in each]
  if len(names) == 1:
    return [list(metrics or ())]
  return [[metrics_base.clone_metric(m) for m in metrics or ()] for _ in names]


class Head:
  """An output that has a loss, with the placeholders for its targets and sample weights."""

  def __init__(self, name: str, output: Any, loss: Any, target: Any, mode: Any) -> None:
    if mode not in (None, "temporal"):
      raise ValueError(f'sample_weight_mode must be None or "temporal", not {mode!r}')
    self.name, self.output, self.is_temporal = name, output, mode == "temporal"
    self.shape = tf_utils.static_shape(output)
    self.loss = losses.as_loss(loss)
    self.function = getattr(self.loss, "fn", None)
    if target is None:
      shape = None if self.shape is None else [None] * len(self.shape)
      target = array_ops.placeholder(output.dtype.base_dtype, shape, f"{name}_target")
    elif not tensor_util.is_tensor(target):
      raise TypeError(f"Expected `target_tensors` to hold tensors, but got: {target!r}")
    self.target = target
    self.is_fed = target.op.type == "Placeholder"
    rank = 1 + self.is_temporal
    self.sample_weight = array_ops.placeholder_with_default(
      array_ops.ones([1] * rank, config.floatx()), [None] * rank, f"{name}_sample_weights"
    )
    mask = node.mask_of(output)
    self.mask = None if mask is None else math_ops.cast(mask, config.floatx())
    self.weights = self.sample_weight
    if self.mask is not None:
      self.weights = math_ops.multiply(*losses_utils.align_weights(self.mask, self.weights))

  def make_metric(self, identifier: Any, prefix: str) -> Any:
    """Returns a Metric. What "accuracy" and "crossentropy" mean depends on the loss."""
    if identifier in ("accuracy", "acc", "crossentropy", "ce"):
      if (self.shape and self.shape[-1] == 1) or self.function is losses.binary_crossentropy:
        kind = "binary"
      elif self.function is losses.sparse_categorical_crossentropy:
        kind = "sparse_categorical"
      else:
        kind = "categorical"
      name, measure = ("acc", "accuracy") if identifier[0] == "a" else ("ce", "crossentropy")
      metric = metric_functions.get(f"{kind}_{measure}")
    else:
      metric = metric_functions.get(identifier)
      name = getattr(metric, "name", "") or getattr(metric, "__name__", type(metric).__name__)
    if not isinstance(metric, metrics_base.Metric):
      metric = metrics_base.MeanMetricWrapper(metric, name)
    return metric, prefix + name


class Objectives:
  """The tensors that training and evaluation report.

  `results` holds them by name: first the `loss_count` losses of a batch, and then the metrics,
  which accumulate by themselves.
  """

  def __init__(self, model: Any, settings: Settings, penalties: list[Any]) -> None:
    names = model.output_names
    self.heads: list[Head] = []
    self.metrics: list[Any] = []
    terms, output_losses, measures = [], {}, {}
    for name, output, loss, weight, target, mode, plain, weighted in zip(
      names,
      model.outputs,
      _per_output(settings.loss, names, "loss"),
      _per_output(settings.loss_weights, names, "loss_weights", 1.0),
      _per_output(_or_none(settings.target_tensors), names, "target_tensors"),
      _per_output(settings.sample_weight_mode, names, "sample_weight_mode"),
      _metrics_per_output(settings.metrics, names),
      _metrics_per_output(settings.weighted_metrics, names),
    ):
      if loss is None:
        continue
      self.heads.append(head := Head(name, output, loss, target, mode))
      with ops.name_scope(f"loss/{name}_loss"):
        value = math_ops.reduce_mean(head.loss(head.target, output, sample_weight=head.weights))
        terms.append(value * weight)
      prefix = f"{name}_" if len(names) > 1 else ""
      if prefix:
        output_losses[f"{name}_loss"] = value
      with ops.name_scope("metrics"):
        for group, kind, weights in (plain, "", head.mask), (weighted, "weighted_", head.weights):
          for identifier in group:
            metric, stem = head.make_metric(identifier, prefix + kind)
            label, repeats = stem, 0
            while label in measures:
              label = f"{stem}_{(repeats := repeats + 1)}"
            measures[label] = metric(head.target, output, sample_weight=weights)
            self.metrics.append(metric)
    if not terms and not penalties:
      raise ValueError("The model cannot be compiled because it has no loss to optimize.")
    with ops.name_scope("loss"):
      terms += map(math_ops.reduce_mean, penalties)
      self.total_loss = math_ops.add_n([math_ops.cast(x, terms[0].dtype) for x in terms])
    for layer in model._flatten_layers():
      measures |= layer._metrics_tensors
    self.results = {"loss": self.total_loss} | output_losses | measures
    self.loss_count = 1 + len(output_losses)
    self.fed_heads = [head for head in self.heads if head.is_fed]
    self.placeholders = [head.target for head in self.fed_heads]
    self.placeholders += [head.sample_weight for head in self.fed_heads]


def _or_none(targets: Any) -> Any:
  return None if isinstance(targets, list) and not targets else targets
