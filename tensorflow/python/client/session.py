"""Sessions, which run graphs."""

import abc
import collections
import contextlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.client import default_config, observers, steps
from tensorflow.python.client.feeds import Feeds
from tensorflow.python.client.fetches import Fetches
from tensorflow.python.framework import errors, errors_location, ops
from tensorflow.python.util.tf_export import tf_export

# A session keeps this many prepared steps, and then forgets the oldest.
_MAX_STEPS = 1024

_step_key = c_api.StepKey


class _DeviceAttributes(NamedTuple):
  name: str
  device_type: str
  memory_limit_bytes: int
  incarnation: int
  physical_device_desc: str


class SessionInterface(abc.ABC):
  """The base of sessions, and of classes that wrap one."""

  @abc.abstractmethod
  def run(
    self, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None
  ) -> Any:
    """Computes `fetches`."""


class BaseSession(SessionInterface):
  """Runs parts of one graph, and holds the values of its variables.

  Several threads may run a session at once, and any of them may close it.
  """

  _DEFAULT_CONFIG = b""  # Serialized, so that a session without a config needs no protobuf.

  _session: Any = None  # Until the native session exists.
  _queue_runner_failure = ""  # Set by the first queue runner that fails in this session.

  def __init__(
    self, target: str | bytes = "", graph: ops.Graph | None = None, config: Any = None
  ) -> None:
    """Starts a session.

    Args:
      target: Where it runs: this process by default, or the server at "grpc://host:port".
      graph: What it runs; by default, the default graph. The graph may grow afterwards.
      config: A `tf.ConfigProto`.
    """
    if graph is None:
      graph = ops.get_default_graph()
    elif not isinstance(graph, ops.Graph):
      raise TypeError(f"graph must be a tf.Graph, but got {type(graph)}")
    if not isinstance(target, str | bytes | None):
      raise TypeError(f"target must be a string, but got {type(target)}")
    self._graph = graph
    self._target = target.encode() if isinstance(target, str) else target or b""
    self._config = config
    self._closed = False
    self._pid = os.getpid()
    self._steps: collections.OrderedDict[Any, steps.Step] = collections.OrderedDict()
    observers.sessions.add(self)

    with _session_options(self._target, config, self._DEFAULT_CONFIG) as options:
      self._session = c_api.TF_NewSession(graph._c_graph, options)

  # The defaults outlive this module's globals when the interpreter exits.
  def __del__(self, delete: Any = c_api.TF_DeleteSession, getpid: Any = os.getpid) -> None:
    # A forked child lacks the threads that its parent's session would wait for.
    if self._session is not None and self._pid == getpid():
      delete(self._session)

  @property
  def graph(self) -> ops.Graph:
    return self._graph

  @property
  def graph_def(self) -> Any:
    """The graph as a `GraphDef`, with shapes if `graph_options.infer_shapes` is set."""
    add_shapes = self._config is not None and self._config.graph_options.infer_shapes
    return self._graph.as_graph_def(add_shapes=add_shapes)

  @property
  def sess_str(self) -> bytes:
    """The target."""
    return self._target

  def as_default(self) -> contextlib.AbstractContextManager[Any]:
    """Returns a context in which `Tensor.eval` and `Operation.run` use this session.

    It holds for the calling thread alone. Leaving it does not close the session.
    """
    return ops.default_session(self)

  def run(
    self, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None
  ) -> Any:
    """Runs the operations that `fetches` need, and returns their values in the same form.

    Args:
      fetches: A tensor, operation, variable, `SparseTensor`, `IndexedSlices` or name; or any nest
        of them in lists, tuples, namedtuples, dicts and attrs objects.
      feed_dict: Values that replace tensors for this run. A key is a tensor, its name, a
        `SparseTensor`, or a nested tuple of those whose value is nested alike. Arrays are read in
        place, so they must not change during the run.
      options: A `tf.RunOptions`.
      run_metadata: A `tf.RunMetadata`, which receives what `options` asks for.

    Returns:
      For a tensor, a new array, or a NumPy scalar if its rank is 0; for an operation, None.

    Raises:
      RuntimeError: The session is closed, or its graph is empty.
      TypeError, ValueError: A fetch or a feed is invalid.
      tf.errors.OpError: An operation failed. The session can still be used.
    """
    try:
      try:
        step = self._steps.get(_step_key(fetches, feed_dict))
      except TypeError:  # Something is unhashable, or `feed_dict` is no plain dict.
        step = None
      if step is None:
        feed_dict = _as_dict(feed_dict)
        step = self._cached_step(fetches, feed_dict)
      values = feed_dict.values() if feed_dict else ()
      if options is None and run_metadata is None:
        return step(values)
      return step(values, *_step_options(options, run_metadata))
    except errors.OpError as error:
      self._explain(error)
      raise

  def make_callable(
    self, fetches: Any, feed_list: Sequence[Any] | None = None, accept_options: bool = False
  ) -> Callable[..., Any]:
    """Returns a function that runs `fetches`, given a value for each of `feed_list`.

    With `accept_options`, it also takes the keywords `options` and `run_metadata`, as `run` does.
    """
    if not isinstance(feed_list, list | tuple | None):
      raise TypeError("`feed_list` must be a list or tuple.")
    self._check_usable()
    feeds, resolved = Feeds(self._graph, feed_list or ()), Fetches(self, fetches)
    try:
      step = self._make_step(feeds, resolved)
    except errors.OpError as error:
      self._explain(error)
      raise

    def call(values: tuple[Any, ...], *options: Any) -> Any:
      if self._closed:
        self._check_usable()
      try:
        return step(values, *options)
      except errors.OpError as error:
        self._explain(error)
        raise

    def call_with_options(*values: Any, options: Any = None, run_metadata: Any = None) -> Any:
      return call(values, *_step_options(options, run_metadata))

    return call_with_options if accept_options else lambda *values: call(values)

  def _make_callable_from_options(self, callable_options: Any) -> Callable[..., list[Any]]:
    """Is `make_callable` for a `CallableOptions`. Connected tensors are fetched first, then fed."""
    if callable_options.feed_devices or callable_options.fetch_devices:
      raise NotImplementedError("feed_devices and fetch_devices are not supported.")
    connections = callable_options.tensor_connection
    sources = [connection.from_tensor for connection in connections]
    feeds = [*callable_options.feed, *(connection.to_tensor for connection in connections)]
    fetches = list(callable_options.fetch), list(callable_options.target)
    step = self.make_callable(fetches, feeds, accept_options=True)
    options = callable_options.run_options if callable_options.HasField("run_options") else None

    def call(*values: Any, run_metadata: Any = None) -> list[Any]:
      connected = self.run(sources, dict(zip(feeds, values))) if sources else []
      return step(*values, *connected, options=options, run_metadata=run_metadata)[0]

    return call

  def partial_run_setup(self, fetches: Any, feeds: Any = None) -> str:
    """Starts one run that `partial_run` feeds and fetches in parts, and returns its handle."""
    self._check_usable()
    keys = feeds if isinstance(feeds, list | tuple) else [] if feeds is None else [feeds]
    resolved = Fetches(self, fetches)
    try:
      return c_api.TF_SessionPRunSetup(
        self._session,
        [tensor._as_tf_output() for tensor in Feeds(self._graph, keys).tensors],
        [tensor._as_tf_output() for tensor in resolved.tensors],
        [op._c_op for op in resolved.targets],
      )
    except errors.OpError as error:
      self._explain(error)
      raise

  def partial_run(self, handle: str, fetches: Any, feed_dict: Any = None) -> Any:
    """Works as `run` does, with some of the fetches and feeds of `partial_run_setup`.

    Each may be used once. The call that uses the last of them also waits for the operations among
    the setup's fetches.
    """
    self._check_usable()
    feed_dict = _as_dict(feed_dict)
    resolved = Fetches(self, fetches)
    if resolved.targets:
      raise RuntimeError("partial_run() requires empty target_list: it can fetch only tensors.")
    try:
      step = steps.make_step(self._session, Feeds(self._graph, feed_dict), resolved, handle)
      return step(feed_dict.values())
    except errors.OpError as error:
      self._explain(error)
      raise

  def list_devices(self) -> list[_DeviceAttributes]:
    """Returns each device's `name`, `device_type`, `memory_limit_bytes` and `incarnation`."""
    fields = (
      c_api.TF_DeviceListName,
      c_api.TF_DeviceListType,
      c_api.TF_DeviceListMemoryBytes,
      c_api.TF_DeviceListIncarnation,
      c_api.TF_DeviceListDescription,
    )
    devices = c_api.TF_SessionListDevices(self._session)
    try:
      return [
        _DeviceAttributes._make(field(devices, index) for field in fields)
        for index in range(c_api.TF_DeviceListCount(devices))
      ]
    finally:
      c_api.TF_DeleteDeviceList(devices)

  def close(self) -> None:
    """Cancels the runs in progress, and frees the variables. Closing twice is harmless."""
    self._closed = True
    self._steps.clear()
    c_api.TF_CloseSession(self._session)

  def _explain(self, error: errors.OpError) -> None:
    errors_location.locate(error, self._graph)
    is_closed_queue = isinstance(error, errors.OutOfRangeError) and "is closed" in error.message
    if is_closed_queue and self._queue_runner_failure:
      error._message = f"{error.message}\n{self._queue_runner_failure}"
      error.args = (error._message,)

  def _check_usable(self) -> None:
    if self._closed:
      raise RuntimeError("Attempted to use a closed Session.")
    if self._graph.version == 0:
      raise RuntimeError(
        "The Session graph is empty.  Add operations to the graph before calling run()."
      )

  def _make_step(self, feeds: Feeds, fetches: Fetches) -> steps.Step:
    step, lockstep = steps.make_step(self._session, feeds, fetches), self._graph._lockstep
    step = observers.wrap(step, self._graph)
    return step if lockstep is None else lockstep.guard(self, step, feeds, fetches)

  def _cached_step(self, fetches: Any, feed_dict: dict[Any, Any]) -> steps.Step:
    """Prepares a step, and keeps it if it will be recognised next time."""
    self._check_usable()
    feeds, resolved = Feeds(self._graph, feed_dict), Fetches(self, fetches)
    step = self._make_step(feeds, resolved)
    if resolved.is_cacheable:
      with contextlib.suppress(TypeError):
        self._steps[_step_key(fetches, feed_dict)] = step
    if len(self._steps) > _MAX_STEPS:
      with contextlib.suppress(KeyError):  # Another thread has just closed the session.
        self._steps.popitem(last=False)
    return step


