"""What a model function of `contrib.learn` is told, and what it returns."""

import collections
from typing import Any

from tensorflow.python.estimator import model_fn
from tensorflow.python.estimator.export import export_output
from tensorflow.python.framework import dtypes
from tensorflow.python.ops import control_flow_ops


class ModeKeys:
  TRAIN = model_fn.ModeKeys.TRAIN
  EVAL = model_fn.ModeKeys.EVAL
  INFER = model_fn.ModeKeys.PREDICT


class ProblemType:
  UNSPECIFIED = 0
  CLASSIFICATION = 1
  LINEAR_REGRESSION = 2
  LOGISTIC_REGRESSION = 3


def _as_export_output(problem_type: int, tensors: dict[str, Any]) -> export_output.ExportOutput:
  if problem_type == ProblemType.LINEAR_REGRESSION:
    return export_output.RegressionOutput(tensors.get("scores", next(iter(tensors.values()))))
  if problem_type == ProblemType.UNSPECIFIED:
    return export_output.PredictOutput(tensors)
  classes = tensors.get("classes")
  return export_output.ClassificationOutput(
    tensors.get("probabilities", tensors.get("scores")),
    classes if classes is not None and classes.dtype == dtypes.string else None,
  )


class ModelFnOps(
  collections.namedtuple(
    "ModelFnOps",
    "mode predictions loss train_op eval_metric_ops output_alternatives training_chief_hooks "
    "training_hooks scaffold",
    defaults=(None, None, None, None, None, None, None, None),
  )
):
  """Like `EstimatorSpec`. `output_alternatives` maps names to a `ProblemType` and some tensors."""

  def estimator_spec(self, default_serving_output_alternative_key: Any = None) -> Any:
    """Returns the same as an `EstimatorSpec`."""
    fields = self._asdict()
    alternatives = fields.pop("output_alternatives") or {}
    outputs = {key: _as_export_output(*alternative) for key, alternative in alternatives.items()}
    if default := default_serving_output_alternative_key or next(iter(outputs), None):
      if default not in outputs:
        raise ValueError(f"There is no output alternative {default}, only {list(outputs)}")
      outputs[export_output.DEFAULT_KEY] = outputs[default]
    metrics = {
      name: metric if isinstance(metric, tuple) else (metric, control_flow_ops.no_op())
      for name, metric in (fields.pop("eval_metric_ops") or {}).items()
      if name != model_fn.LOSS_METRIC_KEY
    }
    return model_fn.EstimatorSpec(eval_metric_ops=metrics, export_outputs=outputs or None, **fields)
