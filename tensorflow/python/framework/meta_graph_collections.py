"""Stores a graph's collections in CollectionDefs, and restores them."""

import numbers
from collections.abc import Callable, Container, Iterable
from typing import Any

from google.protobuf import any_pb2

from tensorflow.core.framework import variable_pb2
from tensorflow.core.protobuf import meta_graph_pb2
from tensorflow.python.framework import ops, proto_functions
from tensorflow.python.framework.ops import GraphKeys
from tensorflow.python.ops import control_flow_protos
from tensorflow.python.platform import tf_logging
from tensorflow.python.util import compat

CONTEXT_KEYS = GraphKeys.COND_CONTEXT, GraphKeys.WHILE_CONTEXT

# These hold Python objects that a loaded graph does without.
_TRANSIENT_KEYS = GraphKeys.SAVEABLE_OBJECTS, GraphKeys.RESOURCES, GraphKeys.LOCAL_RESOURCES


def is_in_scope(name: str, scope: str | None) -> bool:
  """Returns whether a node, or a reference to one, is within a name scope."""
  return not scope or ops.strip_name_scope(name, scope) != name


def add_collection_def(
  meta_graph_def: Any,
  key: Any,
  graph: ops.Graph | None = None,
  export_scope: str | None = None,
  exclude_nodes: Container[str] | None = None,
  override_contents: Iterable[Any] | None = None,
) -> None:
  """Stores the collection `key`, or `override_contents` in its name, in `meta_graph_def`.

  A collection that has no stored form is left out, with a warning.
  """
  graph = checked_graph(graph)
  if not isinstance(key, str | bytes):
    tf_logging.warning("The collection %r is not exported: its key is not a string.", key)
    return
  scope = export_scope and export_scope.removesuffix("/") + "/"
  if override_contents is not None:
    items = list(override_contents)
  elif key in CONTEXT_KEYS:
    items = control_flow_protos.to_protos(graph, key, scope, exclude_nodes or ())
  else:
    items = graph.get_collection(key)
  key = compat.as_text(key)
  try:
    stored = _store(graph, key, items, scope, exclude_nodes or ())
  except (AttributeError, KeyError, TypeError, ValueError) as error:
    if key not in _TRANSIENT_KEYS:
      tf_logging.warning("The collection %r is not exported: %s", key, error)
    return
  if stored is not None:
    meta_graph_def.collection_def[key].CopyFrom(stored)


def checked_graph(graph: Any) -> ops.Graph:
  """Returns `graph`, or the default one for None."""
  if not isinstance(graph, ops.Graph | None):
    raise TypeError(f"graph must be of type Graph, not {type(graph).__name__}")
  return graph or ops.get_default_graph()


def _store(
  graph: ops.Graph, key: str, items: list[Any], scope: str | None, excluded: Container[str]
) -> Any:
  if not items:
    return None
  proto_type, to_proto, _ = proto_functions.lookup(key)
  kind = _kind_of(items[0])
  if key in CONTEXT_KEYS:
    kind, values = "bytes_list", [item.SerializeToString(deterministic=True) for item in items]
  elif to_proto is not None and not isinstance(items[0], ops.Tensor):
    protos = [x if isinstance(x, proto_type) else to_proto(x, export_scope=scope) for x in items]
    kind, values = "bytes_list", [x.SerializeToString() for x in protos if x is not None]
  elif kind == "node_list":
    values = [
      ops.strip_name_scope(item.name, scope)
      for item in items
      if graph.as_graph_element(item.name) is not None
      and is_in_scope(item.name, scope)
      and item.name.partition(":")[0] not in excluded
    ]
  else:
    values = list(map(compat.as_bytes, items)) if kind == "bytes_list" else items
  return meta_graph_pb2.CollectionDef(**{kind: {"value": values}}) if values else None


def _kind_of(item: Any) -> str:
  kinds = (
    (str | bytes, "bytes_list"),
    (numbers.Integral, "int64_list"),
    (numbers.Real, "float_list"),
    (any_pb2.Any, "any_list"),
  )
  return next((kind for types, kind in kinds if isinstance(item, types)), "node_list")


def restore(meta_graph_def: Any, scope: str, is_wanted: Callable[[str], bool]) -> None:
  """Adds stored collections to the default graph, whose nodes have been imported under `scope`."""
  graph = ops.get_default_graph()
  variables: dict[str, Any] = {}  # A variable is one object, however many collections it is in.
  # The trainable ones come first, because old VariableDefs do not say which those are.
  keys = sorted(
    meta_graph_def.collection_def, key=lambda k: (k != GraphKeys.TRAINABLE_VARIABLES, k)
  )
  for key in filter(is_wanted, keys):
    stored = meta_graph_def.collection_def[key]
    if (kind := stored.WhichOneof("kind")) is None:
      continue
    items = list(getattr(stored, kind).value)
    if key in CONTEXT_KEYS:
      control_flow_protos.note_loop_options(graph, key, items, scope)
      continue
    if kind == "node_list":
      items = [graph.as_graph_element(ops.prepend_name_scope(name, scope)) for name in items]
    elif kind == "bytes_list":
      items = [_from_bytes(key, item, scope, variables) for item in items]
    for item in items:
      graph.add_to_collection(key, item)


def _from_bytes(key: str, serialized: bytes, scope: str, variables: dict[str, Any]) -> Any:
  proto_type, _, from_proto = proto_functions.lookup(key)
  if from_proto is None:
    return serialized
  proto = proto_type.FromString(serialized)
  if proto_type is not variable_pb2.VariableDef:
    return from_proto(proto, import_scope=scope)
  if proto.variable_name not in variables:
    proto.trainable |= key == GraphKeys.TRAINABLE_VARIABLES
    variables[proto.variable_name] = from_proto(proto, import_scope=scope)
  return variables[proto.variable_name]
