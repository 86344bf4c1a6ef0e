import re
import subprocess
import sys

import generate_op_reference
import tensorflow as tf

PAGE = generate_op_reference.PAGE


def test_the_page_is_current():
  # In a new process, since other tests load custom ops into this one.
  program = "import generate_op_reference as g; print(g.page(), end='')"
  page = subprocess.check_output([sys.executable, "-c", program], cwd=PAGE.parents[2] / "util")
  is_current = PAGE.read_bytes() == page
  assert is_current, "Run: tools/python util/generate_op_reference.py"


def test_every_op_has_an_entry_with_a_description():
  entries = dict(re.findall(r"(?m)^\*\*(\w+)\*\* .*\n(.*) \*.*\*$", PAGE.read_text()))
  assert set(entries) == {name for name in dir(tf.raw_ops) if not name.startswith("_")}
  assert [name for name, description in entries.items() if not description] == []


def test_signatures():
  page = PAGE.read_text()
  assert "**InvertPermutation** `(x: T) -> y: T where T: index`" in page
  assert "**Pack** `(values: N * T; axis = 0) -> output: T`" in page
  assert "**Assign** `(ref: Ref(T), value: T; validate_shape = True, use_locking = True)" in page
  assert 'padding: "SAME"|"VALID"|"EXPLICIT", explicit_paddings: list(int) = []' in page
