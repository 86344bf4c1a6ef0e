"""Imports point down the layers, even those inside functions."""

import ast
from pathlib import Path

_ROOT = Path(__file__).parent

# From the bottom up. A module belongs to the longest prefix that is listed. Single modules stand
# apart from their folders where programs import them by a path that TensorFlow chose.
_LAYERS = [
  "util pywrap_tensorflow platform tf2 compat",
  """framework lib platform.gfile pywrap_names training.tracking.base
  training.saving.saveable_object""",
  """ops client eager compiler platform.gpu framework.function framework.importer
  framework.meta_graph framework.meta_graph_collections framework.smart_cond
  distribute.all_reduce""",
  """training data summary saved_model distribute ranks profiler debug tools tpu.single_shard
  platform.benchmark platform.test platform.googletest eager.test framework.test_case
  framework.test_decorators framework.test_util ops.ragged.ragged_test_util""",
  """keras layers feature_column ops.rnn ops.rnn_cell ops.rnn_cell_base ops.rnn_cell_impl
  ops.rnn_cell_wrappers ops.rnn_static ops.rnn_steps""",
  "estimator keras.estimator tpu",
  "kernel_tests",
]
_LAYER_OF = {
  f"tensorflow.python.{name}": number
  for number, names in enumerate(_LAYERS)
  for name in names.split()
} | {"tensorflow.core": 0, "tensorflow.contrib": len(_LAYERS), "tensorflow.examples": len(_LAYERS)}


def _layer(name):
  while name and name not in _LAYER_OF:
    name = name.rpartition(".")[0]
  return _LAYER_OF.get(name)


def _imports(path):
  source = path.read_text()
  for node in ast.walk(ast.parse(source)):
    if isinstance(node, ast.ImportFrom):
      yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.Import):
      yield from (alias.name for alias in node.names)


def test_imports_point_down():
  upward = []
  for path in _ROOT.rglob("*.py"):
    if path.name.endswith(("_test.py", "conftest.py")) or path == _ROOT / "__init__.py":
      continue
    module = ".".join(["tensorflow.python", *path.relative_to(_ROOT).with_suffix("").parts])
    own = _layer(module)
    assert own is not None, f"{module} is in no layer"
    upward += [f"{module} imports {name}" for name in _imports(path) if (_layer(name) or 0) > own]
  assert not upward
