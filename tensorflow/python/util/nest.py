"""Nested lists, tuples, namedtuples, dicts and attrs objects, treated as trees.

Anything else is a leaf, strings and arrays included. A dict's entries are visited in the order of
their sorted keys, so two dicts with the same keys always line up.

With `expand_composites`, a value made of several tensors, such as a `SparseTensor`, is a node too.
"""

import collections
from collections.abc import Callable, Iterable, Iterator, Mapping, MappingView, Sequence
from typing import Any

from tensorflow.python.util.tf_export import tf_export

Path = tuple[Any, ...]


class Composite:
  """A value that is a leaf unless composites are expanded."""

  def _to_components(self) -> Sequence[Any]:
    raise NotImplementedError

  def _with_components(self, components: Sequence[Any]) -> Any:
    """Returns a value like this one, made of `components`."""
    raise NotImplementedError


@tf_export("nest.is_nested")
def is_nested(seq: Any) -> bool:
  """Returns whether `seq` is a node rather than a leaf."""
  if isinstance(seq, Sequence | Mapping | MappingView):
    return not isinstance(seq, str | bytes | bytearray)
  return _is_attrs(seq)


is_sequence = is_nested


def _is_attrs(value: Any) -> bool:
  return hasattr(type(value), "__attrs_attrs__")


def _is_namedtuple(value: Any) -> bool:
  return isinstance(value, tuple) and hasattr(value, "_fields")


def _is_node(value: Any, expand_composites: bool) -> bool:
  return is_nested(value) or (expand_composites and isinstance(value, Composite))


def _sorted_keys(mapping: Mapping[Any, Any]) -> list[Any]:
  try:
    return sorted(mapping)
  except TypeError:
    raise TypeError("nest only supports dicts with sortable keys.") from None


def _items(node: Any) -> list[tuple[Any, Any]]:
  """Returns the key and value of each child."""
  if isinstance(node, Mapping):
    return [(key, node[key]) for key in _sorted_keys(node)]
  if _is_namedtuple(node):
    return list(zip(node._fields, node, strict=True))
  if _is_attrs(node):
    return [(field.name, getattr(node, field.name)) for field in node.__attrs_attrs__]
  return list(enumerate(node._to_components() if isinstance(node, Composite) else node))


def _sequence_like(instance: Any, args: Iterable[Any]) -> Any:
  """Returns a node of the same kind as `instance`, whose children are `args`."""
  if isinstance(instance, Mapping):
    values = dict(zip(_sorted_keys(instance), args, strict=True))
    items = [(key, values[key]) for key in instance]
    if isinstance(instance, collections.defaultdict):
      return type(instance)(instance.default_factory, items)
    return type(instance)(items)  # type: ignore[call-arg]
  if _is_namedtuple(instance) or _is_attrs(instance):
    return type(instance)(*args)
  if isinstance(instance, Composite):
    return instance._with_components(list(args))
  if isinstance(instance, range | MappingView):
    return list(args)
  return type(instance)(args)


def _leaves(tree: Any, expand_composites: bool, path: Path = ()) -> Iterator[tuple[Path, Any]]:
  if _is_node(tree, expand_composites):
    for key, child in _items(tree):
      yield from _leaves(child, expand_composites, (*path, key))
  else:
    yield path, tree


@tf_export("nest.flatten")
def flatten(structure: Any, expand_composites: bool = False) -> list[Any]:
  """Returns the leaves of `structure`, in order."""
  return [leaf for _, leaf in _leaves(structure, expand_composites)]


def flatten_with_tuple_paths(
  structure: Any, expand_composites: bool = False
) -> list[tuple[Path, Any]]:
  """Returns each leaf after the keys that lead to it."""
  return list(_leaves(structure, expand_composites))


def flatten_with_joined_string_paths(
  structure: Any, separator: str = "/", expand_composites: bool = False
) -> list[tuple[str, Any]]:
  """Returns each leaf after a path such as `"a/0"`."""
  leaves = _leaves(structure, expand_composites)
  return [(separator.join(map(str, path)), leaf) for path, leaf in leaves]


@tf_export("nest.pack_sequence_as")
def pack_sequence_as(structure: Any, flat_sequence: Any, expand_composites: bool = False) -> Any:
  """Returns a copy of `structure` whose leaves are `flat_sequence`: the inverse of `flatten`."""
  if not is_nested(flat_sequence):
    raise TypeError("flat_sequence must be a sequence")
  count = len(flatten(structure, expand_composites))
  if count != len(flat_sequence):
    raise ValueError(
      f"Could not pack sequence. Structure had {count} elements, but flat_sequence had "
      f"{len(flat_sequence)} elements.  Structure: {structure}, flat_sequence: {flat_sequence}."
    )
  leaves = iter(flat_sequence)

  def pack(tree: Any) -> Any:
    if not _is_node(tree, expand_composites):
      return next(leaves)
    return _sequence_like(tree, [pack(child) for _, child in _items(tree)])

  return pack(structure)


