"""Reads the Markdown pages: their prose, headings, links and fenced blocks."""

from __future__ import annotations

import collections
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from configure import ROOT

_FENCED = re.compile(r"(?ms)^( *)(`{3,}|~{3,})([^\n]*)\n(.*?)^ *\2 *$")


class Block(NamedTuple):
  """A fenced block. The words after its fence are its language, then flags and `key=value`s."""

  line: int
  language: str
  options: dict[str, str]
  text: str


def pages() -> list[Path]:
  nested = [page for top in ("docs", "tensorflow") for page in (ROOT / top).rglob("*.md")]
  return sorted([*ROOT.glob("*.md"), *nested])


def blocks(markdown: str) -> list[Block]:
  found = []
  for match in _FENCED.finditer(markdown):
    indent, _, heading, text = match.groups()
    language, *words = shlex.split(heading) or [""]
    options = {key: value for key, _, value in (word.partition("=") for word in words)}
    line = markdown.count("\n", 0, match.start()) + 1
    found.append(Block(line, language, options, re.sub(f"(?m)^{indent}", "", text)))
  return found


def prose(markdown: str) -> str:
  return _FENCED.sub("", markdown)


def anchors(markdown: str) -> set[str]:
  """Returns the names that GitHub gives the headings."""
  seen: collections.Counter[str] = collections.Counter()
  names = set()
  for heading in re.findall(r"(?m)^#+ (.*)", prose(markdown)):
    name = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
    names.add(f"{name}-{seen[name]}" if seen[name] else name)
    seen[name] += 1
  return names


def links(markdown: str) -> list[tuple[str, str]]:
  """Returns the path and the anchor of each link that stays in the repository."""
  targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(markdown)))
  return [target.partition("#")[::2] for target in targets if "://" not in target]
