"""Lets plain TensorFlow ops stand between the layers of a functional model."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from tensorflow.core.framework import node_def_pb2
from tensorflow.python.framework import ops, tensor_util
from tensorflow.python.keras.engine import base_layer, base_layer_utils
from tensorflow.python.util import nest

_FLOW_OPS = frozenset(["Switch", "RefSwitch", "Merge", "Enter", "Exit", "NextIteration"])


class TensorFlowOpLayer(base_layer.Layer):
  """Repeats one op.

  Args:
    node_def: The op's NodeDef: the message, its bytes, or its JSON form as a dictionary.
    constants: The inputs that do not come from layers, by position.
  """

  _UNOWNED = base_layer.Layer._UNOWNED | {"constants"}

  def __init__(
    self, node_def: Any, constants: Any = None, name: str | None = None, **kwargs: Any
  ) -> None:
    from google.protobuf import json_format

    if isinstance(node_def, dict):
      node_def = json_format.ParseDict(node_def, node_def_pb2.NodeDef())
    elif isinstance(node_def, bytes | str):
      data = node_def.encode() if isinstance(node_def, str) else node_def
      node_def = node_def_pb2.NodeDef.FromString(data)
    super().__init__(name=name or f"tf_op_layer_{node_def.name}", **kwargs)
    self.node_def = node_def
    self.constants = {int(index): value for index, value in (constants or {}).items()}
    self.built = True

  def _input_types(self, graph: ops.Graph) -> list[Any]:
    attrs, types = self.node_def.attr, []
    for arg in graph._get_op_def(self.node_def.op).input_arg:
      if arg.type_list_attr:
        types += attrs[arg.type_list_attr].list.type
      else:
        count = attrs[arg.number_attr].i if arg.number_attr else 1
        types += [arg.type or attrs[arg.type_attr].type] * count
    return types

  def call(self, inputs: Any) -> Any:
    graph, sources = ops.get_default_graph(), nest.flatten(inputs)
    types = self._input_types(graph)
    for index, value in sorted(self.constants.items()):
      sources.insert(index, ops.convert_to_tensor(value, types[index]))
    attrs = {key: value for key, value in self.node_def.attr.items() if not key.startswith("_")}
    name = self.node_def.name.rpartition("/")[2]
    outputs = graph.create_op(self.node_def.op, sources, name=name, attrs=attrs).outputs
    return outputs[0] if len(outputs) == 1 else list(outputs)

  def get_config(self) -> dict[str, Any]:
    from google.protobuf import json_format

    constants = {}
    for index, value in self.constants.items():
      if tensor_util.is_tensor(value):
        raise ValueError(
          f"Layer {self.name} cannot be stored: its input {value.name} is not a constant"
        )
      constants[index] = np.asarray(value).tolist()
    node_def = json_format.MessageToDict(self.node_def)
    return super().get_config() | {"node_def": node_def, "constants": constants}


def wrap_ops(tensors: Iterable[Any]) -> list[TensorFlowOpLayer]:
  """Gives a history to `tensors` and to whatever lies between them and the outputs of layers."""

  def is_pending(x: Any) -> bool:
    return base_layer_utils.needs_keras_history(x)

  layers, stack = [], [x for x in tensors if is_pending(x)][::-1]
  while stack:
    op = stack[-1].op
    if op.type in _FLOW_OPS:  # A cond or a loop cannot be repeated op by op; it needs a Lambda.
      break
    if not is_pending(stack[-1]):
      stack.pop()
    elif earlier := [source for source in op.inputs if is_pending(source)]:
      stack += reversed(earlier)
    else:
      layers.append(_wrap(op))
  return layers


def _wrap(op: ops.Operation) -> TensorFlowOpLayer:
  inputs, constants = [], {}
  for index, source in enumerate(op.inputs):
    if hasattr(source, "_keras_history"):
      inputs.append(source)
    else:
      value = tensor_util.constant_value(source)
      constants[index] = source if value is None else value
  layer = TensorFlowOpLayer(op.node_def, constants)
  layer._add_inbound_node(inputs, op.outputs[0] if len(op.outputs) == 1 else list(op.outputs), {})
  return layer
