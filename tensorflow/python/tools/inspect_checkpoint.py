"""Prints what a checkpoint holds."""

import argparse
import ast
import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from tensorflow.python.framework import errors
from tensorflow.python.tools import command_line
from tensorflow.python.training import checkpoint_utils


def _print_checkpoint(
  file_name: str, tensor_name: str | None, values: bool, names: bool, count_exclude_pattern: str
) -> None:
  try:
    excluded = re.compile(count_exclude_pattern or "(?!)")
  except re.error as error:
    raise ValueError(f"count_exclude_pattern {count_exclude_pattern!r}: {error}") from None
  reader = checkpoint_utils.load_checkpoint(file_name)
  shapes = reader.get_variable_to_shape_map()
  if values or names or tensor_name:
    for name in sorted(shapes) if values or names else [tensor_name or ""]:
      print("tensor_name: ", name)
      if values or not names:
        print(reader.get_tensor(name))
  else:
    print(reader.debug_string().decode(errors="backslashreplace"))
  count = sum(math.prod(shape) for name, shape in shapes.items() if not excluded.search(name))
  print(f"# Total number of params: {count}")


def print_tensors_in_checkpoint_file(
  file_name: str,
  tensor_name: str | None,
  all_tensors: bool,
  all_tensor_names: bool = False,
  count_exclude_pattern: str = "",
) -> None:
  """Prints one tensor, all of them, their names, or by default their types and shapes.

  A failure to read is printed too.
  """
  try:
    _print_checkpoint(file_name, tensor_name, all_tensors, all_tensor_names, count_exclude_pattern)
  except errors.OpError as error:
    print(error)


def parse_numpy_printoption(kv_str: str) -> None:
  """Sets one of NumPy's print options, given as "name=value"."""
  name, _, text = kv_str.partition("=")
  try:
    is_text = isinstance(np.get_printoptions()[name], str)  # type: ignore[literal-required]
    option: dict[str, Any] = {name: text if is_text else ast.literal_eval(text)}
    np.set_printoptions(**option)
  except (KeyError, SyntaxError, TypeError, ValueError):
    raise argparse.ArgumentTypeError(f"{kv_str!r} sets none of NumPy's print options") from None


def main(argv: Sequence[str] | None = None) -> None:
  parser = argparse.ArgumentParser("inspect_checkpoint", description=__doc__)
  parser.add_argument("--file_name", required=True, help="a checkpoint, or a folder for its latest")
  parser.add_argument("--tensor_name", help="print this tensor's value")
  command_line.add_switch(parser, "--all_tensors", False, "print every value")
  command_line.add_switch(parser, "--all_tensor_names", False, "print only the names")
  parser.add_argument("--count_exclude_pattern", default="", help="a regex of names not to count")
  parser.add_argument("--printoptions", nargs="*", type=parse_numpy_printoption, help="NumPy's")
  flags = parser.parse_args(argv)
  with command_line.errors_as_messages(parser):
    _print_checkpoint(
      flags.file_name,
      flags.tensor_name,
      flags.all_tensors,
      flags.all_tensor_names,
      flags.count_exclude_pattern,
    )


if __name__ == "__main__":
  main()
