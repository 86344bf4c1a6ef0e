"""What a model function is told, and what it returns."""

import collections
import inspect
from collections.abc import Callable, Iterable
from typing import Any, Self

from tensorflow.python.estimator.export import export_output
from tensorflow.python.framework import ops, tensor_util
from tensorflow.python.ops import array_ops, control_flow_ops
from tensorflow.python.training.scaffold import Scaffold
from tensorflow.python.training.session_run_hook import SessionRunHook
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export

LOSS_METRIC_KEY = "loss"


@tf_export("estimator.ModeKeys")
class ModeKeys:
  """What a model's graph is built for."""

  TRAIN = "train"
  EVAL = "eval"
  PREDICT = "infer"


def argument_names(fn: Callable[..., Any]) -> list[str]:
  """Returns the named parameters of `fn`, except those that a `functools.partial` has bound."""
  bound = getattr(fn, "keywords", ())
  parameters = inspect.signature(fn).parameters.values()
  named = (p.name for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD))
  return [name for name in named if name not in bound]


def call_with(fn: Callable[..., Any], *args: Any, **offered: Any) -> Any:
  """Calls `fn` with `args`, and those of the `offered` arguments that it names."""
  return fn(*args, **{name: offered[name] for name in argument_names(fn) if name in offered})


def checked_hooks(hooks: Iterable[Any] | None) -> tuple[SessionRunHook, ...]:
  hooks = tuple(hooks or ())
  for hook in hooks:
    if not isinstance(hook, SessionRunHook):
      raise TypeError(f"All hooks must be SessionRunHook instances, given: {hook!r}")
  return hooks


def _check_element(value: Any, label: str, may_be_op: bool = False) -> None:
  if not (tensor_util.is_tensor(value) or (may_be_op and isinstance(value, ops.Operation))):
    kinds = "Operation or Tensor" if may_be_op else "Tensor"
    raise TypeError(f"{label} must be {kinds}, given: {value!r}")
  if value.graph is not ops.get_default_graph():
    raise ValueError(
      f"{label} must be from the default graph. Make it within model_fn, which gets a new graph "
      f"for each call. Given: {value!r}"
    )


def _checked_metric(key: str, metric: Any) -> tuple[Any, Any]:
  if hasattr(metric, "update_state"):  # Keras's, whose variables are in no collection.
    if not metric._state_updates:
      raise ValueError(f"Please call update_state(...) on the {key!r} metric")
    local = ops.get_collection_ref(ops.GraphKeys.LOCAL_VARIABLES)
    local += [variable for variable in metric.variables if variable not in local]
    metric = metric.result(), control_flow_ops.group(*metric._state_updates)
  if not isinstance(metric, tuple) or len(metric) != 2:
    raise TypeError(
      f"Values of eval_metric_ops must be (metric_value, update_op) tuples, given: {metric!r} "
      f"for key: {key}"
    )
  for part in nest.flatten(metric):
    _check_element(part, f"eval_metric_ops[{key}]", may_be_op=True)
  return metric


@tf_export("estimator.EstimatorSpec")
class EstimatorSpec(
  collections.namedtuple(
    "EstimatorSpec",
    "mode predictions loss train_op eval_metric_ops export_outputs training_chief_hooks "
    "training_hooks scaffold evaluation_hooks prediction_hooks",
  )
):
  """A model's graph, as an `Estimator` runs it.

  Training needs `loss` and `train_op`, evaluation `loss`, and prediction `predictions`: a tensor
  or a dict of them. `eval_metric_ops` maps names to the results of `tf.metrics`, or to Keras
  metrics. `export_outputs` maps signatures' names to `ExportOutput`s, by default the predictions.
  """

  def __new__(
    cls,
    mode: str,
    predictions: Any = None,
    loss: Any = None,
    train_op: Any = None,
    eval_metric_ops: Any = None,
    export_outputs: Any = None,
    training_chief_hooks: Any = None,
    training_hooks: Any = None,
    scaffold: Any = None,
    evaluation_hooks: Any = None,
    prediction_hooks: Any = None,
  ) -> Self:
    if train_op is not None:
      _check_element(train_op, "train_op", may_be_op=True)
    elif mode == ModeKeys.TRAIN:
      raise ValueError("Missing train_op.")

    if loss is not None:
      _check_element(loss, "loss")
      if loss.shape.num_elements() not in (None, 1):
        raise ValueError(f"Loss must be scalar, given: {loss}")
      loss = loss if loss.shape.ndims == 0 else array_ops.reshape(loss, [])
    elif mode in (ModeKeys.TRAIN, ModeKeys.EVAL):
      raise ValueError("Missing loss.")

    if predictions is None and mode == ModeKeys.PREDICT:
      raise ValueError("Missing predictions.")
    predictions = {} if predictions is None else predictions
    if isinstance(predictions, dict):
      for key, value in predictions.items():
        _check_element(value, f"predictions[{key}]")
    else:
      _check_element(predictions, "predictions")
    if mode == ModeKeys.PREDICT:
      export_outputs = export_output.with_default(export_outputs, predictions)

    if not isinstance(eval_metric_ops, dict | None):
      raise TypeError(f"eval_metric_ops must be a dict, given: {eval_metric_ops!r}")
    metrics = {key: _checked_metric(key, each) for key, each in (eval_metric_ops or {}).items()}
    if not isinstance(scaffold, Scaffold | None):
      raise TypeError(f"scaffold must be tf.train.Scaffold. Given: {scaffold!r}")
    return super().__new__(
      cls,
      mode,
      predictions,
      loss,
      train_op,
      metrics,
      export_outputs,
      checked_hooks(training_chief_hooks),
      checked_hooks(training_hooks),
      scaffold or Scaffold(),
      checked_hooks(evaluation_hooks),
      checked_hooks(prediction_hooks),
    )

  def _replace(self, **changes: Any) -> Self:  # type: ignore[misc]
    """Returns a copy with other values for some fields, checked like the first."""
    if changes.get("mode", self.mode) != self.mode:
      raise ValueError("mode of EstimatorSpec cannot be changed.")
    return type(self)(**self._asdict() | changes)
