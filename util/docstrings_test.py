"""Runs the `>>>` examples of all docstrings, each with `tf`, `np` and a new default session."""

import ast
import doctest

import numpy as np
import pytest

import tensorflow as tf
from configure import ROOT

SOURCES = [
  path
  for top in ("headrace", "tensorflow")
  for path in sorted((ROOT / top).rglob("*.py"))
  if not path.stem.endswith("_test") and ">>> " in path.read_text()
]


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: str(path.relative_to(ROOT)))
def test_examples(path):
  # From the source, since a decorator can hide a function from doctest's own finder.
  runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
  for node in ast.walk(ast.parse(path.read_text())):
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and ">>> " in node.value:
      names = {"tf": tf, "np": np}
      test = doctest.DocTestParser().get_doctest(node.value, names, "", str(path), node.lineno - 1)
      # NumPy 2 would print a scalar as np.int32(42).
      with tf.Graph().as_default(), tf.Session(), np.printoptions(legacy="1.21"):
        runner.run(test)
  assert runner.tries and not runner.failures