def _same_kind(a: Any, b: Any) -> bool:
  if _is_namedtuple(a) and _is_namedtuple(b):  # The same class is often declared twice.
    return (type(a).__name__, a._fields) == (type(b).__name__, b._fields)
  return type(a) is type(b) or any(isinstance(a, k) and isinstance(b, k) for k in (list, Mapping))


def _paired_children(a: Any, b: Any, check_types: bool) -> list[tuple[Any, Any]]:
  """Lines up the children of two nodes, or raises."""
  prefix = "The two structures don't have the same"
  if check_types and not _same_kind(a, b):
    raise TypeError(
      f"{prefix} nested structure, since they don't have the same sequence type: "
      f"{a!r} is a {type(a).__name__}, while {b!r} is a {type(b).__name__}."
    )
  if isinstance(a, Mapping) and isinstance(b, Mapping) and check_types and a.keys() != b.keys():
    raise ValueError(
      f"{prefix} nested structure, since the dictionaries don't have the same set of keys: "
      f"{list(a)} and {list(b)}."
    )
  left, right = _items(a), _items(b)
  if len(left) != len(right):
    raise ValueError(
      f"{prefix} nested structure, since they don't have the same sequence length: "
      f"{a!r} has {len(left)} elements, while {b!r} has {len(right)}."
    )
  return [(x, y) for (_, x), (_, y) in zip(left, right, strict=True)]


@tf_export("nest.assert_same_structure")
def assert_same_structure(
  nest1: Any, nest2: Any, check_types: bool = True, expand_composites: bool = False
) -> None:
  """Raises ValueError if the trees differ in form, or TypeError if in the types of their nodes."""
  nested = _is_node(nest1, expand_composites)
  if nested != _is_node(nest2, expand_composites):
    node, leaf = (nest1, nest2) if nested else (nest2, nest1)
    raise ValueError(
      "The two structures don't have the same nested structure: "
      f"{node!r} is a sequence, while {leaf!r} is not."
    )
  if nested:
    for a, b in _paired_children(nest1, nest2, check_types):
      assert_same_structure(a, b, check_types, expand_composites)


@tf_export("nest.map_structure")
def map_structure(
  func: Callable[..., Any],
  *structure: Any,
  check_types: bool = True,
  expand_composites: bool = False,
) -> Any:
  """Calls `func` on the matching leaves of each structure, and nests the results likewise."""
  if not callable(func):
    raise TypeError(f"func must be callable, got: {func}")
  if not structure:
    raise ValueError("Must provide at least one structure")
  for other in structure[1:]:
    assert_same_structure(structure[0], other, check_types, expand_composites)
  rows = zip(*(flatten(tree, expand_composites) for tree in structure), strict=True)
  return pack_sequence_as(structure[0], [func(*row) for row in rows], expand_composites)


def map_structure_with_paths(func: Callable[..., Any], *structure: Any, **kwargs: bool) -> Any:
  """Like `map_structure`, but passes `func` a path such as `"a/0"` first."""
  expand = kwargs.get("expand_composites", False)
  paths = (path for path, _ in flatten_with_joined_string_paths(structure[0], "/", expand))
  return map_structure(lambda *leaves: func(next(paths), *leaves), *structure, **kwargs)


def flatten_up_to(shallow_tree: Any, input_tree: Any, check_types: bool = True) -> list[Any]:
  """Flattens `input_tree` only as deep as `shallow_tree` goes."""
  if not is_nested(shallow_tree):
    return [input_tree]
  if not is_nested(input_tree):
    raise TypeError(
      "If shallow structure is a sequence, input must also be a sequence. "
      f"Input has type: {type(input_tree)}."
    )
  pairs = _paired_children(shallow_tree, input_tree, check_types)
  return [leaf for shallow, deep in pairs for leaf in flatten_up_to(shallow, deep, check_types)]


def assert_shallow_structure(shallow_tree: Any, input_tree: Any, check_types: bool = True) -> None:
  """Raises unless `input_tree` has the form of `shallow_tree`, as deep as that goes."""
  flatten_up_to(shallow_tree, input_tree, check_types)


def map_structure_up_to(
  shallow_tree: Any, func: Callable[..., Any], *inputs: Any, check_types: bool = True
) -> Any:
  """Like `map_structure`, but whatever lies at a leaf of `shallow_tree` counts as a leaf."""
  if not inputs:
    raise ValueError("Cannot map over no sequences")
  rows = zip(*(flatten_up_to(shallow_tree, tree, check_types) for tree in inputs), strict=True)
  return pack_sequence_as(shallow_tree, [func(*row) for row in rows])


def flatten_dict_items(dictionary: Mapping[Any, Any]) -> dict[Any, Any]:
  """Turns `{(a, b): (1, 2)}` into `{a: 1, b: 2}`."""
  flat = {}
  for keys, values in dictionary.items():
    for key, value in zip(flatten(keys), flatten_up_to(keys, values, False), strict=True):
      if key in flat:
        raise ValueError(f"Could not flatten dictionary: key {key} is not unique.")
      flat[key] = value
  return flat
