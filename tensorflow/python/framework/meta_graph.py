"""MetaGraphDefs: a graph, with the collections that a program needs to go on using it."""

import posixpath
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from typing import Any

from tensorflow.core.framework import graph_pb2, op_def_pb2
from tensorflow.core.protobuf import meta_graph_pb2, saver_pb2
from tensorflow.python.framework import (
  graph_io,
  importer,
  meta_graph_collections,
  op_def_registry,
  ops,
  versions,
)
from tensorflow.python.framework.meta_graph_collections import (
  add_collection_def,
  checked_graph,
  is_in_scope,
)
from tensorflow.python.framework.ops import GraphKeys
from tensorflow.python.util import compat
from tensorflow.python.util.tf_export import tf_export

MetaGraphDef = tf_export("MetaGraphDef")(meta_graph_pb2.MetaGraphDef)

# Marks an input that came from outside the exported scope.
_UNBOUND_INPUT_PREFIX = "$unbound_inputs_"
_SAVE_OPS = {"Save", "SaveSlices", "SaveV2", "Restore", "RestoreSlice", "RestoreV2"}

# ---- The ops that a graph uses ----


def _op_nodes(graph_def: Any) -> Iterator[Any]:
  """Yields the nodes that are not calls, of the graph and of the functions that it reaches."""
  functions = {function.signature.name: function for function in graph_def.library.function}
  unvisited = dict(functions)
  bodies = [graph_def.node]
  while bodies:
    for node in bodies.pop():
      if node.op not in functions:
        yield node
      if unvisited:
        named = [f.name for value in node.attr.values() for f in (value.func, *value.list.func)]
        bodies += [unvisited.pop(name).node_def for name in (node.op, *named) if name in unvisited]


def ops_used_by_graph_def(graph_def: Any) -> list[str]:
  """Returns the names of the ops that a GraphDef uses, directly or through its functions."""
  return sorted({node.op for node in _op_nodes(graph_def)})


def stripped_op_list_for_graph(graph_def: Any) -> Any:
  """Returns an OpList of the ops that a GraphDef uses, without their documentation."""
  registered = op_def_registry.get_registered_ops()
  used = ops_used_by_graph_def(graph_def)
  op_list = op_def_pb2.OpList(op=[registered[name] for name in used if name in registered])
  for op_def in op_list.op:
    op_def.ClearField("summary")
    for part in op_def, *op_def.input_arg, *op_def.output_arg, *op_def.attr:
      part.ClearField("description")
  return op_list


def strip_graph_default_valued_attrs(meta_graph_def: Any) -> None:
  """Removes the attributes that have their default values, which older readers may not know."""
  registered = op_def_registry.get_registered_ops()
  for node in _op_nodes(meta_graph_def.graph_def):
    for attr in registered[node.op].attr if node.op in registered else ():
      if attr.HasField("default_value") and node.attr.get(attr.name) == attr.default_value:
        del node.attr[attr.name]
  meta_graph_def.meta_info_def.stripped_default_attrs = True


# ---- Export ----


def create_meta_graph_def(
  meta_info_def: Any = None,
  graph_def: Any = None,
  saver_def: Any = None,
  collection_list: Iterable[str] | None = None,
  graph: ops.Graph | None = None,
  export_scope: str | None = None,
  exclude_nodes: Container[str] | None = None,
  clear_extraneous_savers: bool = False,
  strip_default_attrs: bool = False,
) -> Any:
  """Returns a MetaGraphDef of `graph_def`, by default that of `graph`, and `graph`'s collections.

  `export_scope`, `exclude_nodes` and `clear_extraneous_savers` apply to the collections alone.
  """
  graph = checked_graph(graph)
  for label, given, expected in (
    ("meta_info_def", meta_info_def, MetaGraphDef.MetaInfoDef),
    ("graph_def", graph_def, graph_pb2.GraphDef),
    ("saver_def", saver_def, saver_pb2.SaverDef),
  ):
    if given is not None and not isinstance(given, expected):
      raise TypeError(f"{label} must be of type {expected.__name__}, not {type(given).__name__}")
  result = MetaGraphDef(meta_info_def=meta_info_def, saver_def=saver_def)
  result.graph_def.CopyFrom(graph.as_graph_def(add_shapes=True) if graph_def is None else graph_def)
  info = result.meta_info_def
  info.tensorflow_version, info.tensorflow_git_version = versions.VERSION, versions.GIT_VERSION
  if not info.stripped_op_list.op:
    info.stripped_op_list.CopyFrom(stripped_op_list_for_graph(result.graph_def))
  if strip_default_attrs:
    strip_graph_default_valued_attrs(result)
  if collection_list is None:
    collection_list = [*graph.get_all_collection_keys(), *meta_graph_collections.CONTEXT_KEYS]
  for key in collection_list:
    contents = None
    if clear_extraneous_savers and key == GraphKeys.SAVERS:
      contents = [] if saver_def is None else [saver_def]
    add_collection_def(result, key, graph, export_scope, exclude_nodes, contents)
  return result


