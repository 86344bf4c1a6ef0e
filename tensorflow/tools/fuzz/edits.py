"""Seeded edits of one node in a working program, which then runs from start to end.

This reaches the ops that do nothing without state, files, functions or arguments that agree.
"""

import dataclasses
import random
from collections.abc import Callable
from typing import Any

import numpy as np

import tensorflow as tf
from tensorflow.python.framework.op_signature import Attr, OpSignature
from tensorflow.tools.fuzz import calls, spoil

# The field of AttrValue for each kind of attribute, and what it takes.
_FIELDS: dict[str, tuple[str, Callable[[Any], Any]]] = {
  "bool": ("b", bool),
  "float": ("f", float),
  "int": ("i", int),
  "shape": ("shape", lambda shape: tf.TensorShape(shape).as_proto()),
  "string": ("s", tf.compat.as_bytes),
  "type": ("type", lambda dtype: tf.as_dtype(dtype).as_datatype_enum),
}


class Program:
  """The graph that `make` builds, and the steps that it returns, after the initializers."""

  def __init__(self, make: Callable[[], list[Any]]) -> None:
    with tf.Graph().as_default() as self.graph:
      steps = [tf.group(*tf.nest.flatten(step)) for step in make()]
      steps[:0] = tf.global_variables_initializer(), tf.tables_initializer()
    self.steps = [step.name for step in steps]
    self.graph_def = self.graph.as_graph_def()
    self.op_types = {node.op for node in self.graph_def.node}


@dataclasses.dataclass
class Edit:
  """A program with changes to one of its nodes."""

  program: Program
  node: Any
  # By position: an array, or the name of another tensor.
  inputs: dict[int, Any] = dataclasses.field(default_factory=dict)
  attrs: dict[str, Any] = dataclasses.field(default_factory=dict)  # AttrValues.
  is_fed: bool = False

  def __str__(self) -> str:
    changes = [f"{i}={x if type(x) is str else calls.excerpt(x)}" for i, x in self.inputs.items()]
    changes += [f"{name}={value}" for name, value in self.attrs.items()]
    return f"{self.node.type} {self.node.name}({', '.join(changes)}){' fed' * self.is_fed}"

  def build(self) -> tuple[list[Any], dict[Any, Any]]:
    """Adds the program to the default graph. Returns what to run, in order, and the feeds."""
    graph_def, feeds = tf.GraphDef(), {}
    graph_def.CopyFrom(self.program.graph_def)
    node = next(node for node in graph_def.node if node.name == self.node.name)
    for name, value in self.attrs.items():
      node.attr[name].CopyFrom(value)
    for i, value in self.inputs.items():
      if isinstance(value, str):
        node.input[i] = value
        continue
      dtype = self.node.inputs[i].dtype
      source = graph_def.node.add(name=f"spoiled{i}", op="Placeholder" if self.is_fed else "Const")
      source.attr["dtype"].type = dtype.as_datatype_enum
      node.input[i] = source.name
      if self.is_fed:
        source.attr["shape"].shape.unknown_rank = True
        feeds[f"{source.name}:0"] = value
      else:
        source.attr["value"].tensor.CopyFrom(tf.make_tensor_proto(value, dtype))
    tf.import_graph_def(graph_def, name="")
    return self.program.steps, feeds


def _spoiled_attr(rng: random.Random, attr: Attr, stored: Any) -> Any:
  field, convert = _FIELDS[attr.kind]
  if not attr.is_list:
    return tf.AttrValue(**{field: convert(spoil.attribute(rng, attr, None))})
  items = spoil.attribute(rng, attr, getattr(stored.list, field))
  return tf.AttrValue(list={field: [convert(item) for item in items]})


def _spoiled_input(rng: random.Random, node: Any, position: int) -> Any:
  tensor = node.inputs[position]
  if (value := tf.get_static_value(tensor)) is not None:
    return spoil.tensor(rng, np.asarray(value, tensor.dtype.as_numpy_dtype), tensor.dtype)
  outputs = [output for op in node.graph.get_operations() for output in op.outputs]
  return rng.choice([output.name for output in outputs if output.dtype == tensor.dtype])


def edit(op: OpSignature, program: Program, rng: random.Random) -> Edit:
  """Spoils a few arguments of one of the program's nodes of type `op`."""
  node = rng.choice([node for node in program.graph.get_operations() if node.type == op.name])
  result = Edit(program, node, is_fed=rng.random() < 0.6)
  attrs = [attr for attr in op.attrs.values() if attr.kind in _FIELDS]
  for _ in range(rng.choice([1, 1, 1, 2, 3])):
    part = rng.choice([*range(len(node.inputs))] * 3 + attrs + [None])
    if isinstance(part, int):
      result.inputs[part] = _spoiled_input(rng, node, part)
    elif part is not None:
      result.attrs[part.name] = _spoiled_attr(rng, part, node.node_def.attr[part.name])
  return result
