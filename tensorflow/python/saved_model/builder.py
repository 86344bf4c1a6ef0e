"""Writes SavedModels."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from google.protobuf import any_pb2

from tensorflow.core.protobuf import meta_graph_pb2, saved_model_pb2
from tensorflow.python.framework import dtypes, graph_io, ops, tensor_util
from tensorflow.python.lib.io import file_io
from tensorflow.python.saved_model import constants, utils
from tensorflow.python.training import saver as saver_lib
from tensorflow.python.util import compat
from tensorflow.python.util.tf_export import tf_export


@tf_export("saved_model.Builder", "saved_model.builder.SavedModelBuilder")
class SavedModelBuilder:
  """Writes one or more graphs, which share their variables and assets, to a new or empty folder.

      builder = tf.saved_model.Builder("export/1")
      builder.add_meta_graph_and_variables(sess, ["serve"], {"serving_default": signature})
      builder.save()

  The folder is a SavedModel only once `save` has returned.
  """

  def __init__(self, export_dir: Any) -> None:
    self._export_dir = graph_io.as_path(export_dir)
    self._saved_model = saved_model_pb2.SavedModel(
      saved_model_schema_version=constants.SAVED_MODEL_SCHEMA_VERSION
    )
    self._has_saved_variables = False
    self._asset_sources: dict[str, str] = {}  # A name in the assets folder -> its original's path.
    if file_io.file_exists(self._export_dir) and file_io.list_directory(self._export_dir):
      raise AssertionError(
        "Export directory already exists, and isn't empty. Please choose a different export "
        f"directory, or delete all the contents of the specified directory: {self._export_dir}"
      )
    file_io.recursive_create_dir(self._export_dir)

  def add_meta_graph_and_variables(
    self,
    sess: Any,
    tags: Iterable[str],
    signature_def_map: Mapping[str, Any] | None = None,
    assets_collection: Iterable[ops.Tensor] | None = None,
    legacy_init_op: ops.Operation | None = None,
    clear_devices: bool = False,
    main_op: ops.Operation | None = None,
    strip_default_attrs: bool = False,
    saver: Any = None,
  ) -> None:
    """Adds the session's graph, and writes its variables. Call it once, and first.

    Args:
      sess: The session that holds the variables.
      tags: The strings by which a loader picks this graph.
      signature_def_map: SignatureDefs by name.
      assets_collection: String constants that name files. The files are copied, and the constants
        are fed the copies' paths when `main_op` runs.
      legacy_init_op: An older spelling of `main_op`.
      clear_devices: Whether to forget where nodes are placed.
      main_op: What a loader runs after it has restored the variables.
      strip_default_attrs: Whether to leave out attributes that have their default values.
      saver: What saves and restores the variables; by default, a new one for all of them.
    """
    if self._has_saved_variables:
      raise AssertionError(
        "Graph state including variables and assets has already been saved. "
        "Please invoke `add_meta_graph()` instead."
      )
    _check_signatures(signature_def_map or {})
    with sess.graph.as_default():
      saver = self._prepare(assets_collection, main_op or legacy_init_op, saver)
      utils.get_or_create_variables_dir(self._export_dir)
      path = utils.get_variables_path(self._export_dir)
      saver.save(sess, path, write_meta_graph=False, write_state=False)
      self._add(saver, tags, signature_def_map or {}, clear_devices, strip_default_attrs)
    self._has_saved_variables = True

  def add_meta_graph(
    self,
    tags: Iterable[str],
    signature_def_map: Mapping[str, Any] | None = None,
    assets_collection: Iterable[ops.Tensor] | None = None,
    legacy_init_op: ops.Operation | None = None,
    clear_devices: bool = False,
    main_op: ops.Operation | None = None,
    strip_default_attrs: bool = False,
    saver: Any = None,
  ) -> None:
    """Adds the default graph, which will use the variables that were written already."""
    if not self._has_saved_variables:
      raise AssertionError(
        "Graph state including variables and assets has not been saved yet. "
        "Please invoke `add_meta_graph_and_variables()` first."
      )
    _check_signatures(signature_def_map or {})
    saver = self._prepare(assets_collection, main_op or legacy_init_op, saver)
    self._add(saver, tags, signature_def_map or {}, clear_devices, strip_default_attrs)

  def save(self, as_text: bool = False) -> bytes:
    """Writes the graphs, and returns that file's path."""
    name = constants.SAVED_MODEL_FILENAME_PBTXT if as_text else constants.SAVED_MODEL_FILENAME_PB
    path = os.path.join(self._export_dir, name)
    graph_io.write_message(self._saved_model, path, as_text)
    return compat.as_bytes(path)

  def _add_train_op(self, train_op: Any) -> None:
    """Records, in the default graph, the operation or tensor that makes a training step."""
    if train_op is not None:
      if not isinstance(train_op, ops.Tensor | ops.Operation):
        raise TypeError(f"train_op needs to be a Tensor or Op: {train_op!r}")
      ops.add_to_collection(constants.TRAIN_OP_KEY, train_op)

  def _prepare(self, assets: Iterable[ops.Tensor] | None, main_op: Any, saver: Any) -> Any:
    """Fills the collections that a loader reads, and returns the saver."""
    if main_op is not None:
      if not isinstance(main_op, ops.Operation):
        raise TypeError(f"main_op needs to be an Operation: {main_op!r}")
      for key in constants.MAIN_OP_KEY, constants.LEGACY_INIT_OP_KEY:
        if any(op is not main_op for op in ops.get_collection(key)):
          raise ValueError(
            f"Graph already contains one or more main ops under the collection {key}."
          )
      ops.get_collection_ref(constants.MAIN_OP_KEY)[:] = [main_op]
    if assets is not None:
      ops.get_collection_ref(constants.ASSETS_KEY)[:] = map(self._add_asset, assets)
    return saver or saver_lib.Saver(sharded=True, allow_empty=True)

  def _add_asset(self, tensor: Any) -> Any:
    is_string = isinstance(tensor, ops.Tensor) and tensor.dtype == dtypes.string
    if not is_string or tensor.op.type != "Const" or tensor.shape.num_elements() != 1:
      raise TypeError(f"An asset must be a constant that holds one path, not {tensor!r}.")
    source = compat.as_text(tensor_util.constant_value(tensor).item())
    name = base = os.path.basename(source)
    clashes = 0
    while name in self._asset_sources and not _is_same_file(source, self._asset_sources[name]):
      clashes += 1
      name = f"{base}_{clashes}"
    if name not in self._asset_sources:
      file_io.copy(source, os.path.join(utils.get_or_create_assets_dir(self._export_dir), name))
      self._asset_sources[name] = source
    packed = any_pb2.Any()
    packed.Pack(meta_graph_pb2.AssetFileDef(filename=name, tensor_info={"name": tensor.name}))
    return packed

  def _add(
    self,
    saver: Any,
    tags: Iterable[str],
    signatures: Mapping[str, Any],
    clear_devices: bool,
    strip_default_attrs: bool,
  ) -> None:
    meta_graph_def = saver.export_meta_graph(
      clear_devices=clear_devices, strip_default_attrs=strip_default_attrs
    )
    meta_graph_def.meta_info_def.tags.extend([tags] if isinstance(tags, str) else tags)
    for key, signature in signatures.items():
      meta_graph_def.signature_def[key].CopyFrom(signature)
    self._saved_model.meta_graphs.append(meta_graph_def)


def _is_same_file(first: str, second: str) -> bool:
  return first == second or file_io.filecmp(first, second)


def _check_signatures(signatures: Mapping[str, Any]) -> None:
  for key, signature in signatures.items():
    if key in (constants.INIT_OP_SIGNATURE_KEY, constants.TRAIN_OP_SIGNATURE_KEY):
      raise KeyError(f'SignatureDef map key "{key}" is reserved. Please use a different key.')
    for name, info in (*signature.inputs.items(), *signature.outputs.items()):
      if info.WhichOneof("encoding") is None or not info.dtype:
        raise AssertionError(
          f"The TensorInfo {name!r} of the signature {key!r} lacks its dtype or its name."
        )
