"""Writes docs/reference/names.md: which of TensorFlow's public names this checkout has.

Usage: tools/python util/generate_compatibility.py
"""

import re
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

from headrace import names

PAGE = Path(__file__).parent.parent / "docs" / "reference" / "names.md"
_MARK = "<!-- Written by `tools/python util/generate_compatibility.py`. -->\n"
_OPS = "tf.raw_ops"


def _namespaces() -> dict[str, list[str]]:
  text = Path(__file__).with_name("api_names.txt").read_text()
  entries = (entry.split() for entry in re.split(r"\n(?=\S)", text) if not entry.startswith("#"))
  return {space: members for space, *members in entries}


def _exists(name: str) -> bool:
  return names.look_up(name.replace("tf", "tensorflow", 1))[1] is None


def _listed(items: Iterable[str]) -> str:
  return ", ".join(f"`{item}`" for item in items)


def _paragraph(text: str) -> str:
  return textwrap.fill(text, 100, break_long_words=False, break_on_hyphens=False) + "\n"


def _section(title: str, spaces: dict[str, list[str]]) -> Iterator[str]:
  absent = {x: [name for name in spaces[x] if not _exists(f"{x}.{name}")] for x in spaces}
  lacking = [x for x in spaces if absent[x] == spaces[x] and (spaces[x] or not _exists(x))]
  whole = [x for x in spaces if not absent[x] and x not in lacking]
  yield f"## {title}\n"
  yield _paragraph(f"**Complete:** {_listed(whole)}.")
  yield "| In part | Present | Absent |\n|---|---|---|"
  for space, members in spaces.items():
    if space not in whole and space not in lacking:
      count = f"{len(members) - len(absent[space])} of {len(members)}"
      yield f"| `{space}` | {count} | {_listed(absent[space])} |"
  yield "\n" + _paragraph(f"**Absent:** {_listed(lacking)}.")


def page() -> str:
  """Returns the page as it should be."""
  spaces = _namespaces()
  ops = spaces.pop(_OPS)
  contrib = {name: spaces.pop(name) for name in list(spaces) if name.startswith("tf.contrib.")}
  absent = [op for op in ops if not _exists(f"{_OPS}.{op}")]
  parts = [
    "# Names that are present and absent\n",
    _MARK,
    _paragraph(
      "The tables below count TensorFlow 1.14's public names. One that is present may still "
      "refuse some options: see [Compatibility](../compatibility.md)."
    ),
    *_section("Names", spaces),
    *_section("Names in `tf.contrib`", contrib),
    "## Ops\n",
    _paragraph(
      f"{len(ops) - len(absent)} of the {len(ops)} ops in `{_OPS}` exist. A stored graph that uses "
      "another is refused, unless it is [rewritten on import](../guide/saving.md#importing). A "
      "Python function may exist without its op, by being made of others. These are absent:"
    ),
    _paragraph(", ".join(absent) + "."),
  ]
  return "\n".join(parts)


if __name__ == "__main__":
  PAGE.write_text(page())
