"""`Estimator`: trains, evaluates, applies and exports the model that a function builds."""

import collections
import contextlib
import copy
import os
import tempfile
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, Self

from tensorflow.core.protobuf import config_pb2
from tensorflow.python.estimator import eval_records, loops
from tensorflow.python.estimator import model_fn as model_fn_lib
from tensorflow.python.estimator.export import saved_models
from tensorflow.python.estimator.model_fn import EstimatorSpec, ModeKeys
from tensorflow.python.estimator.run_config import RunConfig
from tensorflow.python.framework import ops
from tensorflow.python.platform import tf_logging as logging
from tensorflow.python.training import (
  basic_session_run_hooks,
  checkpoint_management,
  checkpoint_utils,
  device_setter,
  evaluation,
  training_util,
  warm_starting_util,
)
from tensorflow.python.util.tf_export import tf_export

_MODEL_FN_ARGUMENTS = frozenset(["features", "labels", "mode", "params", "config"])

VocabInfo = tf_export("estimator.VocabInfo")(warm_starting_util.VocabInfo)


@tf_export("estimator.WarmStartSettings")
class WarmStartSettings(
  collections.namedtuple(
    "WarmStartSettings",
    "ckpt_to_initialize_from vars_to_warm_start var_name_to_vocab_info var_name_to_prev_var_name",
  )
):
  """The arguments of `tf.train.warm_start`, for a training that has no checkpoint of its own."""

  def __new__(
    cls,
    ckpt_to_initialize_from: Any,
    vars_to_warm_start: Any = ".*",
    var_name_to_vocab_info: Any = None,
    var_name_to_prev_var_name: Any = None,
  ) -> Self:
    if not ckpt_to_initialize_from:
      raise ValueError("`ckpt_to_initialize_from` MUST be set in WarmStartSettings")
    maps = var_name_to_vocab_info or {}, var_name_to_prev_var_name or {}
    return super().__new__(cls, ckpt_to_initialize_from, vars_to_warm_start, *maps)


def _as_warm_start(source: Any) -> WarmStartSettings | None:
  if source is None or isinstance(source, WarmStartSettings):
    return source
  if not isinstance(source, str | bytes | os.PathLike):
    raise ValueError(f"warm_start_from must be a path or a WarmStartSettings, not {source!r}")
  exported = os.path.join(os.fsdecode(source), "variables", "variables")
  is_export = checkpoint_management.checkpoint_exists(exported)
  return WarmStartSettings(exported if is_export else os.fsdecode(source))


def _completed(config: RunConfig | None, model_dir: Any) -> RunConfig:
  config = RunConfig() if config is None else config
  if not isinstance(config, RunConfig):
    raise ValueError(f"config must be an instance of `RunConfig`, but provided {config!r}.")
  model_dir = config.model_dir if model_dir is None else os.fsdecode(model_dir)
  if config.model_dir not in (None, model_dir):
    raise ValueError(
      "`model_dir` are set both in constructor and `RunConfig`, but with different values. "
      f"In constructor: '{model_dir}', in `RunConfig`: '{config.model_dir}'"
    )
  if model_dir is None:
    model_dir = tempfile.mkdtemp()
    logging.info("Using temporary folder as model directory: %s", model_dir)
  session_config = config.session_config
  if session_config is None:
    session_config = config_pb2.ConfigProto(allow_soft_placement=True)
  return config.replace(model_dir=model_dir, session_config=session_config)


