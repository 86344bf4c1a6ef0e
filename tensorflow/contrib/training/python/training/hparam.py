"""Named, typed settings that a command line or a JSON text can override."""

import json
import numbers
import re
from collections.abc import Mapping
from typing import Any

_ASSIGNMENT = re.compile(
  r"""\s* (?P<name>[A-Za-z_][\w.]*) (\[\s*(?P<index>\d+)\s*\])? \s*=\s*
      (\[(?P<items>[^]]*)\]\s* | (?P<value>[^,[]*)) (,\s*|$)""",
  re.VERBOSE,
)


def _parse(name: str, kind: type, text: str) -> Any:
  try:
    if kind is not bool:
      return kind(text)
    word = text.strip().lower()
    return word == "true" if word in ("true", "false") else bool(int(word))
  except (TypeError, ValueError):
    raise ValueError(
      f"Could not parse hparam '{name}' of type '{kind.__name__}' with value '{text}'"
    ) from None


def parse_values(
  values: str, type_map: Mapping[str, type], ignore_unknown: bool = False
) -> dict[str, Any]:
  """Parses text such as "rate=0.1,sizes=[8,4],widths[2]=7", with the types that are given.

  Assignments to elements come back as a dict by index.
  """
  result: dict[Any, Any] = {}
  position = 0
  while position < len(values):
    match = _ASSIGNMENT.match(values, position)
    if not match:
      raise ValueError(f"Malformed hyperparameter value: {values[position:]}")
    position, name, index = match.end(), match["name"], match["index"]
    if name not in type_map:
      if ignore_unknown:
        continue
      raise ValueError(f"Unknown hyperparameter type for {name}")
    if match["items"] is None:
      value = _parse(name, type_map[name], match["value"])
    elif index is None:
      value = [_parse(name, type_map[name], x) for x in re.findall(r"[^,\s]+", match["items"])]
    else:
      raise ValueError(f"Assignment of a list to a list index: {match[0]}")
    home, key = (result, name) if index is None else (result.setdefault(name, {}), int(index))
    if not isinstance(home, dict) or key in home:
      raise ValueError(f"Multiple assignments to variable '{name}' in {values}")
    home[key] = value
  return result


def _cast(name: str, kind: type, value: Any) -> Any:
  """Converts `value` to `kind`, unless that would change what it means."""
  if kind is type(None):
    return value
  if issubclass(kind, str | bytes):
    fits = isinstance(value, str | bytes)
  elif (kind is bool) != isinstance(value, bool):
    fits = False
  elif issubclass(kind, numbers.Number):
    needed = numbers.Integral if issubclass(kind, numbers.Integral) else numbers.Number
    fits = isinstance(value, needed)
  else:
    fits = True
  if not fits:
    raise ValueError(f"Could not cast hparam '{name}' of type '{kind}' from value {value!r}")
  return value if isinstance(value, kind) or callable(value) else kind(value)  # type: ignore[call-arg]


class HParams:
  """Hyperparameters as attributes. Each keeps the type that it was first given.

  hparams = tf.contrib.training.HParams(rate=0.1, sizes=[64, 64])
  hparams.parse("rate=0.3,sizes=[8]").rate  # 0.3
  """

  def __init__(self, hparam_def: Any = None, model_structure: Any = None, **kwargs: Any) -> None:
    if hparam_def:
      raise NotImplementedError("hparam_def is not supported; store HParams with to_json.")
    self._hparam_types: dict[str, tuple[type, bool]] = {}  # The type, and whether it is a list.
    self._model_structure = model_structure
    for name, value in kwargs.items():
      self.add_hparam(name, value)

  def add_hparam(self, name: str, value: Any) -> None:
    """Adds a hyperparameter. A list takes the type of its first element."""
    if getattr(self, name, None) is not None:
      raise ValueError(f"Hyperparameter name is reserved: {name}")
    is_list = isinstance(value, list | tuple)
    if is_list and not value:
      raise ValueError(f"Multi-valued hyperparameters cannot be empty: {name}")
    self._hparam_types[name] = type(value[0] if is_list else value), is_list
    setattr(self, name, value)

  def set_hparam(self, name: str, value: Any) -> None:
    """Changes a hyperparameter to a value that suits its type."""
    kind, is_list = self._hparam_types[name]
    if isinstance(value, list) and not is_list:
      raise ValueError(f"Must not pass a list for single-valued parameter: {name}")
    if is_list and not isinstance(value, list | tuple):
      raise ValueError(f"Must pass a list for multi-valued parameter: {name}.")
    setattr(
      self, name, [_cast(name, kind, x) for x in value] if is_list else _cast(name, kind, value)
    )

  def del_hparam(self, name: str) -> None:
    """Removes a hyperparameter, if it exists."""
    if self._hparam_types.pop(name, None):
      delattr(self, name)

  def parse(self, values: str) -> "HParams":
    """Applies assignments in the form that `parse_values` reads, and returns this object."""
    parsed = parse_values(values, {name: kind for name, (kind, _) in self._hparam_types.items()})
    for name, changes in parsed.items():
      if isinstance(changes, dict):
        current = getattr(self, name)
        if not self._hparam_types[name][1] or max(changes) >= len(current):
          raise ValueError(f"{name}[{max(changes)}] is not an element of {current!r}")
        parsed[name] = [changes.get(i, x) for i, x in enumerate(current)]
    return self.override_from_dict(parsed)

  def override_from_dict(self, values_dict: Mapping[str, Any]) -> "HParams":
    """Calls `set_hparam` with each item, and returns this object."""
    for name, value in values_dict.items():
      self.set_hparam(name, value)
    return self

  def set_from_map(self, values_map: Mapping[str, Any]) -> "HParams":
    return self.override_from_dict(values_map)

  def parse_json(self, values_json: str | bytes) -> "HParams":
    """Applies the items of a JSON object, and returns this object."""
    text = values_json.removeprefix("\ufeff") if isinstance(values_json, str) else values_json
    return self.override_from_dict(json.loads(text))

  def to_json(
    self, indent: int | None = None, separators: Any = None, sort_keys: bool = False
  ) -> str:
    """Returns a JSON object of the values, without those that are functions."""
    values = {name: value for name, value in self.values().items() if not callable(value)}
    return json.dumps(values, indent=indent, separators=separators, sort_keys=sort_keys)

  def values(self) -> dict[str, Any]:
    return {name: getattr(self, name) for name in self._hparam_types}

  def get(self, key: str, default: Any = None) -> Any:
    """Returns a value, or `default` if there is none. A default must suit the value's type."""
    if key not in self._hparam_types:
      return default
    if default is not None:
      kind, is_list = self._hparam_types[key]
      if is_list != isinstance(default, list):
        raise ValueError(f"Hparam '{key}' is incompatible with default={default!r}")
      for value in default if is_list else [default]:
        _cast(key, kind, value)
    return getattr(self, key)

  def set_model_structure(self, model_structure: Any) -> None:
    self._model_structure = model_structure

  def get_model_structure(self) -> Any:
    return self._model_structure

  def __contains__(self, key: str) -> bool:
    return key in self._hparam_types

  def __str__(self) -> str:
    return ",".join(f"{name}={value}" for name, value in self.values().items())

  def __repr__(self) -> str:
    return f"{type(self).__name__}({sorted(self.values().items())})"
