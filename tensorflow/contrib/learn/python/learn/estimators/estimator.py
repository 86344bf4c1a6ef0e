"""The Estimator of `contrib.learn`: another interface to that of `tf.estimator`."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, Self

import numpy as np

from tensorflow.contrib.learn.python.learn import metric_spec
from tensorflow.contrib.learn.python.learn import monitors as monitors_lib
from tensorflow.contrib.learn.python.learn.estimators import inputs, run_config
from tensorflow.contrib.learn.python.learn.estimators.model_fn import ModeKeys, ModelFnOps
from tensorflow.python.estimator import estimator as core
from tensorflow.python.estimator import loops
from tensorflow.python.estimator import model_fn as core_model_fn
from tensorflow.python.estimator.export.export_output import DEFAULT_KEY
from tensorflow.python.training import basic_session_run_hooks
from tensorflow.python.util import nest


class NotFittedError(ValueError, AttributeError):
  """There is no checkpoint to evaluate or predict with."""


class Estimator:
  """Trains and applies a model whose state lives in a folder.

  Data is given as arrays `x` and `y`, or dicts of them, or by an `input_fn`.

  Args:
    model_fn: Takes features and labels, and by name any of `mode`, `params`, `config` and
      `model_dir`. It returns `ModelFnOps`, or predictions, a loss and a training op.
    model_dir: The folder.
    config: A `RunConfig`.
    params: Anything that `model_fn` should know.
    feature_engineering_fn: Turns the input's features and labels into the model's.
  """

  def __init__(
    self,
    model_fn: Any = None,
    model_dir: Any = None,
    config: Any = None,
    params: Any = None,
    feature_engineering_fn: Callable[[Any, Any], tuple[Any, Any]] | None = None,
  ) -> None:
    if model_fn is None:
      raise ValueError("model_fn must be provided to Estimator.")
    if params is not None and "params" not in core_model_fn.argument_names(model_fn):
      raise ValueError(f"model_fn ({model_fn}) does not have a params argument, but got {params}.")
    self.params = params
    self._model_fn = model_fn
    self._feature_engineering_fn = feature_engineering_fn
    self._config = core._completed(config or run_config.RunConfig(), model_dir)

  @property
  def config(self) -> Any:
    return self._core().config

  @property
  def model_dir(self) -> str:
    return self._config.model_dir

  def get_variable_names(self) -> list[str]:
    return self._core().get_variable_names()

  def get_variable_value(self, name: str) -> Any:
    return self._core().get_variable_value(name)

  def fit(
    self,
    x: Any = None,
    y: Any = None,
    input_fn: Any = None,
    steps: int | None = None,
    batch_size: int | None = None,
    monitors: Any = None,
    max_steps: int | None = None,
  ) -> Self:
    """Trains like `tf.estimator.Estimator.train`. Arrays are shuffled, and repeated without end."""
    hooks = monitors_lib.replace_monitors_with_hooks(monitors, self)
    self._core().train(inputs.choose(x, y, input_fn, batch_size, True), hooks, steps, max_steps)
    return self

  def partial_fit(
    self,
    x: Any = None,
    y: Any = None,
    input_fn: Any = None,
    steps: int = 1,
    batch_size: int | None = None,
    monitors: Any = None,
  ) -> Self:
    """Like `fit`, for one step by default."""
    return self.fit(x, y, input_fn, steps, batch_size, monitors)

  def evaluate(
    self,
    x: Any = None,
    y: Any = None,
    input_fn: Any = None,
    feed_fn: Any = None,
    batch_size: int | None = None,
    steps: int | None = None,
    metrics: dict[Any, Any] | None = None,
    name: str | None = None,
    checkpoint_path: Any = None,
    hooks: Any = None,
    log_progress: bool = True,
  ) -> dict[str, Any]:
    """Returns the model's metrics, and those of `metrics`: `MetricSpec`s or functions by name.

    Progress is logged at the level INFO, whatever `log_progress` is.
    """
    if not isinstance(metrics, dict | None):
      raise ValueError(f"Metrics argument should be None or dict. Got {metrics!r}.")
    hooks = [*(hooks or ()), *([basic_session_run_hooks.FeedFnHook(feed_fn)] if feed_fn else [])]
    input_fn, path = inputs.choose(x, y, input_fn, batch_size), self._checkpoint(checkpoint_path)
    return self._core(metrics).evaluate(input_fn, steps, hooks, path, name)

  def predict(
    self,
    x: Any = None,
    input_fn: Any = None,
    batch_size: int | None = None,
    outputs: Any = None,
    as_iterable: bool = True,
    iterate_batches: bool = False,
  ) -> Any:
    """Returns an iterator over the predictions, or without `as_iterable` those of one batch.

    An `input_fn` of constants is one batch.
    """
    source = inputs.WatchedInput(inputs.choose(x, None, input_fn, batch_size))
    path = self._checkpoint(None)

    def batches() -> Iterator[Any]:
      results = self._core().predict(source, outputs, None, path, yield_single_examples=False)
      with contextlib.closing(results):
        for batch in results:
          yield batch
          if source.is_constant:
            return

    if not as_iterable:
      if x is None:
        return next(batches())
      return nest.map_structure(lambda *parts: np.concatenate(parts), *batches())
    return batches() if iterate_batches else (y for b in batches() for y in loops.split_batch(b))

  def export_savedmodel(
    self,
    export_dir_base: Any,
    serving_input_fn: Callable[[], Any],
    default_output_alternative_key: str | None = None,
    assets_extra: Any = None,
    as_text: bool = False,
    checkpoint_path: Any = None,
    *,
    strip_default_attrs: bool = False,
  ) -> bytes:
    """Like `tf.estimator.Estimator.export_savedmodel`; `serving_input_fn` returns `InputFnOps`."""
    options = assets_extra, as_text, self._checkpoint(checkpoint_path), strip_default_attrs
    model = self._core(default_output=default_output_alternative_key)
    return model.export_savedmodel(export_dir_base, serving_input_fn, *options)

  def _checkpoint(self, path: Any) -> Any:
    if not (path := path or self._core().latest_checkpoint()):
      raise NotFittedError(f"Couldn't find trained model at {self.model_dir}.")
    return path

  def _core(self, metrics: Any = None, default_output: str | None = None) -> core.Estimator:
    def model_fn(features: Any, labels: Any, mode: str, config: Any) -> Any:
      if self._feature_engineering_fn:
        features, labels = self._feature_engineering_fn(features, labels)
      offered = {"mode": mode, "params": self.params, "config": config, "model_dir": self.model_dir}
      result = core_model_fn.call_with(self._model_fn, features, labels, **offered)
      if not isinstance(result, ModelFnOps):
        if not isinstance(result, tuple | list) or len(result) != 3:
          raise ValueError(f"Unrecognized value returned by model_fn, not ModelFnOps: {result!r}")
        result = ModelFnOps(mode, *result)
      if mode == ModeKeys.EVAL and metrics:
        more = _metric_ops(metrics, features, labels, result.predictions)
        result = result._replace(eval_metric_ops=(result.eval_metric_ops or {}) | more)
      spec = result.estimator_spec(default_output)
      return _with_signature_names(spec) if mode == ModeKeys.INFER else spec

    return core.Estimator(model_fn, config=self._config)


def _with_signature_names(spec: Any) -> Any:
  """Names each output, beside the default, as clients of these exports know it."""
  outputs = dict(spec.export_outputs)
  default = outputs.pop(DEFAULT_KEY)
  outputs = outputs or {"default_output_alternative": default}
  named = {f"default_input_alternative:{key}": output for key, output in outputs.items()}
  return spec._replace(export_outputs=named | {DEFAULT_KEY: default})


def _metric_ops(metrics: dict[Any, Any], *tensors: Any) -> dict[str, Any]:
  results = {}
  for key, metric in metrics.items():
    name, prediction_key = key if isinstance(key, tuple) else (key, None)
    if not isinstance(metric, metric_spec.MetricSpec):
      metric = metric_spec.MetricSpec(metric, prediction_key)
    results[name] = metric.create_metric_ops(*tensors)
  return results


class SKCompat:
  """Gives an `Estimator` the methods of a scikit-learn model."""

  def __init__(self, estimator: Estimator) -> None:
    self._estimator = estimator

  def fit(
    self,
    x: Any,
    y: Any,
    batch_size: int = 128,
    steps: int | None = None,
    max_steps: int | None = None,
    monitors: Any = None,
  ) -> Self:
    self._estimator.fit(x, y, None, steps, batch_size, monitors, max_steps)
    return self

  def score(
    self,
    x: Any,
    y: Any,
    batch_size: int = 128,
    steps: int | None = None,
    metrics: Any = None,
    name: str | None = None,
  ) -> dict[str, Any]:
    return self._estimator.evaluate(x, y, None, None, batch_size, steps, metrics, name)

  def predict(self, x: Any, batch_size: int = 128, outputs: Any = None) -> Any:
    return self._estimator.predict(x, None, batch_size, outputs, as_iterable=False)
