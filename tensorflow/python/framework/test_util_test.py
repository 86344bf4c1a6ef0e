import numpy as np

import tensorflow as tf


class TestCaseTest(tf.test.TestCase):
  def test_assertions_evaluate_tensors(self):
    x = tf.constant([1.0, 2.0])
    self.assertAllEqual([1, 2], x)
    self.assertAllClose({"a": [x, 3]}, {"a": [[1, 2 + 1e-7], 3]})
    self.assertAllCloseAccordingToType(np.float16([1, 2.001]), x)
    self.assertAllInRange(x, 1, 2)
    self.assertAllInSet(x, [1, 2, 3])
    self.assertProtoEquals("dim { size: 2 }", x.shape.as_proto())

  def test_graphs_are_compared_by_node(self):
    tf.add(tf.constant(1), tf.constant(2), name="sum")
    first, second = (tf.get_default_graph().as_graph_def() for _ in range(2))
    second.node.sort(key=lambda node: node.name, reverse=True)
    tf.test.assert_equal_graph_def(first, second)
    second.node[0].op = "Sub"
    with self.assertRaisesRegex(AssertionError, "Node 'sum'"):
      tf.test.assert_equal_graph_def(first, second)

  def test_assertions_fail(self):
    x = tf.constant([1.0, 1.0])
    for check in (
      lambda: self.assertAllEqual(1, x),
      lambda: self.assertAllClose([1], x),
      lambda: self.assertAllClose({"a": x}, {"a": [1, 1.1]}),
      lambda: self.assertNotAllClose(x, x),
      lambda: self.assertAllInRange(x, 1, 2, open_lower_bound=True),
      lambda: self.assertArrayNear([1], [2], 0.5),
    ):
      self.assertRaises(AssertionError, check)

  def test_the_cached_session_keeps_variables(self):
    v = tf.Variable(3)
    with self.test_session():
      v.initializer.run()
    self.assertEqual(3, self.evaluate(v))
    with self.session(), self.assertRaisesOpError("uninitialized"):
      v.eval()

  def test_gpu_queries_agree(self):
    self.assertEqual(tf.test.is_gpu_available(), bool(tf.test.gpu_device_name()))
    self.assertFalse(tf.test.is_gpu_available(min_cuda_compute_capability=(999, 0)))


def test_stubs_are_restored():
  class Owner:
    size = 1

  owner = Owner()
  with tf.test.StubOutForTesting() as stubs:
    stubs.SmartSet(owner, "size", 2)
    stubs.Set(owner, "size", 3)
    assert (Owner.size, owner.size) == (2, 3)
  assert (Owner.size, owner.size) == (1, 1)
  assert tf.test.benchmark_config().graph_options.rewrite_options.dependency_optimization
