"""How the objects in a collection are stored in a MetaGraphDef."""

import importlib
from collections.abc import Callable
from typing import Any, NamedTuple

from tensorflow.python.framework.graph_collections import GraphKeys


class ProtoFunctions(NamedTuple):
  proto_type: Any = None
  to_proto: Callable[..., Any] | None = None
  from_proto: Callable[..., Any] | None = None


_VARIABLE = "core.framework.variable_pb2.VariableDef", "python.ops.variables.Variable"

# The library's own collections: a message and a class with `to_proto` and `from_proto`. They are
# given by name, so that a module is imported only for a graph that needs it.
_BUILT_IN = {
  GraphKeys.GLOBAL_VARIABLES: _VARIABLE,
  GraphKeys.LOCAL_VARIABLES: _VARIABLE,
  GraphKeys.METRIC_VARIABLES: _VARIABLE,
  GraphKeys.MODEL_VARIABLES: _VARIABLE,
  GraphKeys.TRAINABLE_VARIABLES: _VARIABLE,
  GraphKeys.MOVING_AVERAGE_VARIABLES: _VARIABLE,
  GraphKeys.GLOBAL_STEP: _VARIABLE,
  GraphKeys.SAVERS: ("core.protobuf.saver_pb2.SaverDef", "python.training.saver.Saver"),
  GraphKeys.QUEUE_RUNNERS: (
    "core.protobuf.queue_runner_pb2.QueueRunnerDef",
    "python.training.queue_runner.QueueRunner",
  ),
}

_registered: dict[str, ProtoFunctions] = {}


def register_proto_function(
  collection_name: str,
  proto_type: Any = None,
  to_proto: Callable[..., Any] | None = None,
  from_proto: Callable[..., Any] | None = None,
) -> None:
  """Lets a collection's items be exported and imported as messages of `proto_type`.

  The functions are called as `to_proto(item, export_scope=...)`, which may return None to leave
  the item out, and `from_proto(message, import_scope=...)`.
  """
  for label, function in ("to_proto", to_proto), ("from_proto", from_proto):
    if function is not None and not callable(function):
      raise TypeError(f"{label} must be callable, but it is {function!r}.")
  if collection_name in _registered:
    raise KeyError(f"Registering two proto functions with name '{collection_name}'!")
  _registered[collection_name] = ProtoFunctions(proto_type, to_proto, from_proto)


def lookup(collection_name: str) -> ProtoFunctions:
  """Returns a collection's functions, which are None if it has none."""
  if collection_name in _registered or collection_name not in _BUILT_IN:
    return _registered.get(collection_name, ProtoFunctions())
  proto_type, owner = map(_load, _BUILT_IN[collection_name])
  return ProtoFunctions(proto_type, _call_to_proto, owner.from_proto)


def get_collection_proto_type(collection_name: str) -> Any:
  return lookup(collection_name).proto_type


def get_to_proto_function(collection_name: str) -> Callable[..., Any] | None:
  return lookup(collection_name).to_proto


def get_from_proto_function(collection_name: str) -> Callable[..., Any] | None:
  return lookup(collection_name).from_proto


def _load(path: str) -> Any:
  module, _, name = path.rpartition(".")
  return getattr(importlib.import_module(f"tensorflow.{module}"), name)


def _call_to_proto(item: Any, export_scope: str | None = None) -> Any:
  return item.to_proto(export_scope=export_scope)
