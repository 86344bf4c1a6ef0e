"""Policies for exporting a model while it is trained."""

import abc
import os
from collections.abc import Callable
from typing import Any

from tensorflow.python.estimator import eval_records
from tensorflow.python.estimator.export import saved_models
from tensorflow.python.lib.io import file_io
from tensorflow.python.util.tf_export import tf_export

_Metrics = dict[str, Any]


@tf_export("estimator.Exporter")
class Exporter(abc.ABC):
  """Is offered each evaluated checkpoint."""

  @property
  @abc.abstractmethod
  def name(self) -> str:
    """The name of its folder, under "export" in the model's."""

  @abc.abstractmethod
  def export(
    self,
    estimator: Any,
    export_path: Any,
    checkpoint_path: Any,
    eval_result: _Metrics,
    is_the_final_export: bool,
  ) -> Any:
    """Returns the folder that it wrote under `export_path`, or None."""


def remove_old_exports(export_path: Any, keep: int | None) -> None:
  """Leaves the newest `keep` exports in a folder; None leaves all."""
  base = os.fsdecode(export_path)
  for version in saved_models.versions(base)[:-keep] if keep else ():
    file_io.delete_recursively(os.path.join(base, str(version)))


@tf_export("estimator.LatestExporter")
class LatestExporter(Exporter):
  """Exports after each evaluation, and keeps the newest `exports_to_keep`; None keeps all."""

  def __init__(
    self,
    name: str,
    serving_input_receiver_fn: Any,
    assets_extra: Any = None,
    as_text: bool = False,
    exports_to_keep: int | None = 5,
  ) -> None:
    if exports_to_keep is not None and exports_to_keep <= 0:
      raise ValueError(f"`exports_to_keep`, if provided, must be positive: {exports_to_keep}")
    self._name = name
    self._options = serving_input_receiver_fn, assets_extra, as_text
    self._exports_to_keep = exports_to_keep

  @property
  def name(self) -> str:
    return self._name

  def export(
    self,
    estimator: Any,
    export_path: Any,
    checkpoint_path: Any,
    eval_result: _Metrics,
    is_the_final_export: bool,
  ) -> bytes | None:
    if not self._wants(estimator, eval_result, is_the_final_export):
      return None
    folder = estimator.export_saved_model(export_path, *self._options, checkpoint_path)
    remove_old_exports(export_path, self._exports_to_keep)
    return folder

  def _wants(self, estimator: Any, metrics: _Metrics, is_final: bool) -> bool:
    return True


@tf_export("estimator.FinalExporter")
class FinalExporter(LatestExporter):
  """Exports once the training has reached its `max_steps`."""

  def __init__(
    self, name: str, serving_input_receiver_fn: Any, assets_extra: Any = None, as_text: bool = False
  ) -> None:
    super().__init__(name, serving_input_receiver_fn, assets_extra, as_text, None)

  def _wants(self, estimator: Any, metrics: _Metrics, is_final: bool) -> bool:
    return is_final


def _loss_smaller(best_eval_result: _Metrics, current_eval_result: _Metrics) -> bool:
  return current_eval_result["loss"] < best_eval_result["loss"]


@tf_export("estimator.BestExporter")
class BestExporter(LatestExporter):
  """Exports when `compare_fn(best_eval_result, current_eval_result)` says that the model improved.

  By default that means a smaller loss. The evaluations of earlier runs are read from the event
  files that match `event_file_pattern` in the model's folder.
  """

  def __init__(
    self,
    name: str = "best_exporter",
    serving_input_receiver_fn: Any = None,
    event_file_pattern: str | None = "eval/*.tfevents.*",
    compare_fn: Callable[[_Metrics, _Metrics], bool] = _loss_smaller,
    assets_extra: Any = None,
    as_text: bool = False,
    exports_to_keep: int | None = 5,
  ) -> None:
    if not callable(compare_fn):
      raise ValueError(f"`compare_fn` must be a function, not {compare_fn!r}")
    super().__init__(name, serving_input_receiver_fn, assets_extra, as_text, exports_to_keep)
    self._event_file_pattern = event_file_pattern
    self._compare_fn = compare_fn
    self._model_dir: str | None = None
    self._best: _Metrics | None = None

  def _wants(self, estimator: Any, metrics: _Metrics, is_final: bool) -> bool:
    if self._model_dir != estimator.model_dir:
      self._model_dir, self._best = estimator.model_dir, None
      if self._event_file_pattern:
        past = eval_records.read(estimator.model_dir, self._event_file_pattern)
        for step, result in past.items():
          if step != metrics.get("global_step"):  # This evaluation is among them already.
            self._improves(result)
    return self._improves(metrics)

  def _improves(self, metrics: _Metrics) -> bool:
    is_better = self._best is None or self._compare_fn(self._best, metrics)
    if is_better:
      self._best = metrics
    return is_better
