"""Old spellings of arguments, and decorators with which programs retire their own functions.

Headrace's functions accept their old spellings without a warning.
"""

import contextlib
import functools
import inspect
import logging
from collections.abc import Callable, Iterator
from typing import Any

_Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
_silencers: list[None] = []


def deprecated_argument_lookup(new_name: str, new_value: Any, old_name: str, old_value: Any) -> Any:
  """Returns whichever of the two values is not None; it is a ValueError to give both.

  axis = deprecated_argument_lookup("axis", axis, "dim", dim)
  """
  if old_value is None:
    return new_value
  if new_value is not None:
    raise ValueError(f"Cannot specify both '{old_name}' and '{new_name}'")
  return old_value


@contextlib.contextmanager
def silence() -> Iterator[None]:
  """Holds back the warnings of this module's decorators."""
  _silencers.append(None)
  try:
    yield
  finally:
    _silencers.pop()


def _warning(
  date: str | None,
  instructions: str,
  once: bool,
  find_uses: Callable[[dict[str, Any]], list[str]],
  names: Any = (),
) -> _Decorator:
  """Warns of each phrase that `find_uses` makes from the arguments given in a call."""
  if not instructions:
    raise ValueError("Don't deprecate things without conversion instructions!")
  when = "in a future version" if date is None else f"after {date}"

  def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
    signature = inspect.signature(function)
    if missing := [name for name in names if name not in signature.parameters]:
      raise ValueError(f"The deprecated arguments {missing} are not in the signature {signature}")
    seen: set[str] = set()

    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
      for use in [] if _silencers else find_uses(signature.bind(*args, **kwargs).arguments):
        if not (once and use in seen):
          seen.add(use)
          logging.getLogger("tensorflow").warning(
            "%s%s is deprecated and will be removed %s.\nInstructions for updating:\n%s",
            function.__name__,
            use,
            when,
            instructions,
            stacklevel=2,
          )
      return function(*args, **kwargs)

    return wrapper

  return decorate


def deprecated(date: str | None, instructions: str, warn_once: bool = True) -> _Decorator:
  """Makes a function log a warning when it is called."""
  return _warning(date, instructions, warn_once, lambda given: [""])


def deprecated_args(
  date: str | None, instructions: str, *names: str | tuple[str, Any], warn_once: bool = True
) -> _Decorator:
  """Warns when one of the named arguments is given. `(name, value)` allows that one value."""
  allowed = dict(name for name in names if not isinstance(name, str))
  keys = [name if isinstance(name, str) else name[0] for name in names]

  def find_uses(given: dict[str, Any]) -> list[str]:
    used = [key for key in keys if key in given]
    return [f" with {key}" for key in used if key not in allowed or given[key] is not allowed[key]]

  return _warning(date, instructions, warn_once, find_uses, keys)


def deprecated_arg_values(
  date: str | None, instructions: str, warn_once: bool = True, **values: Any
) -> _Decorator:
  """Warns when an argument is given the value named here."""

  def find_uses(given: dict[str, Any]) -> list[str]:
    return [f" with {k}={v}" for k, v in values.items() if k in given and given[k] == v]

  return _warning(date, instructions, warn_once, find_uses, values)
