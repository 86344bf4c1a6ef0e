"""Limits a module's names to those that docstrings list as `@@name`."""

import re
import sys
from collections.abc import Sequence
from types import ModuleType


def make_all(module_name: str, doc_string_modules: Sequence[ModuleType] | None = None) -> list[str]:
  """Returns the module's names that are listed by `doc_string_modules`, or else by itself."""
  module = sys.modules[module_name]
  docs = "\n".join(source.__doc__ or "" for source in doc_string_modules or [module])
  return sorted(set(re.findall(r"^@@(\w+)$", docs, re.MULTILINE)) & set(vars(module)))


def remove_undocumented(
  module_name: str,
  allowed_exception_list: Sequence[str] | None = None,
  doc_string_modules: Sequence[ModuleType] | None = None,
) -> None:
  """Deletes the module's public names that are neither in `make_all` nor allowed."""
  scope = vars(sys.modules[module_name])
  kept = {*make_all(module_name, doc_string_modules), *(allowed_exception_list or ())}
  for name in [name for name in scope if name not in kept and not name.startswith("_")]:
    del scope[name]
