"""`tf.flags`: Abseil's flags, which parse the command line by themselves when first read."""

import functools
import sys
from collections.abc import Callable, Iterator
from typing import Any

from absl import flags as _absl
from absl.flags import *  # noqa: F403

from tensorflow.python.util.tf_export import tf_export

_this_module = tf_export("flags", "app.flags")(sys.modules[__name__])
_absl.disclaim_key_flags()  # So that --help lists a flag under the program that defines it.

_OLD_KEYWORDS = {"flag_name": "name", "default_value": "default", "docstring": "help"}


class _SelfParsingFlags:
  """Stands for `absl.flags.FLAGS`."""

  def __init__(self) -> None:
    vars(self)["__wrapped"] = _absl.FLAGS  # Programs list the flags through this, and "__flags".

  @property  # type: ignore[misc]
  def __class__(self) -> type:
    return _absl.FlagValues  # For `isinstance`.

  def __getattr__(self, name: str) -> Any:
    if name == "__flags":
      return _absl.FLAGS._flags()
    if name in _absl.FLAGS and not _absl.FLAGS.is_parsed():
      _absl.FLAGS(sys.argv, known_only=True)
    return getattr(_absl.FLAGS, name)

  def __setattr__(self, name: str, value: Any) -> None:
    setattr(_absl.FLAGS, name, value)

  def __delattr__(self, name: str) -> None:
    delattr(_absl.FLAGS, name)

  def __getitem__(self, name: str) -> Any:
    return _absl.FLAGS[name]

  def __setitem__(self, name: str, flag: Any) -> None:
    _absl.FLAGS[name] = flag

  def __call__(self, argv: list[str], known_only: bool = False) -> list[str]:
    return _absl.FLAGS(argv, known_only)

  def __iter__(self) -> Iterator[str]:
    return iter(_absl.FLAGS)

  def __len__(self) -> int:
    return len(_absl.FLAGS)

  def __dir__(self) -> list[str]:
    return dir(_absl.FLAGS)

  def __str__(self) -> str:
    return str(_absl.FLAGS)


def _accept_old_keywords(define: Callable[..., Any]) -> Callable[..., Any]:
  @functools.wraps(define)
  def wrapper(*args: Any, **kwargs: Any) -> Any:
    return define(*args, **{_OLD_KEYWORDS.get(key, key): value for key, value in kwargs.items()})

  return wrapper


FLAGS = _SelfParsingFlags()  # type: ignore[assignment]
DEFINE_string = _accept_old_keywords(_absl.DEFINE_string)
DEFINE_boolean = DEFINE_bool = _accept_old_keywords(_absl.DEFINE_boolean)
DEFINE_float = _accept_old_keywords(_absl.DEFINE_float)
DEFINE_integer = _accept_old_keywords(_absl.DEFINE_integer)
