"""`TPUEstimator`, for programs that can also run without a TPU."""

import collections
from collections.abc import Callable
from typing import Any

from tensorflow.python.estimator.estimator import Estimator
from tensorflow.python.estimator.model_fn import EstimatorSpec, ModeKeys
from tensorflow.python.tpu import tpu_config
from tensorflow.python.training.session_run_hook import SessionRunArgs, SessionRunHook
from tensorflow.python.util.tf_export import tf_export


class _RunAlso(SessionRunHook):
  def __init__(self, fetches: Any) -> None:
    self._fetches = fetches

  def before_run(self, run_context: Any) -> SessionRunArgs:
    return SessionRunArgs(self._fetches)


def _apply(call: Any, label: str) -> Any:
  if not (isinstance(call, tuple | list) and len(call) == 2 and callable(call[0])):
    raise ValueError(f"{label} should be a function and its list or dict of tensors: {call!r}")
  function, tensors = call
  return function(**tensors) if isinstance(tensors, dict) else function(*tensors)


@tf_export("estimator.tpu.TPUEstimatorSpec")
class TPUEstimatorSpec(
  collections.namedtuple(
    "TPUEstimatorSpec",
    "mode predictions loss train_op eval_metrics export_outputs scaffold_fn host_call "
    "training_hooks evaluation_hooks prediction_hooks",
    defaults=(None, None, None, None, None, None, None, None, None, None),
  )
):
  """An `EstimatorSpec` with some parts put off.

  `eval_metrics` and `host_call` are each a function and its arguments: the first returns the
  metrics, the second ops to run with each step. `scaffold_fn` returns the Scaffold.
  """

  def as_estimator_spec(self) -> EstimatorSpec:
    """Builds the parts that were put off."""
    fields = self._asdict()
    metrics, host_call, scaffold_fn = map(fields.pop, ["eval_metrics", "host_call", "scaffold_fn"])
    if host_call is not None:
      hook = _RunAlso(_apply(host_call, "host_call"))
      for key in "training_hooks", "evaluation_hooks", "prediction_hooks":
        fields[key] = [*(fields[key] or ()), hook]
    return EstimatorSpec(
      eval_metric_ops=None if metrics is None else _apply(metrics, "eval_metrics"),
      scaffold=scaffold_fn and scaffold_fn(),
      **fields,
    )


@tf_export("estimator.tpu.TPUEstimator")
class TPUEstimator(Estimator):
  """An Estimator whose functions find the mode's batch size in `params["batch_size"]`.

  `use_tpu` must be False, and then the other options about TPUs have no effect.
  """

  def __init__(
    self,
    model_fn: Any = None,
    model_dir: Any = None,
    config: tpu_config.RunConfig | None = None,
    params: Any = None,
    use_tpu: bool = True,
    train_batch_size: int | None = None,
    eval_batch_size: int | None = None,
    predict_batch_size: int | None = None,
    batch_axis: Any = None,
    eval_on_tpu: bool = True,
    export_to_tpu: bool = True,
    export_to_cpu: bool = True,
    warm_start_from: Any = None,
  ) -> None:
    if use_tpu:
      raise NotImplementedError("use_tpu=True is not supported. Pass use_tpu=False.")
    if not export_to_cpu:
      raise NotImplementedError("export_to_cpu=False is not supported: there is no TPU graph.")
    if not isinstance(config, tpu_config.RunConfig):
      raise ValueError("`config` must be provided with type `tpu_config.RunConfig`")
    if params is not None and "batch_size" in params:
      raise ValueError(f"batch_size is a reserved key, but existed in params {params}.")
    super().__init__(model_fn, model_dir, config, params, warm_start_from)
    self._batch_sizes = {
      ModeKeys.TRAIN: train_batch_size,
      ModeKeys.EVAL: eval_batch_size,
      ModeKeys.PREDICT: predict_batch_size,
    }

  def _check_model_fn(self, model_fn: Callable[..., Any], params: Any) -> None:
    super()._check_model_fn(model_fn, params or None)

  def _params_for(self, mode: str) -> Any:
    params = self.params
    for key, value in ("use_tpu", False), ("batch_size", self._batch_sizes[mode]):
      if value is None:
        continue
      if hasattr(params, "add_hparam"):
        (params.set_hparam if key in params else params.add_hparam)(key, value)
      else:
        params[key] = value
    return params
