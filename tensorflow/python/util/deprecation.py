"""Arguments that have an old spelling and a new one. Both are accepted, without a warning."""

from typing import Any


def deprecated_argument_lookup(new_name: str, new_value: Any, old_name: str, old_value: Any) -> Any:
  """Returns whichever of the two values is not None; it is a ValueError to give both.

  axis = deprecated_argument_lookup("axis", axis, "dim", dim)
  """
  if old_value is None:
    return new_value
  if new_value is not None:
    raise ValueError(f"Cannot specify both '{old_name}' and '{new_name}'")
  return old_value
