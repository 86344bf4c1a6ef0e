import pathlib

from tensorflow.python.framework import op_def_registry


def test_ops_have_exactly_the_attributes_that_tensorflow_1_14_knows():
  """With one more, it could not load our graphs; with one fewer, we could not load its."""
  lines = (pathlib.Path(__file__).parent / "testdata/attributes_1_14.txt").read_text().splitlines()
  known = {name: set(attrs) for name, *attrs in map(str.split, lines[1:])}
  ours = {
    name: {attr.name for attr in op_def.attr}
    for name, op_def in op_def_registry.get_registered_ops().items()
    if name in known
  }
  assert len(ours) > 400
  assert {name: ours[name] ^ known[name] for name in ours if ours[name] != known[name]} == {}
