"""Bazel enforces the layers only as far as each folder's visibility keeps to them."""

import ast
import pathlib
import re

ROOT = pathlib.Path(__file__).parents[1]
LAYERS = ast.literal_eval(
  re.search(r"^LAYERS = (.*?^\])", (ROOT / "util/layers.bzl").read_text(), re.M | re.S)[1]
)


def depth(path):
  """The row of a path under tensorflow/, or None."""
  rows = enumerate(LAYERS)
  return next((i for i, row in rows if f"{path}/".startswith(tuple(f"{x}/" for x in row))), None)


def back_end(pattern):
  for path in sorted((ROOT / "tensorflow").rglob(pattern)):
    name = path.relative_to(ROOT / "tensorflow")
    if depth(name) is not None:
      yield name, path.read_text()


def test_no_folder_is_visible_from_below_or_from_a_front_end():
  wrong = [
    f"{name} is visible to {viewer or 'everything'}"
    for name, text in back_end("BUILD")
    for default in re.findall(r"default_visibility = \[(.*?)\]", text, re.S)
    for viewer in re.findall(r'"//(?!tensorflow:__pkg__)(?:tensorflow/?)?(.*?):', default)
    if depth(name) > depth("c") and (depth(viewer) is None or depth(viewer) > depth(name))
  ]
  assert wrong == []


def test_the_manual_lists_the_same_order():
  table = (ROOT / "docs/architecture.md").read_text().split("## Layers")[1].split("\n## ")[0]
  cells = re.findall(r"^\| (`.*?) \|", table, re.M)
  depths = [depth(re.match("`(.*?)/`", cell)[1]) for cell in cells]
  assert [row for row in depths if row is not None] == list(range(len(LAYERS)))
