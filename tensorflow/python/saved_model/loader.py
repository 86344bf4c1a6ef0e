"""Loads SavedModels."""

import os
from collections.abc import Iterable
from typing import Any

from tensorflow.core.protobuf import meta_graph_pb2, saved_model_pb2
from tensorflow.python.framework import graph_io, meta_graph, ops
from tensorflow.python.lib.io import file_io
from tensorflow.python.saved_model import constants, signature_def_utils, utils
from tensorflow.python.training import saver as saver_lib
from tensorflow.python.util import compat
from tensorflow.python.util.tf_export import tf_export

_FILENAMES = constants.SAVED_MODEL_FILENAME_PB, constants.SAVED_MODEL_FILENAME_PBTXT


def _find_file(export_dir: Any) -> str | None:
  paths = (os.path.join(graph_io.as_path(export_dir), name) for name in _FILENAMES)
  return next(filter(file_io.file_exists, paths), None)


@tf_export(
  "saved_model.contains_saved_model",
  "saved_model.maybe_saved_model_directory",
  "saved_model.loader.maybe_saved_model_directory",
)
def maybe_saved_model_directory(export_dir: Any) -> bool:
  """Returns whether a folder has a SavedModel's main file, without reading it."""
  return _find_file(export_dir) is not None


contains_saved_model = maybe_saved_model_directory


def parse_saved_model(export_dir: Any) -> Any:
  """Returns a folder's SavedModel message, or raises OSError."""
  if (path := _find_file(export_dir)) is None:
    folder = graph_io.as_path(export_dir)
    raise OSError(f"SavedModel file does not exist at: {folder}/{{{'|'.join(_FILENAMES)}}}")
  return graph_io.read_message(saved_model_pb2.SavedModel, path)


def get_asset_tensors(
  export_dir: Any, meta_graph_def_to_load: Any, import_scope: str | None = None
) -> dict[str, bytes]:
  """Returns the feeds that give each asset's tensor the path of its file."""
  assets = list(meta_graph_def_to_load.asset_file_def)
  if not assets and (stored := meta_graph_def_to_load.collection_def.get(constants.ASSETS_KEY)):
    assets = [meta_graph_pb2.AssetFileDef.FromString(item.value) for item in stored.any_list.value]
  return {
    ops.prepend_name_scope(asset.tensor_info.name, import_scope): compat.as_bytes(
      os.path.join(utils.get_assets_dir(export_dir), asset.filename)
    )
    for asset in assets
  }


def _find_op(meta_graph_def: Any, scope: str | None, signature: str, *collections: str) -> Any:
  if signature in meta_graph_def.signature_def:
    stored = meta_graph_def.signature_def[signature]
    return signature_def_utils.load_op_from_signature_def(stored, signature, scope)
  for key in collections:
    if key in meta_graph_def.collection_def:
      names = meta_graph_def.collection_def[key].node_list.value
      if len(names) != 1:
        raise RuntimeError(
          f"Expected exactly one SavedModel op under {key!r}. Found: {list(names)}"
        )
      return ops.get_default_graph().as_graph_element(ops.prepend_name_scope(names[0], scope))
  return None


def get_init_op(meta_graph_def: Any, import_scope: str | None = None) -> Any:
  """Returns the default graph's operation to run after the restore, or None."""
  collections = constants.MAIN_OP_KEY, constants.LEGACY_INIT_OP_KEY
  return _find_op(meta_graph_def, import_scope, constants.INIT_OP_SIGNATURE_KEY, *collections)


def get_train_op(meta_graph_def: Any, import_scope: str | None = None) -> Any:
  """Returns the default graph's operation that makes a training step, or None."""
  signature = constants.TRAIN_OP_SIGNATURE_KEY
  return _find_op(meta_graph_def, import_scope, signature, constants.TRAIN_OP_KEY)


@tf_export("saved_model.load", "saved_model.loader.load")
def load(
  sess: Any,
  tags: Iterable[str],
  export_dir: Any,
  import_scope: str | None = None,
  **saver_kwargs: Any,
) -> Any:
  """Adds a saved graph to the session's, restores its variables and runs its main op.

  Args:
    sess: The session.
    tags: All the tags of the graph that is wanted.
    export_dir: The SavedModel's folder.
    import_scope: A name scope for the nodes.
    **saver_kwargs: As for `tf.train.import_meta_graph`, such as `input_map` and `clear_devices`.

  Returns:
    The MetaGraphDef, which has the signatures.
  """
  return SavedModelLoader(export_dir).load(sess, tags, import_scope, **saver_kwargs)


class SavedModelLoader:
  """The steps of `load`, one by one."""

  def __init__(self, export_dir: Any) -> None:
    self.export_dir = export_dir
    self.variables_path = utils.get_variables_path(export_dir)
    self.saved_model = parse_saved_model(export_dir)

  def get_meta_graph_def_from_tags(self, tags: Iterable[str]) -> Any:
    """Returns the MetaGraphDef with exactly these tags, or raises RuntimeError."""
    wanted = {tags} if isinstance(tags, str) else set(tags)
    for candidate in self.saved_model.meta_graphs:
      if set(candidate.meta_info_def.tags) == wanted:
        return candidate
    present = [sorted(stored.meta_info_def.tags) for stored in self.saved_model.meta_graphs]
    raise RuntimeError(
      f"MetaGraphDef associated with tags {str(sorted(wanted))[1:-1]} could not be found in "
      f"SavedModel. Its tag-sets are {present}."
    )

  def load_graph(
    self,
    graph: ops.Graph,
    tags: Iterable[str],
    import_scope: str | None = None,
    **saver_kwargs: Any,
  ) -> tuple[Any, Any]:
    """Returns the imported graph's Saver or None, and the `return_elements` or None."""
    stored = self.get_meta_graph_def_from_tags(tags)
    with graph.as_default():
      scope = meta_graph.reserve_scope(import_scope)
      _, elements = meta_graph.import_scoped_meta_graph_with_return_elements(
        stored, import_scope=scope, **saver_kwargs
      )
      if not stored.saver_def.restore_op_name:
        return None, elements
      return saver_lib.Saver.from_proto(stored.saver_def, import_scope=scope), elements

  def restore_variables(self, sess: Any, saver: Any, import_scope: str | None = None) -> None:
    """Restores with `saver`, which may be None only if there are no variables."""
    if saver is not None:
      saver.restore(sess, self.variables_path)
    elif sess.graph.get_collection(ops.GraphKeys.GLOBAL_VARIABLES, import_scope):
      raise ValueError("No tf.train.Saver object was passed, but the graph has variables.")

  def run_init_ops(self, sess: Any, tags: Iterable[str], import_scope: str | None = None) -> None:
    """Runs the main op, if there is one, with the assets' paths."""
    stored = self.get_meta_graph_def_from_tags(tags)
    with sess.graph.as_default():
      init_op = get_init_op(stored, import_scope)
    if init_op is not None:
      sess.run(init_op, get_asset_tensors(self.export_dir, stored, import_scope))

  def load(
    self, sess: Any, tags: Iterable[str], import_scope: str | None = None, **saver_kwargs: Any
  ) -> Any:
    """Takes all the steps, and returns the MetaGraphDef."""
    stored = self.get_meta_graph_def_from_tags(tags)
    tags = stored.meta_info_def.tags
    with sess.graph.as_default():
      scope = meta_graph.reserve_scope(import_scope)
      saver, _ = self.load_graph(sess.graph, tags, scope, **saver_kwargs)
      if saver is not None:
        self.restore_variables(sess, saver, scope)
      self.run_init_ops(sess, tags, scope)
    return stored
