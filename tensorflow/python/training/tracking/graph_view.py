"""The graph of objects that a checkpoint records, and how it is matched with live objects."""

from typing import Any, NamedTuple

from tensorflow.core.protobuf import trackable_object_graph_pb2
from tensorflow.python.training.py_checkpoint_reader import CheckpointReader
from tensorflow.python.training.tracking import base, data_structures

ObjectGraph = trackable_object_graph_pb2.TrackableObjectGraph


class Value(NamedTuple):
  """Something to save: what an object's `_gather_saveables_for_checkpoint` has under `name`."""

  owner: Any
  name: str

  @property
  def identity(self) -> tuple[int, str]:
    return id(self.owner), self.name

  def saveable(self, key: str | None = None) -> Any:
    """Returns a variable or a SaveableObject; without `key`, under the name that a Saver uses."""
    source = self.owner._gather_saveables_for_checkpoint()[self.name]
    if not callable(source):
      return source
    return source() if key is None else source(name=key)


def _escape(name: str) -> str:
  return name.replace(".", "..").replace("/", ".S")


def _value_names(owner: Any) -> list[str]:
  return list(owner._gather_saveables_for_checkpoint() if isinstance(owner, base.Trackable) else ())


def _slot(optimizer: Any, variable: Any, name: str) -> Any:
  try:
    return optimizer.get_slot(variable, name)
  except (AttributeError, KeyError):  # It is no optimizer, or one that raises for a missing slot.
    return None


def describe(root: Any) -> tuple[Any, dict[str, Value]]:
  """Returns the graph of what `root` reaches, and its values by key.

  A key is the first of the shortest paths to the value. An optimizer's slot is included only if
  its variable is.
  """
  graph = ObjectGraph()
  found: list[tuple[Any, str]] = []
  numbers: dict[int, int] = {}

  def number(item: Any, path: str) -> int:
    if id(item) not in numbers:
      numbers[id(item)] = len(found)
      found.append((item, path))
      graph.nodes.add()
    return numbers[id(item)]

  number(root, "")
  for index, (item, path) in enumerate(found):  # It grows meanwhile.
    for name, child in data_structures.dependencies(item):
      child_number = number(child, f"{path}/{_escape(name)}".lstrip("/"))
      graph.nodes[index].children.add(node_id=child_number, local_name=name)

  reached = list(enumerate(found))
  variables = [(i, each) for i, each in reached if base.VARIABLE_VALUE_KEY in _value_names(each[0])]
  for index, (optimizer, optimizer_path) in reached:
    for name in optimizer.get_slot_names() if hasattr(optimizer, "get_slot_names") else ():
      for variable_number, (variable, path) in variables:
        if (slot := _slot(optimizer, variable, name)) is not None:
          slot_number = number(slot, f"{path}/.OPTIMIZER_SLOT/{optimizer_path}/{_escape(name)}")
          graph.nodes[index].slot_variables.add(
            original_variable_node_id=variable_number,
            slot_name=name,
            slot_variable_node_id=slot_number,
          )

  values = {}
  for node, (item, path) in zip(graph.nodes, found):
    for name in _value_names(item):
      key = f"{path}/.ATTRIBUTES/{_escape(name)}"
      values[key] = Value(item, name)
      full_name = getattr(item, "_shared_name", None) or ""
      node.attributes.add(name=name, full_name=full_name, checkpoint_key=key)
  return graph, values


def match(root: Any, stored: Any) -> dict[str, Value]:
  """Returns, by their keys in `stored`, the values that the same edges lead to from `root`."""
  objects = {0: root}
  taken = {id(root)}

  def bind(number: int, item: Any) -> bool:
    if item is None or number in objects or id(item) in taken:
      return False
    objects[number] = item
    taken.add(id(item))
    return True

  order = [0]
  for number in order:  # It grows meanwhile.
    children = dict(data_structures.dependencies(objects[number]))
    for edge in stored.nodes[number].children:
      if bind(edge.node_id, children.get(edge.local_name)):
        order.append(edge.node_id)
  for number in order:
    for slot in stored.nodes[number].slot_variables:
      if (variable := objects.get(slot.original_variable_node_id)) is not None:
        bind(slot.slot_variable_node_id, _slot(objects[number], variable, slot.slot_name))
  return {
    attribute.checkpoint_key: Value(item, attribute.name)
    for number, item in objects.items()
    for attribute in stored.nodes[number].attributes
    if attribute.name in _value_names(item)
  }


def read_object_graph(path: str) -> Any:
  """Returns the graph that a checkpoint records, or None if a Saver wrote it."""
  reader = CheckpointReader(path)
  if not reader.has_tensor(base.OBJECT_GRAPH_PROTO_KEY):
    return None
  return ObjectGraph.FromString(reader.get_tensor(base.OBJECT_GRAPH_PROTO_KEY))
