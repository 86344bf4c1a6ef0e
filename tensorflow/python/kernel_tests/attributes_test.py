"""No op takes an attribute that it overlooks."""

import re

import pytest

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.framework import op_signature
from tensorflow.python.kernel_tests.table import CASES, FOLDER

OPS = [
  op
  for op in op_signature.parse_op_list(c_api.TF_GetAllOpList())
  if c_api.TF_GetOpFamily(op.name) != "user"  # Loaded by tests.
]


def test_an_attribute_that_no_code_names_is_documented():
  sources = (FOLDER.parents[1] / "core").rglob("*")
  text = "".join(
    path.read_text()
    for path in sources
    if path.suffix in (".cc", ".h") and "_test" not in path.stem
  )
  named = set(re.findall(r'"(\w+)"', text))

  def overlooked(op):
    args = op.inputs + op.outputs
    known = named | {
      x for arg in args for x in (arg.type_attr, arg.number_attr, arg.type_list_attr)
    }
    return [
      name
      for name in op.attrs
      # The parsers of examples put these names together from two parts.
      if known.isdisjoint([name, re.sub("^N?(context|feature_list)_", "", name)])
      and f"\n{name}: " not in op.description
    ]

  assert {op.name: names for op in OPS if (names := overlooked(op))} == {}


@pytest.mark.parametrize("op", [op.name for op in OPS if "data_format" in op.attrs])
def test_the_table_tries_both_layouts(op):
  rows = [case for case in CASES if case.op == op]
  forward = op.replace("Grad", "")  # Some gradients are tried only through their op's row.
  rows = rows or [case for case in CASES if case.op == forward and case.second_order]
  samples = [args for case in rows for args in case.samples]
  are_channels_first = {args.attrs.get("data_format", "").startswith("NC") for args in samples}
  assert are_channels_first == {False, True}
