"""Default arguments for functions, for the length of a `with` block."""

import contextlib
import contextvars
import functools
import inspect
from collections.abc import Callable, Iterator
from typing import Any

__all__ = [
  "add_arg_scope",
  "arg_scope",
  "arg_scope_func_key",
  "arg_scoped_arguments",
  "current_arg_scope",
  "has_arg_scope",
]

Function = Callable[..., Any]
Scope = dict[str, dict[str, Any]]  # Keyword arguments, by `arg_scope_func_key`.

_CURRENT: contextvars.ContextVar[Scope] = contextvars.ContextVar("arg_scope")
_KEYWORDS: dict[str, tuple[str, ...]] = {}  # Of every function that `add_arg_scope` has seen.


def current_arg_scope() -> Scope:
  """Returns the defaults that are in force on this thread."""
  return _CURRENT.get({})


def arg_scope_func_key(op: Function) -> str:
  """Returns the key under which a scope holds a function's defaults."""
  return getattr(op, "_key_op", str(op))


def has_arg_scope(func: Function) -> bool:
  """Says whether `func` was decorated with `add_arg_scope`."""
  return arg_scope_func_key(func) in _KEYWORDS


def arg_scoped_arguments(func: Function) -> tuple[str, ...]:
  """Returns the names of a decorated function's optional arguments."""
  return _KEYWORDS[_checked_key(func)]


def _checked_key(func: Function) -> str:
  if not has_arg_scope(func):
    raise ValueError(f"{getattr(func, '__name__', func)} is not decorated with @add_arg_scope")
  return arg_scope_func_key(func)


def add_arg_scope(func: Function) -> Function:
  """Decorates a function so that `arg_scope` can give it defaults."""
  key = arg_scope_func_key(func)
  parameters = inspect.signature(func).parameters.values()
  _KEYWORDS[key] = tuple(p.name for p in parameters if p.default is not p.empty)

  @functools.wraps(func)
  def scoped(*args: Any, **kwargs: Any) -> Any:
    return func(*args, **(current_arg_scope().get(key, {}) | kwargs))

  scoped._key_op = key  # type: ignore[attr-defined]
  return scoped


@contextlib.contextmanager
def arg_scope(list_ops_or_scope: Any, **kwargs: Any) -> Iterator[Scope]:
  """Makes `kwargs` the defaults of a list of functions, and yields the resulting scope.

  Given such a scope in place of the list, it replaces all current defaults with the scope's.
  """
  if isinstance(list_ops_or_scope, dict):
    if kwargs:
      raise ValueError(
        "When attempting to re-use a scope by supplying a dictionary, kwargs must be empty."
      )
    scope = dict(list_ops_or_scope)
  elif isinstance(list_ops_or_scope, list | tuple):
    scope = dict(current_arg_scope())
    for key in map(_checked_key, list_ops_or_scope):
      scope[key] = scope.get(key, {}) | kwargs
  else:
    raise TypeError(
      f"list_ops_or_scope must be a list, a tuple or a scope, not {list_ops_or_scope!r}"
    )
  token = _CURRENT.set(scope)
  try:
    yield scope
  finally:
    _CURRENT.reset(token)
