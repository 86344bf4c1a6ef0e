"""What Keras keeps per graph (names, learning phase, variables) and per thread (the session)."""

import collections
import contextlib
import threading
import weakref
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from tensorflow.python.client import session as session_lib
from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.ops import array_ops, math_ops, variable_creation, variables
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export


class _GraphState:
  def __init__(self) -> None:
    self.name_counts: collections.Counter[str] = collections.Counter()
    self.phase_placeholder: ops.Tensor | None = None
    self.fixed_phase: int | None = None
    self.unchecked_variables: list[Any] = []  # Those that `get_session` has yet to look at.


class _ThreadState(threading.local):
  session: Any = None


class _Options:
  manual_initialization = False


_thread = _ThreadState()
_unchecked_graphs: weakref.WeakSet[ops.Graph] = weakref.WeakSet()  # They have unchecked variables.


def _graph_state() -> _GraphState:
  return variable_creation.graph_state("__keras", _GraphState)


def get_graph() -> ops.Graph:
  """Returns the graph that Keras builds in."""
  return ops.get_default_graph()


@tf_export("keras.backend.get_uid")
def get_uid(prefix: str = "") -> int:
  """Returns 1, 2, 3 and so on, counting for each prefix and graph."""
  counts = _graph_state().name_counts
  counts[prefix] += 1
  return counts[prefix]


@tf_export("keras.backend.reset_uids")
def reset_uids() -> None:
  """Restarts the numbering of `get_uid`, and so of layers."""
  _graph_state().name_counts.clear()


def unique_object_name(name: str, zero_based: bool = False) -> str:
  """Returns "name_1", "name_2" and so on. If `zero_based`, plain "name" comes first."""
  number = get_uid(name) - zero_based
  return f"{name}_{number}" if number else name


@tf_export("keras.backend.clear_session")
def clear_session() -> None:
  """Starts afresh, with an empty default graph and no session."""
  ops.reset_default_graph()
  _thread.session = None


@tf_export("keras.backend.learning_phase")
def learning_phase() -> Any:
  """Returns whether layers are training: 0 or 1 if that was set, or else a scalar to feed."""
  fixed = _graph_state().fixed_phase
  return symbolic_learning_phase() if fixed is None else fixed


def symbolic_learning_phase() -> ops.Tensor:
  """Returns the graph's placeholder for the learning phase, which is False unless it is fed."""
  state = _graph_state()
  if state.phase_placeholder is None:
    with ops.init_scope(), ops.name_scope(None):
      state.phase_placeholder = array_ops.placeholder_with_default(
        False, (), "keras_learning_phase"
      )
  return state.phase_placeholder


def training_flag(training: Any) -> Any:
  """Returns a layer's argument `training` as a bool or a boolean tensor. None means the phase."""
  training = learning_phase() if training is None else training
  if not tensor_util.is_tensor(training):
    return bool(training)
  return math_ops.cast(ops.convert_to_tensor(training), dtypes.bool)


@tf_export("keras.backend.set_learning_phase")
def set_learning_phase(value: int) -> None:
  """Builds the layers that follow for inference (0) or for training (1) only."""
  if value not in (0, 1):
    raise ValueError(f"Expected learning phase to be 0 or 1, not {value!r}.")
  _graph_state().fixed_phase = value


@tf_export("keras.backend.learning_phase_scope")
@contextlib.contextmanager
def learning_phase_scope(value: int) -> Iterator[None]:
  """Calls `set_learning_phase` for the length of a `with` block."""
  state = _graph_state()
  outer = state.fixed_phase
  set_learning_phase(value)
  try:
    yield
  finally:
    state.fixed_phase = outer


@tf_export("keras.backend.manual_variable_initialization")
def manual_variable_initialization(value: bool) -> None:
  """If True, `get_session` leaves initialising variables to the program."""
  _Options.manual_initialization = value


def track_variable(v: Any) -> None:
  """Has `get_session` initialise `v`, unless it has a value by then."""
  for part in v if isinstance(v, variables.PartitionedVariable) else [v]:
    if isinstance(part, variables.Variable):
      with part.graph.as_default():
        _graph_state().unchecked_variables.append(part)
      _unchecked_graphs.add(part.graph)


def _initialize_variables(session: Any) -> None:
  with session.graph.as_default():
    state = _graph_state()
    if not state.unchecked_variables:
      return
    pending = list({id(v): v for v in state.unchecked_variables}.values())
    with ops.init_scope(), ops.name_scope(None):
      checks = [variables.is_variable_initialized(v) for v in pending]
  session.run([v.initializer for v, ready in zip(pending, session.run(checks)) if not ready])
  state.unchecked_variables.clear()
  _unchecked_graphs.discard(session.graph)


@tf_export("keras.backend.get_session")
def get_session(op_input_list: Iterable[Any] = ()) -> Any:
  """Returns the default session, or else Keras's own, with the variables of layers initialised.

  Keras's session is replaced if it is not for the graph of `op_input_list`, or the default graph.
  """
  session = ops.get_default_session()
  if session is None:
    graph = ops._get_graph_from_inputs(op_input_list)._outermost
    if _thread.session is None or _thread.session.graph is not graph:
      _thread.session = session_lib.Session(graph=graph, config=_default_config())
    session = _thread.session
  if not _Options.manual_initialization:
    _initialize_variables(session)
  return session


def session_for(graph: ops.Graph) -> Any:
  """Like `get_session`, but cheap enough for every step when there is nothing to initialise."""
  session = ops.get_default_session() or _thread.session
  if session is not None and session.graph is graph and graph not in _unchecked_graphs:
    return session
  with graph.as_default():
    return get_session()


def _default_config() -> Any:
  from tensorflow.core.protobuf import config_pb2  # Importing protobuf is slow.

  return config_pb2.ConfigProto(allow_soft_placement=True)


@tf_export("keras.backend.set_session")
def set_session(session: Any) -> None:
  """Sets the session that Keras uses in this thread."""
  _thread.session = session


@tf_export("keras.backend.get_value")
def get_value(x: Any) -> Any:
  """Returns the value of a variable or tensor, as an array."""
  return get_session([x]).run(x) if tensor_util.is_tensor(x) else x


@tf_export("keras.backend.batch_get_value")
def batch_get_value(tensors: Any) -> Any:
  """Like `get_value`, for a list, in one run."""
  return get_session(nest.flatten(tensors)).run(tensors) if len(tensors) else []


@tf_export("keras.backend.set_value")
def set_value(x: Any, value: Any) -> None:
  """Gives a variable the value of an array."""
  batch_set_value([(x, value)])


@tf_export("keras.backend.batch_set_value")
def batch_set_value(tuples: Iterable[tuple[Any, Any]]) -> None:
  """Like `set_value`, for (variable, value) pairs, in one run."""
  pairs = list(tuples)
  if not pairs:
    return
  feeds, assignments = {}, []
  for variable, value in pairs:
    if not hasattr(variable, "_keras_assignment"):
      with variable.graph.as_default(), ops.init_scope(), ops.name_scope(None):
        source = array_ops.placeholder(variable.dtype.base_dtype, variable.shape)
        variable._keras_assignment = source, variable.assign(source, read_value=False)
    source, assignment = variable._keras_assignment
    feeds[source] = np.asarray(value, source.dtype.as_numpy_dtype)
    assignments.append(assignment)
  get_session(feeds).run(assignments, feeds)
