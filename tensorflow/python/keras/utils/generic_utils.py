"""Turning Keras's objects into plain data and back, and small helpers for arguments."""

import importlib
import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from tensorflow.python.util.tf_export import tf_export

_custom_objects: dict[str, Any] = {}


@tf_export("keras.utils.get_custom_objects")
def get_custom_objects() -> dict[str, Any]:
  """Returns the live dictionary of the user's classes and functions that configs may name."""
  return _custom_objects


@tf_export("keras.utils.CustomObjectScope")
class CustomObjectScope:
  """Adds dictionaries to `get_custom_objects()` for the length of a `with` block."""

  def __init__(self, *args: Mapping[str, Any]) -> None:
    self.custom_objects = args
    self._outer: dict[str, Any] = {}

  def __enter__(self) -> "CustomObjectScope":
    self._outer = dict(_custom_objects)
    for objects in self.custom_objects:
      _custom_objects.update(objects)
    return self

  def __exit__(self, *exception: object) -> None:
    _custom_objects.clear()
    _custom_objects.update(self._outer)


@tf_export("keras.utils.custom_object_scope")
def custom_object_scope(*args: Mapping[str, Any]) -> CustomObjectScope:
  """Returns a `CustomObjectScope`."""
  return CustomObjectScope(*args)


def serialize_keras_class_and_config(cls_name: str, cls_config: Any) -> dict[str, Any]:
  """Returns the stored form of an object."""
  return {"class_name": cls_name, "config": cls_config}


@tf_export("keras.utils.serialize_keras_object")
def serialize_keras_object(instance: Any) -> Any:
  """Returns an object's class name and config, or a function's name."""
  if instance is None:
    return None
  if hasattr(instance, "get_config") and not isinstance(instance, type):
    return serialize_keras_class_and_config(type(instance).__name__, instance.get_config())
  if hasattr(instance, "__name__"):
    return instance.__name__
  raise ValueError(f"Cannot serialize {instance!r}: it has neither get_config nor a name")


def _find(name: str, module_objects: Any, custom_objects: Any, kind: str) -> Any:
  for objects in custom_objects, _custom_objects, module_objects:
    if objects is not None and (found := objects.get(name)) is not None:
      return found
  raise ValueError(f"Unknown {kind}: {name}")


@tf_export("keras.utils.deserialize_keras_object")
def deserialize_keras_object(
  identifier: Any,
  module_objects: Any = None,
  custom_objects: Mapping[str, Any] | None = None,
  printable_module_name: str = "object",
) -> Any:
  """Undoes `serialize_keras_object`. A class that is given by name alone is instantiated.

  Names are sought in `custom_objects`, then `get_custom_objects()`, then `module_objects`.
  """
  kind = printable_module_name
  if identifier is None:
    return None
  if isinstance(identifier, str):
    found = _find(identifier, module_objects, custom_objects, kind)
    return found() if isinstance(found, type) else found
  if not isinstance(identifier, Mapping):
    raise ValueError(f"Could not interpret serialized {kind}: {identifier!r}")
  if "class_name" not in identifier or "config" not in identifier:
    raise ValueError(f"Improper config format: {identifier}")
  cls = _find(identifier["class_name"], module_objects, custom_objects, kind)
  config = identifier["config"]
  with CustomObjectScope(custom_objects or {}):
    if not hasattr(cls, "from_config"):
      return cls(**config)
    if has_arg(cls.from_config, "custom_objects"):
      return cls.from_config(config, custom_objects=dict(_custom_objects))
    return cls.from_config(config)


def get_object(identifier: Any, deserialize: Callable[[Any], Any], kind: str) -> Any:
  """Returns what a name or a config stands for. None and callables stand for themselves."""
  if isinstance(identifier, str | Mapping):
    return deserialize(identifier)
  if identifier is None or callable(identifier):
    return identifier
  raise ValueError(f"Could not interpret {kind} identifier: {identifier!r}")


def has_arg(fn: Callable[..., Any], name: str, accept_all: bool = False) -> bool:
  """Returns whether `fn` has an argument `name`. With `accept_all`, `**kwargs` counts."""
  parameters = inspect.signature(fn).parameters
  takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
  return name in parameters or (accept_all and takes_any)


def validate_kwargs(
  kwargs: Iterable[str],
  allowed_kwargs: Iterable[str],
  error_message: str = "Keyword argument not understood:",
) -> None:
  """Raises TypeError for the first keyword that is not allowed."""
  for keyword in kwargs:
    if keyword not in allowed_kwargs:
      raise TypeError(error_message, keyword)


def arguments_of(scope: Mapping[str, Any]) -> dict[str, Any]:
  """Returns the `locals()` at the start of a constructor as keywords to pass on."""
  named = {key: value for key, value in scope.items() if key not in ("self", "__class__", "kwargs")}
  return named | scope.get("kwargs", {})


def to_list(x: Any) -> list[Any]:
  """Returns `x` if it is a list, and `[x]` if not."""
  return x if isinstance(x, list) else [x]


def unique(items: Iterable[Any]) -> list[Any]:
  """Returns the first occurrence of each object, by identity."""
  return list({id(item): item for item in items}.values())


def to_snake_case(name: str) -> str:
  """Returns the default name for a class's layers. It is part of their variables' names."""
  for boundary in r"(.)([A-Z][a-z0-9]+)", r"([a-z])([A-Z])":
    name = re.sub(boundary, r"\1_\2", name)
  return ("private" if name.startswith("_") else "") + name.lower()


def __getattr__(name: str) -> Any:
  if name != "Progbar":  # Programs import it from here.
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
  return importlib.import_module("tensorflow.python.keras.utils.progbar").Progbar
