"""The ops that a training loop needs beside the model, and how a session is made from them."""

import abc
from collections.abc import Callable
from typing import Any, Self

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import GraphKeys
from tensorflow.python.ops import control_flow_ops, lookup_ops, variables
from tensorflow.python.platform import tf_logging as logging
from tensorflow.python.summary import summary
from tensorflow.python.training import saver as saver_lib
from tensorflow.python.training.session_manager import SessionManager
from tensorflow.python.util.tf_export import tf_export


def _part(name: str, doc: str) -> Any:
  return property(lambda self: getattr(self, f"_{name}"), doc=doc)


@tf_export("train.Scaffold")
class Scaffold:
  """Holds what initialises, checks, summarises and saves a model.

  A part that is not given is taken from `copy_from_scaffold`. `finalize` looks for the rest in the
  graph's collections, and builds those that it does not find.
  """

  def __init__(
    self,
    init_op: Any = None,
    init_feed_dict: Any = None,
    init_fn: Callable[["Scaffold", Any], Any] | None = None,
    ready_op: Any = None,
    ready_for_local_init_op: Any = None,
    local_init_op: Any = None,
    summary_op: Any = None,
    saver: Any = None,
    copy_from_scaffold: "Scaffold | None" = None,
    local_init_feed_dict: Any = None,
  ) -> None:
    if not isinstance(copy_from_scaffold, Scaffold | None):
      raise TypeError("copy_from_scaffold is not a Scaffold instance.")

    def inherit(given: Any, name: str) -> Any:
      return getattr(copy_from_scaffold, name, None) if given is None else given

    self._init_op = inherit(init_op, "init_op")
    self._init_feed_dict = inherit(init_feed_dict, "init_feed_dict")
    self._user_init_fn = inherit(init_fn, "_user_init_fn")
    self._init_fn = self._user_init_fn and (lambda sess: self._user_init_fn(self, sess))
    self._ready_op = inherit(ready_op, "ready_op")
    self._ready_for_local_init_op = inherit(ready_for_local_init_op, "ready_for_local_init_op")
    self._local_init_op = inherit(local_init_op, "local_init_op")
    self._local_init_feed_dict = inherit(local_init_feed_dict, "local_init_feed_dict")
    self._summary_op = inherit(summary_op, "summary_op")
    self._saver = inherit(saver, "saver")

  init_op = _part("init_op", "Initialises the shared variables, if there is no checkpoint.")
  init_feed_dict = _part("init_feed_dict", "The feeds of `init_op`.")
  init_fn = _part("init_fn", "Is called with the session after `init_op`.")
  ready_op = _part("ready_op", "Yields the names of the variables without a value.")
  ready_for_local_init_op = _part("ready_for_local_init_op", "The same for shared variables.")
  local_init_op = _part("local_init_op", "Initialises local variables and tables, in any session.")
  local_init_feed_dict = _part("local_init_feed_dict", "The feeds of `local_init_op`.")
  summary_op = _part("summary_op", "Yields all summaries.")
  saver = _part("saver", "Saves and restores the shared variables.")

  def finalize(self) -> Self:
    """Fills in the missing parts, and finalizes the default graph."""
    report = variables.report_uninitialized_variables
    defaults: list[tuple[str, str, Callable[[], Any]]] = [
      ("init_op", GraphKeys.INIT_OP, variables.global_variables_initializer),
      ("ready_op", GraphKeys.READY_OP, report),
      (
        "ready_for_local_init_op",
        GraphKeys.READY_FOR_LOCAL_INIT_OP,
        lambda: report(variables.global_variables()),
      ),
      ("local_init_op", GraphKeys.LOCAL_INIT_OP, self.default_local_init_op),
      ("summary_op", GraphKeys.SUMMARY_OP, summary.merge_all),
      ("saver", GraphKeys.SAVERS, lambda: saver_lib.Saver(sharded=True, allow_empty=True)),
    ]
    for name, key, build in defaults:
      if getattr(self, f"_{name}") is None:
        setattr(self, f"_{name}", self.get_or_default(name, key, build))
    self._saver.build()
    ops.get_default_graph().finalize()
    logging.info("Graph was finalized.")
    return self

  @staticmethod
  def get_or_default(
    arg_name: str, collection_key: str, default_constructor: Callable[[], Any]
  ) -> Any:
    """Returns a collection's only item. If it is empty, builds the item and adds it."""
    items = ops.get_collection(collection_key)
    if len(items) > 1:
      raise RuntimeError(
        f'More than one item in the collection "{collection_key}". Pass the one to use as '
        f"tf.train.Scaffold({arg_name}=...)."
      )
    if items:
      return items[0]
    item = default_constructor()
    if item is not None:
      ops.add_to_collection(collection_key, item)
    return item

  @staticmethod
  def default_local_init_op() -> ops.Operation:
    """Returns an op that initialises the local variables and the tables."""
    return control_flow_ops.group(
      variables.local_variables_initializer(), lookup_ops.tables_initializer()
    )

  def _session_manager(self) -> SessionManager:
    self.finalize()
    return SessionManager(
      self.local_init_op,
      self.ready_op,
      self.ready_for_local_init_op,
      local_init_feed_dict=self.local_init_feed_dict,
    )


@tf_export("train.SessionCreator")
class SessionCreator(abc.ABC):
  """Makes the sessions of a `MonitoredSession`: the first, and one for each recovery."""

  @abc.abstractmethod
  def create_session(self) -> Any:
    """Returns a session whose variables have values."""


class _ScaffoldSessionCreator(SessionCreator):
  def __init__(self, scaffold: Scaffold | None, master: str, config: Any) -> None:
    self._scaffold = scaffold or Scaffold()
    self._master = master
    self._config = config
    self._session_manager: SessionManager | None = None

  def _get_session_manager(self) -> SessionManager:
    # Kept, since another graph may be the default by the time of a recovery.
    if self._session_manager is None:
      self._session_manager = self._scaffold._session_manager()
    self._session_manager._graph.finalize()
    return self._session_manager


@tf_export("train.ChiefSessionCreator")
class ChiefSessionCreator(_ScaffoldSessionCreator):
  """Restores a checkpoint, named or the latest of a folder. If there is none, it initialises."""

  def __init__(
    self,
    scaffold: Scaffold | None = None,
    master: str = "",
    config: Any = None,
    checkpoint_dir: Any = None,
    checkpoint_filename_with_path: Any = None,
  ) -> None:
    super().__init__(scaffold, master, config)
    self._checkpoint_dir = checkpoint_dir
    self._checkpoint_filename_with_path = checkpoint_filename_with_path

  def create_session(self) -> Any:
    return self._get_session_manager().prepare_session(
      self._master,
      init_op=self._scaffold.init_op,
      saver=self._scaffold.saver,
      checkpoint_dir=self._checkpoint_dir,
      checkpoint_filename_with_path=self._checkpoint_filename_with_path,
      config=self._config,
      init_feed_dict=self._scaffold.init_feed_dict,
      init_fn=self._scaffold.init_fn,
    )


@tf_export("train.WorkerSessionCreator")
class WorkerSessionCreator(_ScaffoldSessionCreator):
  """Waits for a chief to give the shared variables their values."""

  def __init__(
    self,
    scaffold: Scaffold | None = None,
    master: str = "",
    config: Any = None,
    max_wait_secs: float = 1800,
  ) -> None:
    super().__init__(scaffold, master, config)
    self._max_wait_secs = max_wait_secs

  def create_session(self) -> Any:
    manager = self._get_session_manager()
    return manager.wait_for_session(self._master, self._config, self._max_wait_secs)
