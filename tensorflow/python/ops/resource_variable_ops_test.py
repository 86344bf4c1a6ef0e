import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.ops import gen_resource_variable_ops as gen
from tensorflow.python.ops.resource_variable_ops import ResourceVariable


@pytest.fixture
def sess(graph):
  with tf.Session() as opened:
    yield opened


def initialized(value, **options):
  variable = ResourceVariable(value, **options)
  variable.initializer.run()
  return variable


def test_a_read_never_reflects_later_updates(sess):
  v = initialized([1.0, 2.0])
  before = v.read_value()
  with tf.control_dependencies([before]):
    middle = v.assign_add([1, 1])
  with tf.control_dependencies([middle]):
    after = tf.scatter_update(v, [0], [9])
  np.testing.assert_array_equal(sess.run([before, middle, after]), [[1, 2], [2, 3], [9, 3]])


@pytest.mark.parametrize(
  "kind", ["update", "add", "sub", "mul", "div", "min", "max", "nd_update", "nd_add", "nd_sub"]
)
def test_scatters_agree_with_those_on_refs(sess, kind):
  start = np.arange(6.0).reshape(3, 2)
  indices = [[2], [0], [2]] if kind.startswith("nd") else [2, 0, 2]
  scatter, ref = getattr(tf, f"scatter_{kind}"), tf.Variable(start)
  ref.initializer.run()
  results = sess.run([scatter(v, indices, start + 2) for v in (ref, initialized(start))])
  np.testing.assert_array_equal(*results)


def test_updates_chain_in_order(sess):
  v = initialized([0.0, 0.0])
  first = v.assign([5, 6])
  slices = tf.IndexedSlices(tf.constant([10.0]), tf.constant([1]))
  for chained, expected in [
    (first.assign_add([2, 2]).assign_sub([1, 0]), [6, 8]),
    (tf.assign_sub(tf.assign_add(tf.assign(first, [1, 2]), [2, 2]), [1, 0]), [2, 4]),
    (tf.scatter_mul(first.scatter_add(slices), [1], [2]), [5, 32]),
    (first[0].assign(9).assign_add([1, 1]), [10, 7]),
  ]:
    v.initializer.run()
    assert [x.tolist() for x in sess.run([first, chained])] == [[5, 6], expected]
    assert v.eval().tolist() == expected
  assert first.sparse_read([1]).eval() == 6
  assert first is first.op.outputs[0]


def test_strings(sess):
  v = initialized(["a", "b"])
  assert list(tf.scatter_update(v, [1], ["c"]).eval()) == [b"a", b"c"]
  assert list(v.sparse_read([1, 1]).eval()) == [b"c", b"c"]


def test_gathers_and_their_gradients(sess):
  v = initialized([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
  for picked, value, gradient in [
    (v.sparse_read([1, 1]), [[4, 5, 6]] * 2, [[0, 0, 0], [2, 2, 2]]),
    (v.gather_nd([[0, 2]]), [3], [[0, 0, 1], [0, 0, 0]]),
    (gen.resource_gather(v.handle, [[2], [0]], v.dtype, 1), [[3], [4]], [[0, 0, 1], [1, 0, 0]]),
  ]:
    assert picked.eval().tolist() == value
    assert tf.convert_to_tensor(tf.gradients(picked, v)[0]).eval().tolist() == gradient
  with pytest.raises(tf.errors.InvalidArgumentError, match=r"indices\[0\] = 2 is not in \[0, 2\)"):
    v.sparse_read([2]).eval()


def test_shapes_are_checked_against_the_value_at_run_time(sess):
  v = initialized([1.0], shape=tf.TensorShape(None))
  v.assign(0.0).eval()
  assert list(gen.variable_shape(v.handle).eval()) == []
  for update in v.assign_sub([1, 2]), tf.scatter_add(v, [0], [1]), v.sparse_read(0):
    with pytest.raises(tf.errors.InvalidArgumentError):
      update.eval()


def test_a_handle_of_another_type_is_refused(sess):
  initialized(1.0, name="v")
  handle = gen.var_handle_op(tf.string, [], shared_name="v")
  for use in gen.read_variable_op(handle, tf.string), gen.assign_variable_op(handle, "text"):
    with pytest.raises(tf.errors.InvalidArgumentError, match="wrong dtype"):
      sess.run(use)


def test_counting_and_destroying(sess):
  v = initialized(0)
  count = v.count_up_to(2)
  assert [count.eval(), count.eval()] == [0, 1]
  with pytest.raises(tf.errors.OutOfRangeError):
    count.eval()
  gen.destroy_resource_op(v.handle).run()
  assert not v.is_initialized().eval()
  with pytest.raises(tf.errors.NotFoundError):
    gen.destroy_resource_op(v.handle, ignore_lookup_error=False).run()
