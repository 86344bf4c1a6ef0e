"""The simplest training loop over a Supervisor."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from tensorflow.python.framework import errors
from tensorflow.python.util.tf_export import tf_export


@tf_export("train.basic_train_loop")
def basic_train_loop(
  supervisor: Any,
  train_step_fn: Callable[..., Any],
  args: Sequence[Any] | None = None,
  kwargs: Mapping[str, Any] | None = None,
  master: str = "",
) -> None:
  """Calls `train_step_fn(session, *args, **kwargs)` until the supervisor stops.

  After an AbortedError, it goes on with a new session.
  """
  while True:
    with contextlib.suppress(errors.AbortedError):
      with supervisor.managed_session(master) as sess:
        while not supervisor.should_stop():
          train_step_fn(sess, *(args or ()), **(kwargs or {}))
      return
