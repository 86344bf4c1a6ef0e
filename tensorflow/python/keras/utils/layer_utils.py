"""The table that `Model.summary` prints."""

from typing import Any

from tensorflow.python.keras.utils import generic_utils
from tensorflow.python.util import nest


def count_params(weights: Any) -> int:
  """Returns how many numbers the distinct `weights` hold."""
  return sum(weight.shape.num_elements() for weight in generic_utils.unique(weights))


def _is_chain(model: Any) -> bool:
  if not model._is_graph_network or type(model).__name__ == "Sequential":
    return True
  has_merge = any(len(nest.flatten(node.inbound_layers)) > 1 for node in model._nodes)
  is_shared = len(model._nodes) != len(model.layers)
  return not (has_merge or is_shared) and len(model.inputs) == len(model.outputs) == 1


def _output_shape(layer: Any) -> Any:
  try:
    return layer.output_shape
  except AttributeError:
    return "multiple"


def print_summary(
  model: Any, line_length: Any = None, positions: Any = None, print_fn: Any = None
) -> None:
  """See `Model.summary`. A model that branches gets a column for the sources of each layer."""
  write, is_chain = print_fn or print, _is_chain(model)
  width = line_length or (65 if is_chain else 98)
  edges = positions or ([0.45, 0.85, 1] if is_chain else [0.33, 0.55, 0.67, 1])
  edges = [int(width * edge) for edge in edges] if edges[-1] <= 1 else edges

  def row(*cells: Any) -> None:
    line = ""
    for cell, edge in zip(cells[: 3 if is_chain else 4], edges):
      line = f"{line and line[:-1] + ' '}{cell}"[:edge].ljust(edge)
    write(line)

  write(f'Model: "{model.name}"')
  write("_" * width)
  row("Layer (type)", "Output Shape", "Param #", "Connected to")
  write("=" * width)
  for layer in (layers := model.layers):
    calls = [] if is_chain else [node for node in layer._inbound_nodes if node in model._nodes]
    sources = [f"{x.name}[{i}][{j}]" for node in calls for x, i, j, _ in node.iterate_inbound()]
    title = f"{layer.name} ({type(layer).__name__})"
    row(title, _output_shape(layer), count_params(layer.weights), "".join(sources[:1]))
    for source in sources[1:]:
      row("", "", "", source)
    write(("=" if layer is layers[-1] else "_") * width)
  trainable, total = count_params(model.trainable_weights), count_params(model.weights)
  write(f"Total params: {total:,}")
  write(f"Trainable params: {trainable:,}")
  write(f"Non-trainable params: {total - trainable:,}")
  write("_" * width)
