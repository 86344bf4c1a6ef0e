"""Python's `inspect`, with argument lists that see through decorators."""
# ruff: noqa: F403
# mypy: disable-error-code="no-redef"

import inspect
from inspect import *
from typing import Any, NamedTuple


class ArgSpec(NamedTuple):
  """A function's arguments, as Python 2 described them."""

  args: list[str]
  varargs: str | None
  keywords: str | None
  defaults: tuple[Any, ...] | None


def getfullargspec(obj: Any) -> inspect.FullArgSpec:
  """Describes the arguments of the innermost function. A method's include `self`."""
  return inspect.getfullargspec(inspect.unwrap(obj))


def getargspec(obj: Any) -> ArgSpec:
  """Like `getfullargspec`, without keyword-only arguments and annotations."""
  return ArgSpec(*getfullargspec(obj)[:4])
