"""What the tools' command lines share."""

import argparse
import contextlib
import sys
from collections.abc import Iterator

from tensorflow.python.framework import errors


def split_names(text: str | None) -> list[str]:
  """Returns the items of a flag's value, such as "a, b"."""
  return [name.strip() for name in (text or "").split(",") if name.strip()]


def add_switch(parser: argparse.ArgumentParser, flag: str, default: bool, help: str) -> None:
  """Adds a flag that may be given as `--flag`, `--flag=true` or `--flag=false`."""
  parser.add_argument(flag, nargs="?", const=True, default=default, type=_boolean, help=help)


def _boolean(text: str) -> bool:
  if text.lower() not in ("true", "1", "false", "0"):
    raise argparse.ArgumentTypeError(f"expected true or false, not {text!r}")
  return text.lower() in ("true", "1")


@contextlib.contextmanager
def errors_as_messages(parser: argparse.ArgumentParser) -> Iterator[None]:
  """Ends the program with a message, and no traceback, if its input is bad."""
  try:
    yield
  except (AssertionError, KeyError, OSError, RuntimeError, ValueError, errors.OpError) as error:
    sys.exit(f"{parser.prog}: error: {getattr(error, 'message', error)}")