@tf_export("Session")
class Session(BaseSession):
  """Runs parts of one graph, and holds the values of its variables.

  In a `with` statement it and its graph are the defaults, and it is closed at the end.

  >>> with tf.Session() as sess:
  ...   sess.run(tf.constant(6) * 7)
  42
  """

  _defaults: contextlib.ExitStack | None = None

  def __enter__(self) -> Self:
    if self._defaults is not None:
      raise RuntimeError(
        "Session context managers are not re-entrant. Use `Session.as_default()` if you want to "
        "enter a session multiple times."
      )
    self._defaults = contextlib.ExitStack()
    self._defaults.enter_context(self.graph.as_default())
    self._defaults.enter_context(self.as_default())
    return self

  def __exit__(self, *exception: Any) -> None:
    defaults, self._defaults = self._defaults, None
    try:
      if defaults is not None:
        defaults.close()
    finally:
      self.close()

  @staticmethod
  def reset(target: str | bytes, containers: Any = None, config: Any = None) -> None:
    """Closes the sessions of `target`, and deletes the state in `containers` on every task.

    By default that is the default container. `config.device_filters` limits the tasks.
    """
    with _session_options(target or b"", config) as options:
      c_api.TF_Reset(options, containers or ())


@tf_export("InteractiveSession")
class InteractiveSession(BaseSession):
  """A session that is the default from its start until it is closed, for shells and notebooks."""

  # graph_options { place_pruned_graph: true }: a mistyped device spoils only the runs that need it.
  _DEFAULT_CONFIG = b"\x52\x02\x30\x01"

  def __init__(
    self, target: str | bytes = "", graph: ops.Graph | None = None, config: Any = None
  ) -> None:
    super().__init__(target, graph, config)
    self._defaults = contextlib.ExitStack()
    self._defaults.enter_context(self.as_default())
    if graph is not None:
      self._defaults.enter_context(graph.as_default())

  def close(self) -> None:
    super().close()
    self._defaults.close()