@tf_export("estimator.Estimator")
class Estimator:
  """Runs a model whose state lives in a folder. Each call builds a new graph and session.

  An `input_fn` returns features, a pair of features and labels, or a Dataset of either. It may
  take any of the arguments `mode`, `params` and `config`.

  Args:
    model_fn: Returns an `EstimatorSpec`. It takes `features`, and any of `labels`, `mode`,
      `params` and `config`.
    model_dir: The folder; by default that of `config`, or a new temporary one.
    config: A `RunConfig`.
    params: Anything that the two functions should know.
    warm_start_from: A checkpoint, a SavedModel or a `WarmStartSettings` with initial values.
  """

  def __init__(
    self,
    model_fn: Callable[..., Any],
    model_dir: Any = None,
    config: RunConfig | None = None,
    params: Any = None,
    warm_start_from: Any = None,
  ) -> None:
    if model_fn is None:
      raise ValueError("model_fn must be provided to Estimator.")
    self._check_model_fn(model_fn, params)
    self._model_fn = model_fn
    self._config = _completed(config, model_dir)
    self._model_dir = self._config.model_dir
    self._params = copy.deepcopy({} if params is None else params)
    self._warm_start_settings = _as_warm_start(warm_start_from)

  def _check_model_fn(self, model_fn: Callable[..., Any], params: Any) -> None:
    names = set(model_fn_lib.argument_names(model_fn))
    if "features" not in names:
      raise ValueError(f"model_fn ({model_fn}) must include features argument.")
    if params is not None and "params" not in names:
      raise ValueError(f"model_fn ({model_fn}) does not include params argument, but got {params}.")
    if unknown := sorted(names - _MODEL_FN_ARGUMENTS):
      raise ValueError(f"model_fn ({model_fn}) has following not expected args: {unknown}")

  @property
  def model_dir(self) -> str:
    return self._model_dir

  @property
  def config(self) -> RunConfig:
    return copy.copy(self._config)

  @property
  def params(self) -> Any:
    return copy.deepcopy(self._params)

  @property
  def model_fn(self) -> Callable[..., EstimatorSpec]:
    """The model's function with `params` bound. It takes `(features, labels, mode, config)`."""
    return self._call_model_fn

  def latest_checkpoint(self) -> str | None:
    """Returns the path of the newest checkpoint, or None."""
    return checkpoint_management.latest_checkpoint(self.model_dir)

  def get_variable_names(self) -> list[str]:
    """Returns the names in the newest checkpoint."""
    return [name for name, _ in checkpoint_utils.list_variables(self._required_checkpoint())]

  def get_variable_value(self, name: str) -> Any:
    """Returns a value from the newest checkpoint."""
    return checkpoint_utils.load_variable(self._required_checkpoint(), name)

  def eval_dir(self, name: str | None = None) -> str:
    """Returns the folder for the events of the evaluations called `name`."""
    return os.path.join(self.model_dir, f"eval_{name}" if name else "eval")

  def train(
    self,
    input_fn: Callable[..., Any],
    hooks: Iterable[Any] | None = None,
    steps: int | None = None,
    max_steps: int | None = None,
    saving_listeners: Iterable[Any] | None = None,
  ) -> Self:
    """Trains on from the newest checkpoint.

    It stops after `steps` more steps, at the global step `max_steps`, when a hook says so, or when
    the input ends. `saving_listeners` are `CheckpointSaverListener`s.
    """
    if self._config.task_type in ("evaluator", "ps"):
      raise ValueError(f"A task of type {self._config.task_type} does not train.")
    if steps is not None and max_steps is not None:
      raise ValueError("Can not provide both steps and max_steps.")
    _check_positive(steps=steps, max_steps=max_steps)
    if max_steps is not None and max_steps <= self._saved_step():
      logging.info("Skipping training since max_steps has already saved.")
      return self
    hooks = [*model_fn_lib.checked_hooks(hooks)]
    if steps or max_steps:
      hooks.append(basic_session_run_hooks.StopAtStepHook(steps, max_steps))
    with self._new_graph(self._device_fn()):
      training_util._get_or_create_global_step_read()
      spec, input_hooks = self._build(input_fn, ModeKeys.TRAIN)
      if self._warm_start_settings and not self.latest_checkpoint():
        warm_starting_util.warm_start(*self._warm_start_settings)
      loops.train(spec, self._config, [*input_hooks, *hooks], list(saving_listeners or ()))
    return self

  def evaluate(
    self,
    input_fn: Callable[..., Any],
    steps: int | None = None,
    hooks: Iterable[Any] | None = None,
    checkpoint_path: Any = None,
    name: str | None = None,
  ) -> dict[str, Any]:
    """Returns the metrics over `steps` batches or the whole input, and writes them as events.

    They include "loss", the mean over the batches, and "global_step". The variables come from
    `checkpoint_path`, the newest checkpoint, or else their initializers.
    """
    _check_positive(steps=steps)
    hooks = [*model_fn_lib.checked_hooks(hooks), evaluation._StopAfterNEvalsHook(steps)]
    with self._new_graph(self._config.device_fn):
      spec, input_hooks = self._build(input_fn, ModeKeys.EVAL)
      path = self._checkpoint_or_warm_start(checkpoint_path)
      results = loops.evaluate(spec, self._config, path, [*input_hooks, *hooks])
      eval_records.write(self.eval_dir(name), results, path)
    return results

  def predict(
    self,
    input_fn: Callable[..., Any],
    predict_keys: Iterable[str] | None = None,
    hooks: Iterable[Any] | None = None,
    checkpoint_path: Any = None,
    yield_single_examples: bool = True,
  ) -> Generator[Any, None, None]:
    """Yields the predictions, or those named in `predict_keys`, by example or by batch."""
    with self._new_graph(self._config.device_fn):
      spec, input_hooks = self._build(input_fn, ModeKeys.PREDICT)
      predictions = loops.select_predictions(spec.predictions, predict_keys)
      hooks = [*input_hooks, *model_fn_lib.checked_hooks(hooks), *spec.prediction_hooks]
      path = self._checkpoint_or_warm_start(checkpoint_path)
      session = loops.prediction_session(spec, self._config, path, hooks)
    # The graph is the default no longer, so the caller's code between two items is unaffected.
    for batch in loops.run_to_end(session, predictions):
      yield from loops.split_batch(batch) if yield_single_examples else [batch]

  def export_saved_model(
    self,
    export_dir_base: Any,
    serving_input_receiver_fn: Callable[[], Any],
    assets_extra: dict[str, Any] | None = None,
    as_text: bool = False,
    checkpoint_path: Any = None,
    experimental_mode: str = ModeKeys.PREDICT,
  ) -> bytes:
    """Writes a SavedModel to a new folder named after the time, and returns that folder.

    Args:
      export_dir_base: The new folder's parent.
      serving_input_receiver_fn: Returns a `ServingInputReceiver`.
      assets_extra: Maps paths under "assets.extra" to the files to copy there.
      as_text: Whether the graph is written as text.
      checkpoint_path: The checkpoint; by default the newest.
      experimental_mode: The mode whose graph is exported.
    """
    if serving_input_receiver_fn is None:
      raise ValueError("An input_receiver_fn must be defined.")
    receivers = {experimental_mode: serving_input_receiver_fn}
    return self.experimental_export_all_saved_models(
      export_dir_base, receivers, assets_extra, as_text, checkpoint_path
    )

  def export_savedmodel(
    self,
    export_dir_base: Any,
    serving_input_receiver_fn: Callable[[], Any],
    assets_extra: dict[str, Any] | None = None,
    as_text: bool = False,
    checkpoint_path: Any = None,
    strip_default_attrs: bool = False,
  ) -> bytes:
    """Like `export_saved_model`, which always leaves out attributes that have their defaults."""
    receivers = {ModeKeys.PREDICT: serving_input_receiver_fn}
    return saved_models.export(
      self, export_dir_base, receivers, assets_extra, as_text, checkpoint_path, strip_default_attrs
    )

  def experimental_export_all_saved_models(
    self,
    export_dir_base: Any,
    input_receiver_fn_map: dict[str, Callable[[], Any]],
    assets_extra: dict[str, Any] | None = None,
    as_text: bool = False,
    checkpoint_path: Any = None,
  ) -> bytes:
    """Like `export_saved_model`, with a graph for each mode in `input_receiver_fn_map`."""
    return saved_models.export(
      self, export_dir_base, input_receiver_fn_map, assets_extra, as_text, checkpoint_path, True
    )

  def _required_checkpoint(self) -> str:
    if (path := self.latest_checkpoint()) is None:
      raise ValueError(f"Could not find trained model in model_dir: {self.model_dir}.")
    return path

  def _saved_step(self) -> int:
    is_saved = self.latest_checkpoint() is not None
    return int(self.get_variable_value(ops.GraphKeys.GLOBAL_STEP)) if is_saved else 0

  def _checkpoint_or_warm_start(self, checkpoint_path: Any) -> str | None:
    path = os.fsdecode(checkpoint_path) if checkpoint_path else self.latest_checkpoint()
    if path is None:
      logging.info("Could not find trained model in model_dir: %s; initialising.", self.model_dir)
      if self._warm_start_settings:
        warm_starting_util.warm_start(*self._warm_start_settings)
    return path

  def _device_fn(self) -> Any:
    config = self._config
    if config.device_fn or not config.num_ps_replicas:
      return config.device_fn
    worker = f"/job:{config.task_type}/task:{config.task_id}"
    return device_setter.replica_device_setter(worker_device=worker, cluster=config.cluster_spec)

  @contextlib.contextmanager
  def _new_graph(self, device_fn: Any = None) -> Iterator[None]:
    graph = ops.Graph()
    graph.seed = self._config.tf_random_seed
    with graph.as_default(), graph.device(device_fn) if device_fn else contextlib.nullcontext():
      training_util.create_global_step()
      yield

  def _build(self, input_fn: Callable[..., Any], mode: str) -> tuple[EstimatorSpec, list[Any]]:
    """Returns the model on the input, and the hooks that start the input."""
    with ops.device("/cpu:0"):
      features, labels, hooks = loops.unpack_input(self._call_input_fn(input_fn, mode))
    labels = None if mode == ModeKeys.PREDICT else labels
    config = self.config
    strategies = {ModeKeys.TRAIN: config.train_distribute, ModeKeys.EVAL: config.eval_distribute}
    with strategy.scope() if (strategy := strategies.get(mode)) else contextlib.nullcontext():
      return self._call_model_fn(features, labels, mode, config), hooks

  def _params_for(self, mode: str) -> Any:
    return self.params

  def _call_input_fn(self, input_fn: Callable[..., Any], mode: str) -> Any:
    if not callable(input_fn):
      raise TypeError(f"input_fn must be a function that builds the input, not {input_fn!r}")
    params = self._params_for(mode)
    return model_fn_lib.call_with(input_fn, mode=mode, params=params, config=self.config)

  def _call_model_fn(self, features: Any, labels: Any, mode: str, config: Any) -> EstimatorSpec:
    if labels is not None and "labels" not in model_fn_lib.argument_names(self._model_fn):
      raise ValueError("model_fn does not take labels, but input_fn returns labels.")
    params = self._params_for(mode)
    spec = model_fn_lib.call_with(
      self._model_fn, features=features, labels=labels, mode=mode, params=params, config=config
    )
    if hasattr(spec, "as_estimator_spec"):
      spec = spec.as_estimator_spec()
    if not isinstance(spec, EstimatorSpec):
      raise ValueError(f"model_fn should return an EstimatorSpec, not {spec!r}.")
    return spec


