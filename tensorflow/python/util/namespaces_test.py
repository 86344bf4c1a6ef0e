import importlib
import subprocess
import sys

import pytest

import tensorflow as tf
from tensorflow.python.util import api_index


def run_python(source):
  result = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True)
  assert (result.returncode, result.stderr) == (0, "")
  return result.stdout


@pytest.mark.parametrize("namespace", api_index.NAMESPACES)
def test_every_listed_name_resolves(namespace):
  module = importlib.import_module(namespace)
  assert set(module.__all__) <= set(dir(module))
  assert [name for name in module.__all__ if not hasattr(module, name)] == []


def test_compat_v1_is_the_same_api():
  import tensorflow.compat.v1 as v1
  from tensorflow.compat.v1.nest import flatten

  v1.disable_v2_behavior()
  assert v1 is tf.compat.v1.compat.v1 is tf
  assert flatten is tf.nest.flatten
  assert not tf.executing_eagerly()


def test_unknown_names():
  with pytest.raises(AttributeError, match="'tensorflow.nest' has no attribute 'nothing'"):
    _ = tf.nest.nothing
  with pytest.raises(ModuleNotFoundError):
    importlib.import_module("tensorflow.nothing")


def test_versions():
  assert tf.__version__ == tf.VERSION == tf.version.VERSION == "1.15.5"
  assert tf.headrace.__version__.count(".") == 2
  assert tf.Graph().graph_def_versions.producer == tf.GRAPH_DEF_VERSION


def test_internal_paths_are_attributes():
  source = "import tensorflow as tf; print(tf.python.framework.ops.Graph is tf.Graph)"
  assert run_python(source) == "True\n"


def test_a_program_loads_neither_protobuf_nor_absl():
  source = """
import sys
import tensorflow as tf
assert "numpy" not in sys.modules
w = tf.Variable([1.0, 2.0])
step = tf.train.GradientDescentOptimizer(0.5).minimize(tf.reduce_sum(w * w))
with tf.Session() as sess:
  sess.run(tf.global_variables_initializer())
  sess.run(step)
  print(sess.run(w), {"absl", "google.protobuf"} & set(sys.modules))
"""
  assert run_python(source) == "[0. 0.] set()\n"


def test_operators_and_gradients_need_no_import():
  source = """
from tensorflow.python.framework import constant_op, ops
x = constant_op.constant([1.0])
y = ops.convert_to_tensor([x[0], 2.0]) * 3
print(y.op.type, callable(ops.get_gradient_function(y.op)))
"""
  assert run_python(source) == "Mul True\n"