def export_scoped_meta_graph(
  filename: Any = None,
  graph_def: Any = None,
  graph: ops.Graph | None = None,
  export_scope: str | None = None,
  as_text: bool = False,
  unbound_inputs_col_name: str | None = "unbound_inputs",
  clear_devices: bool = False,
  saver_def: Any = None,
  clear_extraneous_savers: bool = False,
  strip_default_attrs: bool = False,
  save_debug_info: bool = False,
  **kwargs: Any,
) -> tuple[Any, dict[str, Any]]:
  """Returns a MetaGraphDef, and the global variables in it by their exported names.

  Args:
    filename: Where to write it too.
    graph_def: The nodes to export; by default, those of `graph`.
    graph: The graph whose collections are exported; by default, the default one.
    export_scope: Exports only this name scope, and takes it off the names.
    as_text: Whether the file is text.
    unbound_inputs_col_name: The stored collection that lists the inputs from outside the scope.
    clear_devices: Whether to forget where nodes are placed.
    saver_def: The SaverDef that restores the variables.
    clear_extraneous_savers: Whether to leave out every other saver, with its nodes.
    strip_default_attrs: Whether to leave out attributes that have their default values.
    save_debug_info: Must be False.
    **kwargs: `meta_info_def` and `collection_list`, as for `create_meta_graph_def`.
  """
  if save_debug_info:
    raise NotImplementedError("save_debug_info=True is not supported.")
  graph = checked_graph(graph)
  excluded: set[str] = set()
  unbound: list[str] = []
  if export_scope or clear_extraneous_savers or clear_devices:
    whole = graph.as_graph_def(add_shapes=True) if graph_def is None else graph_def
    if clear_extraneous_savers:
      excluded = _nodes_of_other_savers(whole, saver_def)
    graph_def = graph_pb2.GraphDef(versions=whole.versions, library=whole.library)
    graph_def.node.extend(
      node
      for node in whole.node
      if is_in_scope(node.name, export_scope) and node.name not in excluded
    )
    for node in graph_def.node if export_scope else ():
      unbound += _take_out_of_scope(node, export_scope)
    if clear_devices:
      _clear_devices(graph_def)
  result = create_meta_graph_def(
    graph_def=graph_def,
    graph=graph,
    export_scope=export_scope,
    exclude_nodes=excluded,
    clear_extraneous_savers=clear_extraneous_savers,
    saver_def=saver_def,
    strip_default_attrs=strip_default_attrs,
    **kwargs,
  )
  if unbound_inputs_col_name:
    add_collection_def(result, unbound_inputs_col_name, graph, None, None, dict.fromkeys(unbound))
  if filename:
    graph_io.write_message(result, filename, as_text)
  return result, _variables_in(graph, export_scope)


def _nodes_of_other_savers(graph_def: Any, saver_def: Any) -> set[str]:
  scopes = {posixpath.dirname(node.name) for node in graph_def.node if node.op in _SAVE_OPS}
  kept = [] if saver_def is None else [saver_def.save_tensor_name, saver_def.restore_op_name]
  kept_scopes = tuple(posixpath.dirname(name) + "/" for name in kept)
  prefixes = tuple(scope + "/" for scope in scopes if not (scope + "/").startswith(kept_scopes))
  return {node.name for node in graph_def.node if node.name.startswith(prefixes)}


def _take_out_of_scope(node: Any, scope: str | None) -> list[str]:
  """Renames a node and what it refers to. Returns its inputs that are left unbound."""
  unbound = []
  node.name = ops.strip_name_scope(node.name, scope)
  for index, name in enumerate(node.input):
    if is_in_scope(name, scope):
      node.input[index] = ops.strip_name_scope(name, scope)
    else:
      node.input[index] = "^" * name.startswith("^") + _UNBOUND_INPUT_PREFIX + name.lstrip("^")
      unbound.append(node.input[index])
  if "_class" in node.attr:
    groups = [group.decode() for group in node.attr["_class"].list.s]
    node.attr["_class"].list.s[:] = [
      ops.strip_name_scope(group, scope).encode() for group in groups if is_in_scope(group, scope)
    ]
  if "frame_name" in node.attr:
    frame = node.attr["frame_name"]
    frame.s = ops.strip_name_scope(frame.s.decode(), scope).encode()
  return unbound


def _clear_devices(graph_def: Any) -> None:
  for nodes in graph_def.node, *(function.node_def for function in graph_def.library.function):
    for node in nodes:
      node.device = ""


