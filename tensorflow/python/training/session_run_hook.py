"""The interface by which code joins in each run of a `MonitoredSession`."""

from typing import Any, NamedTuple

from tensorflow.python.util.tf_export import tf_export


@tf_export("train.SessionRunArgs")
class SessionRunArgs(NamedTuple):
  """Arguments for `Session.run`."""

  fetches: Any
  feed_dict: Any = None
  options: Any = None


@tf_export("train.SessionRunValues")
class SessionRunValues(NamedTuple):
  """The values of one hook's fetches, with the whole run's `RunOptions` and `RunMetadata`."""

  results: Any
  options: Any
  run_metadata: Any


@tf_export("train.SessionRunContext")
class SessionRunContext:
  """One call of `run`: the caller's `original_args`, and a `session` that runs without hooks."""

  def __init__(self, original_args: SessionRunArgs, session: Any) -> None:
    self.original_args = original_args
    self.session = session
    self._stop_requested = False

  @property
  def stop_requested(self) -> bool:
    """Whether a hook has called `request_stop`."""
    return self._stop_requested

  def request_stop(self) -> None:
    """Makes the session's `should_stop` true, once this run has ended."""
    self._stop_requested = True


@tf_export("train.SessionRunHook")
class SessionRunHook:
  """The base of hooks. The methods are called in this order, and do nothing unless overridden."""

  def begin(self) -> None:
    """Is called once, while the graph can still be changed."""

  def after_create_session(self, session: Any, coord: Any) -> None:
    """Is called when the variables have their values, and again after each recovery."""

  def before_run(self, run_context: SessionRunContext) -> SessionRunArgs | None:
    """Returns what to add to the coming run, if anything."""
    return None

  def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
    """Receives the values of what `before_run` asked for. It is skipped if the run fails."""

  def end(self, session: Any) -> None:
    """Is called before the session closes, unless an error but the end of input closes it."""