def _check_positive(**counts: int | None) -> None:
  for name, count in counts.items():
    if count is not None and count <= 0:
      raise ValueError(f"Must specify {name} > 0, given: {count}")


@tf_export("estimator.add_metrics")
def add_metrics(estimator: Estimator, metric_fn: Callable[..., dict[str, Any]]) -> Estimator:
  """Returns an Estimator on the same model and folder that also evaluates `metric_fn`'s metrics.

  `metric_fn` takes any of `features`, `labels`, `predictions` and `config`.
  """
  names = set(model_fn_lib.argument_names(metric_fn))
  if unknown := sorted(names - {"features", "labels", "predictions", "config"}):
    raise ValueError(f"metric_fn ({metric_fn}) has following not expected args: {unknown}")

  def model_fn(features: Any, labels: Any, mode: str, config: RunConfig) -> EstimatorSpec:
    spec = estimator.model_fn(features, labels, mode, config)
    if mode != ModeKeys.EVAL:
      return spec
    more = model_fn_lib.call_with(
      metric_fn, features=features, labels=labels, predictions=spec.predictions, config=config
    )
    return spec._replace(eval_metric_ops=spec.eval_metric_ops | more)

  warm_start = estimator._warm_start_settings
  return Estimator(model_fn, config=estimator.config, warm_start_from=warm_start)
