"""A program's entry point."""

import sys
from collections.abc import Callable
from typing import Any

from absl import app, flags

from tensorflow.python.util.tf_export import tf_export


def _parse_known_flags(argv: list[str]) -> list[str]:
  try:
    return flags.FLAGS(argv, known_only=True)
  except flags.Error as error:
    sys.exit(f"{error}\nPass --help to see the flags.")


@tf_export("app.run")
def run(main: Callable[[list[str]], Any] | None = None, argv: list[str] | None = None) -> None:
  """Parses the flags, calls `main` with the other arguments, and exits with its result.

  `main` defaults to the function of that name in the main module, and `argv` to `sys.argv`.
  """
  app.run(main or sys.modules["__main__"].main, argv, flags_parser=_parse_known_flags)
