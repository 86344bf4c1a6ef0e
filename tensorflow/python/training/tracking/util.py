"""`tf.train.Checkpoint`."""

import os
from collections.abc import Mapping
from typing import Any, Self

from tensorflow.python.framework import constant_op, dtypes, ops
from tensorflow.python.lib.io.handles import Path
from tensorflow.python.ops import control_flow_ops, resource_variable_ops
from tensorflow.python.ops.variable_base import Variable
from tensorflow.python.training import checkpoint_management
from tensorflow.python.training.py_checkpoint_reader import CheckpointReader
from tensorflow.python.training.saver import Saver
from tensorflow.python.training.saving import saveable_object, saveable_object_util
from tensorflow.python.training.tracking import base, data_structures, graph_view, tracking
from tensorflow.python.training.tracking.graph_view import Value
from tensorflow.python.util.tf_export import tf_export


def _or_default(session: Any) -> Any:
  session = session or ops.get_default_session()
  if session is None:
    raise ValueError("There is no default session: pass `session`, or use `with tf.Session():`.")
  return session


class _Description(saveable_object.SaveableObject):
  """The serialized graph of objects, which is written but never restored."""

  def __init__(self, serialized: bytes) -> None:
    with ops.device("/cpu:0"):
      tensor = constant_op.constant(serialized)
    key = base.OBJECT_GRAPH_PROTO_KEY
    super().__init__(tensor, [saveable_object.SaveSpec(tensor, "", key)], key)

  def restore(self, restored_tensors: Any, restored_shapes: Any) -> Any:
    return control_flow_ops.no_op()


class TrackableSaver:
  """Saves and restores what `root` reaches. The graph grows only when the objects have changed."""

  def __init__(self, root: Any) -> None:
    self.root = root
    self._savers: dict[Any, tuple[Saver, Any]] = {}

  def saver_for(self, values: Mapping[str, Value], description: bytes | None = None) -> Saver:
    signature = description, *((key, value.identity) for key, value in values.items())
    if signature not in self._savers:
      with ops.init_scope():
        named = {key: value.saveable(key) for key, value in values.items()}
        if description is not None:
          named[base.OBJECT_GRAPH_PROTO_KEY] = _Description(description)
        # Holding `values` keeps the objects alive, so that their ids stay theirs.
        self._savers[signature] = Saver(named, sharded=True, allow_empty=True), values
    return self._savers[signature][0]

  def save(self, file_prefix: Path, session: Any = None) -> str:
    """Writes a checkpoint at exactly `file_prefix`, and returns that."""
    session = _or_default(session)
    with session.graph.as_default():
      graph, values = graph_view.describe(self.root)
      saver = self.saver_for(values, graph.SerializeToString())
    saver.save(session, file_prefix, latest_filename=".", write_meta_graph=False, write_state=False)
    return os.fsdecode(file_prefix)

  def restore(self, save_path: Path | None) -> "LoadStatus":
    """See `Checkpoint.restore`."""
    return LoadStatus(self, None if save_path is None else os.fsdecode(save_path))


