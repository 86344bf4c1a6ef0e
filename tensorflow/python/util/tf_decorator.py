"""Decorators that keep the name, documentation and signature of what they wrap."""

import functools
from collections.abc import Callable
from typing import Any


def make_decorator(
  target: Callable[..., Any],
  decorator_func: Any,
  decorator_name: str | None = None,
  decorator_doc: str = "",
) -> Any:
  """Makes `decorator_func` look like `target`, which it wraps, and returns it."""
  functools.update_wrapper(decorator_func, target)
  decorator_func.decorator_name, decorator_func.decorator_doc = decorator_name, decorator_doc
  return decorator_func


def unwrap(maybe_tf_decorator: Any) -> tuple[list[Any], Any]:
  """Returns the wrappers around a function, outermost first, and the function."""
  wrappers, target = [], maybe_tf_decorator
  while hasattr(target, "__wrapped__"):
    wrappers.append(target)
    target = target.__wrapped__
  return wrappers, target
