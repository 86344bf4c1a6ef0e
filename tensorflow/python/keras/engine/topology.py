"""The graph of layer calls that makes up a functional model: its order, and its stored form."""

import collections
from collections.abc import Callable
from typing import Any

import numpy as np

from tensorflow.python.framework import tensor_util
from tensorflow.python.keras.engine import input_layer
from tensorflow.python.keras.engine.node import Node
from tensorflow.python.keras.layers import serialization
from tensorflow.python.util import nest


def _has_history(x: Any) -> bool:
  return hasattr(x, "_keras_history")


def source_of(tensor: Any) -> Node:
  """Returns the call that made `tensor`."""
  layer, node_index, _ = tensor._keras_history
  return layer._inbound_nodes[node_index]


def _sources(node: Node) -> list[Node]:
  calls = [layer._inbound_nodes[index] for layer, index, _, _ in node.iterate_inbound()]
  return calls + [source_of(x) for x in nest.flatten(node.arguments) if _has_history(x)]


def arrange(inputs: list[Any], last: list[Node]) -> tuple[list[Node], list[Any]]:
  """Returns the calls that lead to those in `last`, sources first, and their layers.

  Files hold weights in the order of the layers: those farthest from the outputs come first, and
  ties go to the one that a depth-first search from the outputs meets first.
  """
  given = [source_of(x) for x in inputs]
  met: dict[Any, int] = {}
  nodes: list[Node] = []
  seen: set[Node] = set()
  pending = [(node, False) for node in reversed(last)]
  while pending:
    node, is_finished = pending.pop()
    if is_finished:
      nodes.append(node)
    elif node not in seen:
      seen.add(node)
      met.setdefault(node.outbound_layer, len(met))
      pending += [(node, True), *((source, False) for source in reversed(_sources(node)))]

  node_depth: dict[Node, int] = collections.defaultdict(int)
  depth: dict[Any, int] = collections.defaultdict(int)
  for node in reversed(nodes):
    layer = node.outbound_layer
    if not (sources := _sources(node)) and node not in given:
      raise ValueError(
        f"Graph disconnected: cannot obtain value for tensor {node.output_tensors[0]} at layer "
        f'"{layer.name}". It is not among the model\'s inputs.'
      )
    depth[layer] = max(depth[layer], node_depth[node])
    for source in sources:
      node_depth[source] = max(node_depth[source], depth[layer] + 1)
  unused = [node for node in given if node not in seen]
  met |= {node.outbound_layer: -1 for node in unused}
  layers = sorted(met, key=lambda layer: (-depth[layer], met[layer]))
  for name, count in collections.Counter(layer.name for layer in layers).items():
    if count > 1:
      raise ValueError(
        f'The name "{name}" is used {count} times in the model. All layer names should be unique.'
      )
  return unused + nodes, layers


def replay(nodes: list[Node], known: dict[int, Any], apply: Callable[[Node, Any], Any]) -> None:
  """Extends `known`, which maps the ids of tensors to what stands for them, through `nodes`."""
  for node in nodes:
    if not isinstance(node.outbound_layer, input_layer.InputLayer):
      results = apply(node, substitute(node.input_tensors, known))
      known.update(zip(map(id, nest.flatten(node.output_tensors)), nest.flatten(results)))


def substitute(structure: Any, known: dict[int, Any]) -> Any:
  """Returns `structure` with the replacements that `known` has for its tensors."""
  return nest.map_structure(lambda x: known.get(id(x), x), structure)


def _own_nodes(layer: Any) -> int:
  """An input layer or a functional model has a node before it is called."""
  return int(getattr(layer, "_is_graph_network", False))


def to_config(network: Any) -> dict[str, Any]:
  """Returns the layers of a functional model and their connections, as plain data."""
  used = set(network._nodes)
  calls = {layer: [n for n in layer._inbound_nodes if n in used] for layer in network.layers}
  places = {
    id(tensor): [layer.name, node_index, tensor_index]
    for layer, nodes in calls.items()
    for node_index, node in enumerate(nodes, _own_nodes(layer))
    for tensor_index, tensor in enumerate(nest.flatten(node.output_tensors))
  }

  def argument(value: Any) -> Any:
    if id(value) in places:
      return places[id(value)]
    if tensor_util.is_tensor(value):
      raise ValueError(f"Cannot store the argument {value}, which no layer of the model makes")
    return value.tolist() if isinstance(value, np.ndarray) else value

  def describe(tensors: Any, *more: Any) -> Any:
    tensors = tensors if nest.is_nested(tensors) else [tensors]
    return nest.map_structure(lambda x: [*places[id(x)], *more], tensors)

  def entry(layer: Any) -> dict[str, Any]:
    inbound = [
      describe(node.input_tensors, nest.map_structure(argument, node.arguments or {}))
      for node in calls[layer]
      if _sources(node)
    ]
    return {"name": layer.name, **serialization.serialize(layer), "inbound_nodes": inbound}

  return {
    "name": network.name,
    "layers": [entry(layer) for layer in network.layers],
    "input_layers": describe(network._nested_inputs),
    "output_layers": describe(network._nested_outputs),
  }


class _NotMadeYet(Exception):
  pass


def from_config(config: dict[str, Any], custom_objects: Any) -> tuple[Any, Any, list[Any]]:
  """Undoes `to_config`. Returns the inputs, the outputs and the layers."""
  entries = config["layers"]
  layers = {e["name"]: serialization.deserialize(e, custom_objects) for e in entries}

  def is_place(x: Any) -> bool:
    is_list = isinstance(x, list | tuple) and len(x) in (3, 4)
    return is_list and isinstance(x[0], str) and x[0] in layers and isinstance(x[1], int)

  def resolve(x: Any, arguments: dict[str, Any]) -> Any:
    if is_place(x):
      nodes = layers[x[0]]._inbound_nodes
      if x[1] >= len(nodes):
        raise _NotMadeYet
      arguments.update(*x[3:])
      return nest.flatten(nodes[x[1]].output_tensors)[x[2]]
    if isinstance(x, dict):
      return {key: resolve(item, arguments) for key, item in x.items()}
    return [resolve(item, arguments) for item in x] if isinstance(x, list | tuple) else x

  def tensors(x: Any, arguments: dict[str, Any]) -> Any:
    found = resolve(x, arguments)
    return found[0] if isinstance(found, list) and len(found) == 1 else found

  # A shared layer's later calls can depend on layers that follow it.
  waiting = {e["name"]: collections.deque(e["inbound_nodes"]) for e in entries}
  while count := sum(map(len, waiting.values())):
    for name, calls in waiting.items():
      while calls:
        arguments: dict[str, Any] = {}
        try:
          inputs, arguments = tensors(calls[0], arguments), resolve(arguments, {})
        except _NotMadeYet:
          break
        layers[name](inputs, **arguments)
        calls.popleft()
    if count == sum(map(len, waiting.values())):
      stuck = [name for name, calls in waiting.items() if calls]
      raise ValueError(f"Improper config format: nothing makes the inputs of the layers {stuck}")
  ends = tensors(config["input_layers"], {}), tensors(config["output_layers"], {})
  return *ends, list(layers.values())
