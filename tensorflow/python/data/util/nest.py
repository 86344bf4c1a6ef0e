"""Nests as datasets see them: only tuples and dicts are nodes, since a list stands for a tensor."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from tensorflow.python.framework import sparse_tensor
from tensorflow.python.util import nest


def is_sequence(seq: Any) -> bool:
  return isinstance(seq, tuple | Mapping) and not isinstance(seq, sparse_tensor.SparseTensorValue)


def _children(node: Any) -> list[Any]:
  return [child for _, child in nest._items(node)]


def flatten(structure: Any) -> list[Any]:
  return flatten_up_to(structure, structure)


def flatten_up_to(shallow_tree: Any, input_tree: Any) -> list[Any]:
  """Returns what `input_tree` has at each leaf of `shallow_tree`. A list may match a tuple."""
  if not is_sequence(shallow_tree):
    return [input_tree]
  is_mapping = isinstance(shallow_tree, Mapping)
  if not isinstance(input_tree, Mapping if is_mapping else tuple | list):
    raise TypeError(
      f"The two structures don't have the same sequence type: expected one like {shallow_tree!r}, "
      f"but got a {type(input_tree).__name__}."
    )
  pairs = nest._paired_children(shallow_tree, input_tree, check_types=is_mapping)
  return [leaf for shallow, deep in pairs for leaf in flatten_up_to(shallow, deep)]


def pack_sequence_as(structure: Any, flat_sequence: Sequence[Any]) -> Any:
  if (count := len(flatten(structure))) != len(flat_sequence):
    raise ValueError(f"Could not pack {len(flat_sequence)} values into {count} places.")
  leaves = iter(flat_sequence)

  def pack(tree: Any) -> Any:
    if not is_sequence(tree):
      return next(leaves)
    return nest._sequence_like(tree, [pack(child) for child in _children(tree)])

  return pack(structure)


def assert_same_structure(nest1: Any, nest2: Any, check_types: bool = True) -> None:
  forms = (map_structure(lambda _: None, tree) for tree in (nest1, nest2))
  nest.assert_same_structure(*forms, check_types=check_types)  # type: ignore[misc]


def map_structure_up_to(shallow_tree: Any, func: Callable[..., Any], *inputs: Any) -> Any:
  rows = zip(*(flatten_up_to(shallow_tree, tree) for tree in inputs), strict=True)
  return pack_sequence_as(shallow_tree, [func(*row) for row in rows])


def map_structure(func: Callable[..., Any], *structure: Any) -> Any:
  return map_structure_up_to(structure[0], func, *structure)
