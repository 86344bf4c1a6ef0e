"""The sizes of a model's variables and activations."""

from collections.abc import Iterable
from typing import Any


def tensor_description(var: Any) -> str:
  """Returns the type and shape, as in "(float32 2x3)"."""
  return f"({var.dtype.name} {'x'.join(map(str, var.shape.dims or ()))})"


def _size(tensor: Any) -> int:
  return tensor.shape.num_elements() or 0


def _report(title: str, lines: Iterable[str]) -> None:
  print("---------", title, "---------", *lines, sep="\n")


def analyze_ops(graph: Any, print_info: bool = False) -> int:
  """Returns the number of elements in all outputs whose shapes are known."""
  sizes = {op: sum(map(_size, op.outputs)) for op in graph.get_operations()}
  if print_info:
    lines = (
      f"{op.name} \t-> {', '.join(map(tensor_description, op.outputs))} [{size}]"
      for op, size in sizes.items()
    )
    _report("Operations: name -> (type shapes) [size]", lines)
  return sum(sizes.values())


def analyze_vars(variables: Iterable[Any], print_info: bool = False) -> tuple[int, int]:
  """Returns the number of elements in the variables, and of bytes."""
  rows = [(v, _size(v), _size(v) * v.dtype.size) for v in variables]
  elements, total_bytes = sum(row[1] for row in rows), sum(row[2] for row in rows)
  if print_info:
    lines = [f"{v.name} {tensor_description(v)} [{n}, bytes: {size}]" for v, n, size in rows]
    lines += [f"Total size of variables: {elements}", f"Total bytes of variables: {total_bytes}"]
    _report("Variables: name (type shape) [size]", lines)
  return elements, total_bytes