@contextlib.contextmanager
def _session_options(target: str | bytes, config: Any, default: bytes = b"") -> Iterator[Any]:
  options = c_api.TF_NewSessionOptions()
  try:
    c_api.TF_SetTarget(options, target)
    if config is None:
      c_api.TF_SetConfig(options, default + default_config.serialized())
    else:
      c_api.TF_SetConfig(options, _checked(config, "config", "ConfigProto").SerializeToString())
    yield options
  finally:
    c_api.TF_DeleteSessionOptions(options)


def _as_dict(feed_dict: Any) -> dict[Any, Any]:
  if isinstance(feed_dict, Mapping):
    return dict(feed_dict)
  if feed_dict is None or (isinstance(feed_dict, list | tuple) and not feed_dict):
    return {}
  raise TypeError(f"feed_dict must be a dictionary, but got {type(feed_dict)}")


def _checked(message: Any, argument: str, kind: str) -> Any:
  """Returns `message` if it is a `tf.<kind>`. It goes by name, so as not to import protobuf."""
  if getattr(getattr(type(message), "DESCRIPTOR", None), "name", None) != kind:
    raise TypeError(f"{argument} must be a tf.{kind}, but got {type(message)}")
  return message


def _step_options(options: Any, run_metadata: Any) -> tuple[Any, Any]:
  if options is not None:
    options = _checked(options, "options", "RunOptions").SerializeToString()
  if run_metadata is not None:
    run_metadata = _checked(run_metadata, "run_metadata", "RunMetadata").ParseFromString
  return options, run_metadata