def _variables_in(graph: ops.Graph, scope: str | None) -> dict[str, Any]:
  return {
    ops.strip_name_scope(variable.name, scope): variable
    for variable in graph.get_collection(GraphKeys.GLOBAL_VARIABLES)
    if is_in_scope(variable.name, scope)
  }


# ---- Import ----


def read_meta_graph_file(filename: Any) -> Any:
  """Returns the MetaGraphDef in a binary or text file. Raises OSError if there is none."""
  return graph_io.read_message(MetaGraphDef, filename)


def import_scoped_meta_graph(
  meta_graph_or_file: Any,
  clear_devices: bool = False,
  graph: ops.Graph | None = None,
  import_scope: str | None = None,
  input_map: Mapping[str, Any] | None = None,
  unbound_inputs_col_name: str | None = "unbound_inputs",
  restore_collections_predicate: Callable[[str], bool] = lambda key: True,
) -> dict[str, Any]:
  """Adds a MetaGraphDef's nodes and collections to a graph, and returns its variables by name.

  Args:
    meta_graph_or_file: A MetaGraphDef, or the path of one.
    clear_devices: Whether to forget where nodes were placed.
    graph: By default, the default one.
    import_scope: A name scope for the nodes.
    input_map: As for `import_graph_def`. It must replace every unbound input.
    unbound_inputs_col_name: The stored collection that lists the unbound inputs.
    restore_collections_predicate: Says, for a collection's key, whether to restore it.
  """
  return import_scoped_meta_graph_with_return_elements(
    meta_graph_or_file,
    clear_devices,
    graph,
    import_scope,
    input_map,
    unbound_inputs_col_name,
    restore_collections_predicate,
  )[0]


def import_scoped_meta_graph_with_return_elements(
  meta_graph_or_file: Any,
  clear_devices: bool = False,
  graph: ops.Graph | None = None,
  import_scope: str | None = None,
  input_map: Mapping[str, Any] | None = None,
  unbound_inputs_col_name: str | None = "unbound_inputs",
  restore_collections_predicate: Callable[[str], bool] = lambda key: True,
  return_elements: Iterable[str] | None = None,
) -> tuple[dict[str, Any], list[Any] | None]:
  """Like `import_scoped_meta_graph`, but also returns what `return_elements` names."""
  stored = meta_graph_or_file
  if not isinstance(stored, MetaGraphDef):
    stored = read_meta_graph_file(stored)
  if unbound_inputs_col_name and unbound_inputs_col_name in stored.collection_def:
    _check_bound(stored.collection_def[unbound_inputs_col_name].bytes_list.value, input_map or {})
  graph_def = stored.graph_def
  if clear_devices:
    graph_def = graph_pb2.GraphDef()
    graph_def.CopyFrom(stored.graph_def)
    _clear_devices(graph_def)
  graph = checked_graph(graph)
  with graph.as_default():
    scope = reserve_scope(import_scope)
    op_list = stored.meta_info_def.stripped_op_list
    elements = importer.import_graph_def(
      graph_def, input_map, return_elements, scope, producer_op_list=op_list
    )
    meta_graph_collections.restore(
      stored,
      scope[:-1],
      lambda key: key != unbound_inputs_col_name and restore_collections_predicate(key),
    )
  return _variables_in(graph, scope), elements


def reserve_scope(import_scope: str | None) -> str:
  """Returns the prefix that an import's nodes get: "" or a full, unique scope that ends in "/"."""
  if not import_scope:
    return ops.get_name_scope() and ops.get_name_scope() + "/"
  with ops.name_scope(import_scope) as scope:
    return scope


def _check_bound(unbound: Iterable[bytes], input_map: Mapping[str, Any]) -> None:
  mapped = {compat.as_text(key).removesuffix(":0") for key in input_map}
  names = [name.decode() for name in unbound]
  if missing := [name for name in names if name.removesuffix(":0") not in mapped]:
    raise ValueError(
      f"Graph contains unbound inputs: {', '.join(missing)}. "
      "Must provide these inputs through input_map."
    )


def copy_scoped_meta_graph(
  from_scope: str,
  to_scope: str,
  from_graph: ops.Graph | None = None,
  to_graph: ops.Graph | None = None,
) -> dict[str, Any]:
  """Copies a name scope that needs nothing from outside, and returns the copy's variables."""
  from_graph, to_graph = checked_graph(from_graph), checked_graph(to_graph)
  if from_graph is to_graph and from_scope == to_scope:
    raise ValueError("'from_scope' and 'to_scope' need to be different within the same graph.")
  copied, _ = export_scoped_meta_graph(graph=from_graph, export_scope=from_scope)
  return import_scoped_meta_graph(copied, graph=to_graph, import_scope=to_scope)
