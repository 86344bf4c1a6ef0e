"""The ways to make a Predictor."""

import tempfile
from collections.abc import Callable, Mapping
from typing import Any

from tensorflow.contrib.predictor.predictor import Predictor
from tensorflow.python.client import session
from tensorflow.python.framework import ops
from tensorflow.python.saved_model import loader, signature_constants, tag_constants, utils
from tensorflow.python.tools import command_line


def from_saved_model(
  export_dir: Any,
  signature_def_key: str | None = None,
  signature_def: Any = None,
  input_names: Mapping[str, str] | None = None,
  output_names: Mapping[str, str] | None = None,
  tags: str | None = None,
  graph: ops.Graph | None = None,
  config: Any = None,
) -> Predictor:
  """Loads a SavedModel as a Predictor.

  Args:
    export_dir: The SavedModel's folder.
    signature_def_key: The name of one of its signatures; by default, "serving_default".
    signature_def: A SignatureDef to use instead.
    input_names: The names of the tensors to feed, by key, instead of a signature.
    output_names: The names of the tensors to fetch. It goes with `input_names`.
    tags: The graph's tags, comma-separated; by default, "serve".
    graph: The graph to load into; by default, a new one.
    config: The session's ConfigProto.
  """
  if (input_names is None) != (output_names is None):
    raise ValueError("input_names and output_names must both be provided or both be unspecified.")
  if sum(x is not None for x in (signature_def_key, signature_def, input_names)) > 1:
    raise ValueError("Specify at most one of signature_def_key, signature_def and input_names.")
  sess = session.Session(graph=graph or ops.Graph(), config=config)
  stored = loader.load(sess, command_line.split_names(tags or tag_constants.SERVING), export_dir)
  if input_names is not None and output_names is not None:
    inputs, outputs = (
      {key: utils.TensorInfo(name=name) for key, name in names.items()}
      for names in (input_names, output_names)
    )
  else:
    key = signature_def_key or signature_constants.DEFAULT_SERVING_SIGNATURE_DEF_KEY
    if (signature_def := signature_def or stored.signature_def.get(key)) is None:
      raise ValueError(
        f"Got signature_def_key {key!r}. Available signatures are {sorted(stored.signature_def)}."
      )
    inputs, outputs = signature_def.inputs, signature_def.outputs
  feeds, fetches = (
    {key: utils.get_tensor_from_tensor_info(info, sess.graph) for key, info in infos.items()}
    for infos in (inputs, outputs)
  )
  return Predictor(sess, feeds, fetches)


def from_estimator(
  estimator: Any,
  serving_input_receiver_fn: Callable[[], Any],
  output_key: str | None = None,
  graph: ops.Graph | None = None,
  config: Any = None,
) -> Predictor:
  """Returns a Predictor of an Estimator's latest checkpoint, for its export output `output_key`."""
  with tempfile.TemporaryDirectory() as folder:
    export_dir = estimator.export_saved_model(folder, serving_input_receiver_fn)
    return from_saved_model(export_dir, output_key, graph=graph, config=config)
