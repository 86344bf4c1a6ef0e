"""Checks the manual against the product."""

import functools
import os
import re

import pytest

import manual
import snippets
from configure import ROOT

_DEVELOPERS = "^/util/|/simulator/|/tools/"

each_page = pytest.mark.parametrize("page", manual.pages(), ids=lambda x: str(x.relative_to(ROOT)))


@functools.cache
def checkout():
  """The paths of all files and folders, generated ones too. Each starts with a slash."""
  paths = []
  for folder, subfolders, names in os.walk(ROOT):
    subfolders[:] = set(subfolders) - {".build", ".git", ".mypy_cache", "__pycache__", "dist"}
    relative = folder.removeprefix(str(ROOT))
    paths += [f"{relative}/", *(f"{relative}/{name}" for name in names)]
  return paths


@functools.cache
def sources():
  code = [path for path in checkout() if re.search(r"\.(py|cc?|h|go|java|proto|bzl|sh)$", path)]
  return {path: (ROOT / path[1:]).read_text() for path in code if not re.search(r"_test\.", path)}


@each_page
def test_blocks_run(page, tmp_path):
  reader = snippets.Reader(tmp_path)
  for block in manual.blocks(page.read_text()):
    try:
      reader.follow(block)
    except snippets.Failure as failure:
      raise AssertionError(f"The block at {page}:{block.line} is wrong: {failure}") from None


@each_page
def test_links_lead_somewhere(page):
  def works(path, anchor):
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in manual.anchors(target.read_text()))

  assert [link for link in manual.links(page.read_text()) if not works(*link)] == []


@each_page
def test_files_that_are_named_exist(page):
  """A path may leave out folders at its start. Capitals, as in FAMILY_cases.py, stand for names."""
  text = manual.prose(page.read_text())
  named = re.findall(r"`(?!tf\.)([a-z_0-9./]+\.(?:cc|h|py|def|bzl|sh|proto|md))`", text)
  named += re.findall(r"`((?:tensorflow|core|python|util|tools|compiler)/[a-z_0-9/]*?)/?`", text)
  paths = "\n".join(checkout())
  assert [x for x in named if not re.search(rf"(?m)/{re.escape(x)}/?$", paths)] == []


def test_every_page_of_the_manual_is_two_links_from_the_readme():
  reached = {ROOT / "README.md"}
  for _ in range(2):
    for page in [page for page in reached if page.suffix == ".md"]:
      reached |= {(page.parent / path).resolve() for path, _ in manual.links(page.read_text())}
  assert set(ROOT.glob("docs/**/*.md")) - reached == set()


def test_pages_that_the_source_names_exist():
  named = {x for text in sources().values() for x in re.findall(r"docs/[\w/]+\.md", text)}
  assert named and [page for page in named if not (ROOT / page).exists()] == []


def test_the_guide_lists_the_environment_variables():
  listed = re.findall(r"`(HEADRACE_\w+)", (ROOT / "docs/guide.md").read_text())
  product = [text for path, text in sources().items() if not re.search(_DEVELOPERS, path)]
  read = {name for text in product for name in re.findall(r'"(HEADRACE_\w+)"', text)}
  internal = ("HEADRACE_RANK_PID", "HEADRACE_TOOLCHAIN")
  assert [name for name in read if not name.startswith((*listed, *internal))] == []


@pytest.mark.parametrize(
  ("markdown", "reason"),
  [
    ("```\nls\n```", "no way to run"),
    ("~~~rust\nfn main() {}\n~~~", "no way to run"),
    ("```text\nwords\n```", "no way to run"),
    ("- An item\n  ```sh skip\n  ls\n  ```", "no way to run"),
    ("```sh\nfalse | cat\ntrue\n```", "status 1"),
    ("```sh\npip install something\n```", "only by a line"),
    ("```python fails\npass\n```", "status 0"),
    ("```sh\necho 1\n```\n```text output\n2\n```", "not in what was printed"),
    ("```c from=tensorflow/c/examples/serve.c\nreturn 0;\n...\nint main\n```", "not in tensorflow"),
  ],
)
def test_a_wrong_block_is_noticed(markdown, reason, tmp_path):
  reader = snippets.Reader(tmp_path)
  with pytest.raises(snippets.Failure, match=reason):
    for block in manual.blocks(markdown):
      reader.follow(block)


def test_headings_and_links_are_read_as_github_reads_them():
  markdown = "# `tf.data`, C++\n## A\n## A\n```sh\n# [no](b)\n```\n`f[0](x)` [`c`](c.md#d) [e](#a)"
  assert manual.anchors(markdown) == {"tfdata-c", "a", "a-1"}
  assert manual.links(markdown) == [("c.md", "d"), ("", "a")]