class LoadStatus:
  """A restore that is yet to be run. Each method looks at the objects as they are by then."""

  def __init__(self, saver: TrackableSaver, path: str | None) -> None:
    self._saver = saver
    self._path = path
    self._stored = None if path is None else graph_view.read_object_graph(path)
    self._saver.saver_for(self._matched())  # Now, in case the graph is finalised next.

  def _existing(self) -> dict[str, Value]:
    return graph_view.describe(self._saver.root)[1]

  def _matched(self) -> dict[str, Value]:
    if self._path is None:
      return {}
    if self._stored is not None:
      return graph_view.match(self._saver.root, self._stored)
    reader = CheckpointReader(self._path)
    by_name = {
      name: value
      for value in self._existing().values()
      for name in saveable_object_util.op_list_to_dict([value.saveable()])
    }
    return {name: value for name, value in by_name.items() if reader.has_tensor(name)}

  def _unmatched(self) -> dict[str, Value]:
    matched = {value.identity for value in self._matched().values()}
    return {key: value for key, value in self._existing().items() if value.identity not in matched}

  def assert_nontrivial_match(self) -> Self:
    """Raises AssertionError unless some value is matched."""
    if self._path is None:
      raise AssertionError("No checkpoint specified (save_path=None); nothing is being restored.")
    if not self._matched():
      raise AssertionError(f"Nothing except the root object matched a value in {self._path}.")
    return self

  def assert_existing_objects_matched(self) -> Self:
    """Raises AssertionError unless the checkpoint has a value for each object that needs one."""
    if self._path is None:
      self.assert_nontrivial_match()
    if keys := [key for key in self._unmatched() if not key.startswith("save_counter/")]:
      raise AssertionError(f"Some Python objects were not bound to checkpointed values: {keys}")
    return self

  def assert_consumed(self) -> Self:
    """Also raises AssertionError if the checkpoint has a value that no object takes."""
    self.assert_existing_objects_matched()
    nodes = self._stored.nodes if self._stored is not None else ()
    saved = {a.checkpoint_key for node in nodes for a in node.attributes if not a.optional_restore}
    if keys := sorted(saved - self._matched().keys()):
      raise AssertionError(f"Unresolved object in checkpoint {self._path}: {keys}")
    return self

  def expect_partial(self) -> Self:
    """Says that unused values are expected. They are never warned of, so this changes nothing."""
    return self

  def run_restore_ops(self, session: Any = None) -> None:
    """Restores the values that are matched."""
    if self._path is None:
      self.assert_nontrivial_match()
    session = _or_default(session)
    with session.graph.as_default():
      self._saver.saver_for(self._matched()).restore(session, self._path)

  def initialize_or_restore(self, session: Any = None) -> None:
    """Restores the values that are matched, and initialises the other variables."""
    session = _or_default(session)
    if self._path is not None:
      self.run_restore_ops(session)
    with session.graph.as_default():
      owners = [value.owner for value in self._unmatched().values()]
    session.run([owner.initializer for owner in owners if hasattr(owner, "initializer")])


@tf_export("train.Checkpoint")
class Checkpoint(tracking.AutoTrackable):
  """Saves objects by the attributes that lead to them, whatever their variables are called.

      checkpoint = tf.train.Checkpoint(model=model, optimizer=optimizer)
      with tf.Session():
        checkpoint.restore(tf.train.latest_checkpoint("run")).initialize_or_restore()
        checkpoint.save("run/ckpt")

  Each keyword becomes an attribute: a variable, layer, optimizer or other Trackable, or a list,
  tuple or dict of them.
  """

  def __init__(self, **kwargs: Any) -> None:
    for name, value in sorted(kwargs.items()):
      if not isinstance(value, base.Trackable | list | tuple | dict):
        raise ValueError(f"`Checkpoint` was expecting a trackable object for {name}: {value!r}")
      setattr(self, name, value)
    self._saver = TrackableSaver(self)
    self._counter_ops: Any = None

  @property
  def save_counter(self) -> Variable:
    """The number of calls of `save`, which is saved too."""
    if self._lookup_dependency("save_counter") is None:
      with ops.init_scope(), ops.device("/cpu:0"):
        counter = resource_variable_ops.ResourceVariable(
          0, False, name="save_counter", dtype=dtypes.int64
        )
        counter_ops = counter.is_initialized(), counter.initializer, counter.assign_add(1)
      self._counter_ops = data_structures.NoDependency(counter_ops)
      self._track_trackable(counter, "save_counter")
    return self._lookup_dependency("save_counter")

  def _count_save(self, session: Any) -> int:
    session = _or_default(session)
    with session.graph.as_default():
      _ = self.save_counter
    is_initialized, initializer, increment = self._counter_ops
    if not session.run(is_initialized):
      session.run(initializer)
    return int(session.run(increment))

  def write(self, file_prefix: Path, session: Any = None) -> str:
    """Writes a checkpoint at exactly `file_prefix`, and leaves the state file alone."""
    return self._saver.save(file_prefix, session)

  def save(self, file_prefix: Path, session: Any = None) -> str:
    """Writes a checkpoint numbered by `save_counter`, makes it the latest, and returns its path."""
    path = self.write(f"{os.fsdecode(file_prefix)}-{self._count_save(session)}", session)
    checkpoint_management.update_checkpoint_state_internal(
      os.path.dirname(path), path, save_relative_paths=True
    )
    return path

  def restore(self, save_path: Path | None) -> LoadStatus:
    """Returns a status, whose `run_restore_ops` or `initialize_or_restore` sets the values.

    A Saver's checkpoint is matched by the names of variables. None matches nothing.
    """
    _ = self.save_counter
    return self._saver.restore(save_path)


CheckpointV1 = Checkpoint
