"""Adds the operations that save and restore."""

import uuid
from collections.abc import Iterator, Sequence
from typing import Any

from tensorflow.core.protobuf import saver_pb2
from tensorflow.python.framework import constant_op, device, ops
from tensorflow.python.framework.ops import Operation, Tensor
from tensorflow.python.ops import array_ops, control_flow_ops, gen_io_ops, string_ops
from tensorflow.python.training.saving import saveable_object, saveable_object_util
from tensorflow.python.training.saving.saveable_object_util import set_cpu0, static_bytes

SaverDef = saver_pb2.SaverDef
_Saveables = Sequence[saveable_object.SaveableObject]

# A variable that has a value holds it until the restored one arrives. So a large model is restored
# a batch at a time, which bounds the memory that is needed twice.
_BATCHES = 16
_LEAST_BATCH_BYTES = 32 << 20


def _batches(saveables: _Saveables, one_by_one: bool) -> Iterator[_Saveables]:
  limit = max(static_bytes(saveables) // _BATCHES, _LEAST_BATCH_BYTES)
  start = held = 0
  for index, saveable in enumerate(saveables):
    size = static_bytes([saveable])
    if index > start and (one_by_one or held + size > limit):
      yield saveables[start:index]
      start, held = index, 0
    held += size
  yield saveables[start:]


def _after(updates: Sequence[Any], value: Tensor, name: str | None = None) -> Tensor:
  with ops.control_dependencies(updates):
    return array_ops.identity(value, name=name)


def _read(filename: Tensor, specs: Sequence[saveable_object.SaveSpec]) -> list[Tensor]:
  names, slices = [spec.name for spec in specs], [spec.slice_spec for spec in specs]
  return gen_io_ops.restore_v2(filename, names, slices, [spec.dtype.base_dtype for spec in specs])


class BaseSaverBuilder:
  """Builds a Saver's part of the graph. A subclass may replace `save_op` and `restore_op`."""

  SaveSpec = saveable_object.SaveSpec
  SaveableObject = saveable_object.SaveableObject
  VariableSaveable = saveable_object_util.ReferenceVariableSaveable
  ResourceVariableSaveable = saveable_object_util.ResourceVariableSaveable
  OpListToDict = staticmethod(saveable_object_util.op_list_to_dict)

  def __init__(self, write_version: int = SaverDef.V2) -> None:
    if write_version not in (SaverDef.V1, SaverDef.V2):
      raise ValueError(f"write_version must be SaverDef.V1 or SaverDef.V2, not {write_version}")
    self._write_version = write_version

  def save_op(self, filename_tensor: Tensor, saveables: _Saveables) -> Operation:
    """Returns an operation that writes one file, or one shard."""
    specs = [spec for saveable in saveables for spec in saveable.specs]
    names, slices = [spec.name for spec in specs], [spec.slice_spec for spec in specs]
    values = [spec.tensor for spec in specs]
    if self._write_version == SaverDef.V1:
      return gen_io_ops.save_slices(filename_tensor, names, slices, values, name="save")
    return gen_io_ops.save_v2(filename_tensor, names, slices, values)

  def restore_op(self, filename_tensor: Tensor, saveable: Any, preferred_shard: int) -> list[Any]:
    """Returns the saved value of each of a SaveableObject's specs."""
    return _read(filename_tensor, saveable.specs)

  def bulk_restore(
    self,
    filename_tensor: Tensor,
    saveables: _Saveables,
    preferred_shard: int,
    restore_sequentially: bool,
  ) -> list[Tensor]:
    """Returns the saved values of all their specs."""
    values = []
    for saveable in saveables:
      with ops.device(set_cpu0(saveable.device)):
        values += self.restore_op(filename_tensor, saveable, preferred_shard)
    return values

  def sharded_filename(self, filename_tensor: Tensor, shard: int, num_shards: Any) -> Tensor:
    """Returns the name of one shard."""
    return gen_io_ops.sharded_filename(filename_tensor, shard, num_shards)

  def build(
    self,
    names_to_saveables: Any,
    reshape: bool = False,
    sharded: bool = False,
    max_to_keep: int | None = 5,
    keep_checkpoint_every_n_hours: float = 10000.0,
    name: str | None = None,
    restore_sequentially: bool = False,
    filename: str | None = "model",
  ) -> Any:
    """Adds the operations, and returns a SaverDef that names them. See `tf.train.Saver`."""
    saveables = saveable_object_util.validate_and_slice_inputs(names_to_saveables)
    graph = ops._get_graph_from_inputs([saveable.op for saveable in saveables])
    with graph.as_default(), ops.name_scope(name, "save"):
      # Two nodes, since programs feed the second by its name, "save/Const:0".
      path = array_ops.placeholder_with_default(filename or "model", (), name="filename")
      path = array_ops.placeholder_with_default(path, (), name="Const")
      if sharded:
        shards = _by_device(saveables)
        saved = self._save_shards(path, shards)
        parts = []
        for index, (home, shard) in enumerate(shards.items()):
          with ops.device(home):
            updates = self._restore(path, shard, index, reshape, restore_sequentially)
            parts.append(control_flow_ops.group(*updates, name="restore_shard"))
      else:
        saved = self._save(path, saveables)
        parts = self._restore(path, saveables, -1, reshape, restore_sequentially)
      restored = control_flow_ops.group(*parts, name="restore_all")
    return SaverDef(
      filename_tensor_name=path.name,
      save_tensor_name=saved.name,
      restore_op_name=restored.name,
      max_to_keep=max_to_keep or 0,
      sharded=sharded,
      keep_checkpoint_every_n_hours=keep_checkpoint_every_n_hours,
      version=self._write_version,
    )

  def _save(self, path: Tensor, saveables: _Saveables) -> Tensor:
    return _after([self.save_op(path, saveables)], path, "control_dependency")

  def _save_shards(self, path: Tensor, shards: dict[str, list[Any]]) -> Tensor:
    merges = self._write_version == SaverDef.V2
    prefix = string_ops.string_join([path, f"_temp_{uuid.uuid4().hex}/part"]) if merges else path
    count = constant_op.constant(len(shards), name="num_shards")
    written = []
    for index, (home, shard) in enumerate(shards.items()):
      with ops.device(set_cpu0(home)):
        written.append(self._save(self.sharded_filename(prefix, index, count), shard))
    with ops.device(set_cpu0(list(shards)[-1])), ops.control_dependencies(written):
      if merges:
        return _after([gen_io_ops.merge_v2_checkpoints(written, path)], path)
      return gen_io_ops.sharded_filespec(path, count)

  def _restore(
    self, path: Tensor, saveables: _Saveables, shard: int, reshape: bool, sequentially: bool
  ) -> list[Any]:
    updates: list[Any] = []
    previous: list[Any] = []
    for batch in _batches(saveables, sequentially):
      with ops.control_dependencies(previous):
        values = iter(self.bulk_restore(path, batch, shard, sequentially))
      previous = []
      for saveable in batch:
        shapes = [_shape_of(spec.tensor) for spec in saveable.specs] if reshape else None
        previous.append(saveable.restore([next(values) for _ in saveable.specs], shapes))
      updates += previous
    return updates


class BulkSaverBuilder(BaseSaverBuilder):
  """The default builder, which reads many tensors with one operation."""

  def bulk_restore(
    self,
    filename_tensor: Tensor,
    saveables: _Saveables,
    preferred_shard: int,
    restore_sequentially: bool,
  ) -> list[Tensor]:
    with ops.device("/cpu:0"):
      return _read(filename_tensor, [spec for saveable in saveables for spec in saveable.specs])


def _shape_of(value: Tensor) -> Any:
  return value.shape.as_list() if value.shape.is_fully_defined() else array_ops.shape(value)


def _by_device(saveables: _Saveables) -> dict[str, list[Any]]:
  """Groups them by their devices, in order."""
  shards: dict[str, list[Any]] = {}
  for saveable in saveables:
    homes = {device.canonical_name(spec.device) for spec in saveable.specs}
    if len(homes) != 1:
      raise ValueError(f"All tensors of {saveable.name} must be on the same device: {homes}")
    shards.setdefault(homes.pop(), []).append(saveable)
  return dict(sorted(shards.items()))
