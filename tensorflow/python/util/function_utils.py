"""What a callable can be given."""

import functools
import inspect
from collections.abc import Callable
from typing import Any


def fn_args(fn: Callable[..., Any]) -> tuple[str, ...]:
  """Returns the names of the positional arguments that are not yet bound."""
  if isinstance(fn, functools.partial):
    return tuple(name for name in fn_args(fn.func)[len(fn.args) :] if name not in fn.keywords)
  parameters = inspect.signature(fn).parameters.values()
  return tuple(p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD))


def has_kwargs(fn: Callable[..., Any]) -> bool:
  """Returns whether `fn` takes `**kwargs`."""
  return any(p.kind == p.VAR_KEYWORD for p in inspect.signature(fn).parameters.values())


def accepts_keyword(fn: Callable[..., Any], name: str) -> bool:
  """Returns whether `fn` can be given an argument called `name`."""
  return name in inspect.signature(fn).parameters or has_kwargs(fn)
