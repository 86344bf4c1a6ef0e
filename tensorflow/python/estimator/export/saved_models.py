"""Writes an Estimator's graphs and checkpoint as a SavedModel."""

import os
import time
from collections.abc import Callable
from typing import Any

from tensorflow.python.client import session as session_lib
from tensorflow.python.estimator.export import export_output
from tensorflow.python.estimator.model_fn import EstimatorSpec, ModeKeys
from tensorflow.python.framework import constant_op, errors, ops
from tensorflow.python.lib.io import file_io
from tensorflow.python.ops import variables
from tensorflow.python.platform import tf_logging as logging
from tensorflow.python.saved_model import builder as builder_lib
from tensorflow.python.saved_model import signature_def_utils, tag_constants
from tensorflow.python.training import saver as saver_lib
from tensorflow.python.training.scaffold import Scaffold
from tensorflow.python.util import compat

# The first graph writes the variables, so the mode that has the most comes first.
_TAGS = {
  ModeKeys.TRAIN: tag_constants.TRAINING,
  ModeKeys.EVAL: tag_constants.EVAL,
  ModeKeys.PREDICT: tag_constants.SERVING,
}


def versions(export_dir_base: str) -> list[int]:
  """Returns the numbers of the finished exports in a folder, oldest first."""
  names = (name.rstrip("/") for name in file_io.list_directory(export_dir_base))
  return sorted(int(name) for name in names if name.isdecimal())


def export(
  estimator: Any,
  export_dir_base: Any,
  receiver_fns: dict[str, Callable[[], Any]],
  assets_extra: dict[str, Any] | None,
  as_text: bool,
  checkpoint_path: Any,
  strip_default_attrs: bool,
) -> bytes:
  """Returns the new folder, which gets its name only when it is complete."""
  if not receiver_fns or receiver_fns.keys() - _TAGS.keys():
    raise ValueError(f"No valid modes for exporting found. Got {list(receiver_fns)}.")
  if not (checkpoint_path or estimator._warm_start_settings):
    checkpoint_path = estimator._required_checkpoint()
  base = os.fsdecode(export_dir_base)
  file_io.recursive_create_dir(base)
  version = max([int(time.time()), *(old + 1 for old in versions(base))])
  folder, draft = os.path.join(base, str(version)), os.path.join(base, f"temp-{version}")
  builder = builder_lib.SavedModelBuilder(draft)
  try:
    for i, mode in enumerate(mode for mode in _TAGS if mode in receiver_fns):
      with estimator._new_graph():
        receiver = receiver_fns[mode]()
        labels = getattr(receiver, "labels", None)
        spec = estimator._call_model_fn(receiver.features, labels, mode, estimator.config)
        path = estimator._checkpoint_or_warm_start(checkpoint_path)
        is_serving = mode == ModeKeys.PREDICT
        signatures = (_serving_signatures if is_serving else _supervised_signature)(spec, receiver)
        if mode == ModeKeys.TRAIN:
          builder._add_train_op(spec.train_op)
        graph: dict[str, Any] = {
          "tags": [_TAGS[mode]],
          "signature_def_map": signatures,
          "assets_collection": ops.get_collection(ops.GraphKeys.ASSET_FILEPATHS),
          "main_op": spec.scaffold.local_init_op or Scaffold.default_local_init_op(),
          "saver": spec.scaffold.saver or saver_lib.Saver(sharded=True),
          "strip_default_attrs": strip_default_attrs,
        }
        if i:
          builder.add_meta_graph(**graph)
          continue
        with session_lib.Session(config=estimator.config.session_config) as session:
          _load(session, graph["saver"], path)
          builder.add_meta_graph_and_variables(session, **graph)
    builder.save(as_text)
    for name, source in (assets_extra or {}).items():
      target = os.path.join(draft, "assets.extra", os.fsdecode(name))
      file_io.recursive_create_dir(os.path.dirname(target))
      file_io.copy(source, target)
  except BaseException:
    file_io.delete_recursively(draft)
    raise
  file_io.rename(draft, folder)
  return compat.as_bytes(folder)


def _load(session: Any, saver: Any, path: str | None) -> None:
  if path is None:  # The initializers warm-start.
    session.run(variables.global_variables_initializer())
    return
  try:
    saver.restore(session, path)
  except errors.NotFoundError as error:
    raise ValueError(f"Could not load all requested variables from {path}: {error}") from None


def _serving_signatures(spec: EstimatorSpec, receiver: Any) -> dict[str, Any]:
  inputs = {"": receiver.receiver_tensors}
  inputs |= {f"{key}:": v for key, v in (receiver.receiver_tensors_alternatives or {}).items()}
  signatures = {}
  for prefix, tensors in inputs.items():
    for key, output in spec.export_outputs.items():
      try:
        signatures[prefix + key] = output.as_signature_def(tensors)
      except ValueError as error:
        logging.info("The signature %s is left out of the export: %s", prefix + key, error)
  return signatures


def _supervised_signature(spec: EstimatorSpec, receiver: Any) -> dict[str, Any]:
  named = export_output.named_tensors(spec.predictions, "predictions")
  is_dict = isinstance(spec.predictions, dict)
  predictions = {f"predictions/{key}" if is_dict else key: value for key, value in named.items()}
  metrics: dict[str, Any] = {}
  for key, (value, update) in spec.eval_metric_ops.items():
    if isinstance(update, ops.Operation):  # A signature holds only tensors.
      with ops.control_dependencies([update]):
        update = constant_op.constant([], name="metric_op_wrapper")
    metrics |= {f"metrics/{key}/value": value, f"metrics/{key}/update_op": update}
  define = (
    signature_def_utils.supervised_train_signature_def
    if spec.mode == ModeKeys.TRAIN
    else signature_def_utils.supervised_eval_signature_def
  )
  return {spec.mode: define(receiver.receiver_tensors, {"loss": spec.loss}, predictions, metrics)}
