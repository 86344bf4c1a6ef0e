"""How summary ops are named and collected."""

import contextlib
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.platform import tf_logging as logging


def collect(
  val: Any, collections: Iterable[Hashable] | None, default_collections: Iterable[Hashable]
) -> None:
  """Adds `val` to `collections`, or to `default_collections` if that is None."""
  for key in default_collections if collections is None else collections:
    ops.add_to_collection(key, val)


def clean_tag(name: str | None) -> str | None:
  """Returns `name` with an underscore for each character that an op's name cannot have."""
  if name is None:
    return None
  cleaned = re.sub(r"[^\w./-]", "_", name, flags=re.ASCII).lstrip("/")
  if cleaned != name:
    logging.info("Summary name %s is illegal; using %s instead.", name, cleaned)
  return cleaned


@contextlib.contextmanager
def summary_scope(
  name: str | None,
  family: str | None = None,
  default_name: str | None = None,
  values: Sequence[Any] | None = None,
) -> Iterator[tuple[str, str]]:
  """Enters a summary's name scope, and yields its tag and the scope.

  TensorBoard groups tags by their first part, so `family` goes before the whole tag too.
  """
  prefix = "" if family is None else f"{clean_tag(family)}/"
  name = None if name is None else f"{prefix}{clean_tag(name)}"
  if name and name[0] in "_-" and not ops.get_default_graph().get_name_scope():
    name = f"summary{name}"  # An op's name cannot start with those.
  with ops.name_scope(name, default_name, values) as scope:
    yield prefix + scope.rstrip("/"), scope
