"""Running a piece of the graph like a function."""

from typing import Any

import numpy as np

from tensorflow.python.framework import ops, sparse_tensor, tensor_util
from tensorflow.python.keras.backend import state
from tensorflow.python.ops import control_flow_ops, state_ops
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export

_PLAIN_TYPES = frozenset([np.ndarray, bool, type(None)])


class GraphExecutionFunction:
  """Feeds `inputs`, and returns `outputs` from Keras's session. See `function`.

  `fetch_callbacks` maps any of `fetches` to a function that is given its value after each run.
  """

  def __init__(
    self,
    inputs: Any,
    outputs: Any,
    updates: Any = None,
    name: str | None = None,
    **session_kwargs: Any,
  ) -> None:
    if not isinstance(updates, list | tuple | None):
      raise TypeError("`updates` in a Keras backend function should be a list or tuple.")
    self.name, self._structure = name, outputs
    self.inputs, self.outputs = nest.flatten(inputs), nest.flatten(outputs)
    self._is_flat = type(outputs) is list and not any(map(nest.is_nested, outputs))
    self.feed_dict = session_kwargs.pop("feed_dict", None) or {}
    fetches = session_kwargs.pop("fetches", [])
    self.fetches = list(fetches) if isinstance(fetches, list) else [fetches]
    self.run_options = session_kwargs.pop("options", None)
    self.run_metadata = session_kwargs.pop("run_metadata", None)
    self.fetch_callbacks: dict[Any, Any] = {}
    if session_kwargs:
      raise ValueError(f"Invalid argument {list(session_kwargs)} passed to K.function")
    graph = ops._get_graph_from_inputs([*self.inputs, *self.outputs])
    with graph.as_default(), ops.control_dependencies(self.outputs[:1]):
      steps = [state_ops.assign(*u) if isinstance(u, tuple) else u for u in updates or ()]
      self.updates_op = control_flow_ops.group(*steps)

  def __call__(self, inputs: Any) -> Any:
    values = [inputs] if isinstance(inputs, np.ndarray) else _flatten_like(inputs, self.inputs)
    session = state.session_for(self.updates_op.graph)
    is_plain = not (self.fetches or self.feed_dict or self.run_options or self.run_metadata)
    if is_plain and self._is_flat and _PLAIN_TYPES.issuperset(map(type, values)):
      feeds = {x: value for x, value in zip(self.inputs, values) if value is not None}
      return session.run([*self.outputs, self.updates_op], feeds)[:-1]
    feeds = {x: _feedable(value) for x, value in zip(self.inputs, values) if value is not None}
    # Inputs that are tensors are computed in one run, so that an iterator advances once.
    if symbolic := {x: value for x, value in feeds.items() if tensor_util.is_tensor(value)}:
      feeds |= zip(symbolic, session.run(list(symbolic.values())))
    outputs, fetched, _ = session.run(
      (self.outputs, self.fetches, self.updates_op),
      self.feed_dict | feeds,
      self.run_options,
      self.run_metadata,
    )
    for fetch, value in zip(self.fetches, fetched):
      if fetch in self.fetch_callbacks:
        self.fetch_callbacks[fetch](value)
    return nest.pack_sequence_as(self._structure, outputs)


def _flatten_like(values: Any, inputs: list[Any]) -> list[Any]:
  """Returns a value for each input. A value may itself be a list of numbers."""
  if isinstance(values, list | tuple) and len(values) == len(inputs):
    return list(values)
  return nest.flatten(values)


def _feedable(value: Any) -> Any:
  if not hasattr(value, "tocoo"):
    return value
  matrix = value.tocoo()
  return sparse_tensor.SparseTensorValue(
    np.stack([matrix.row, matrix.col], 1), matrix.data, matrix.shape
  )


@tf_export("keras.backend.function")
def function(
  inputs: Any, outputs: Any, updates: Any = None, name: str | None = None, **kwargs: Any
) -> GraphExecutionFunction:
  """Returns a function from the values of `inputs` to those of `outputs`.

  Each call also runs `updates`, which are ops or (variable, new value) pairs. `kwargs` may hold the
  `feed_dict`, `fetches`, `options` and `run_metadata` of `Session.run`.
  """
  return GraphExecutionFunction(inputs, outputs, updates, name, **kwargs)
