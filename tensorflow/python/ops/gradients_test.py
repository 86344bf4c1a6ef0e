import numpy as np
import pytest

import tensorflow as tf


def run(fetches, feeds=None):
  with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    return session.run(fetches, feeds)


@pytest.mark.parametrize("method", [None, 0, 1, 2])
@pytest.mark.parametrize("gate", [False, True])
def test_terms_from_every_path_add_up(method, gate):
  x = tf.constant(3.0)
  grads = tf.gradients([x * x * x, x], x, aggregation_method=method, gate_gradients=gate)
  assert run(grads) == [28]


def test_a_chain_deeper_than_the_python_stack():
  y = x = tf.constant(1.0)
  for _ in range(1501):
    y = -y
  assert run(tf.gradients(y, x)) == [-1]


def test_weights_and_stops():
  a = tf.constant(1.0)
  b = 2 * a
  assert run(tf.gradients([b, a], a, grad_ys=[10.0, None])) == [21]
  assert run(tf.gradients(a + b, [a, b])) == [3, 1]
  assert run(tf.gradients(a + b, [a, b], stop_gradients=[b])) == [1, 1]


def test_unconnected_and_integer_inputs():
  x, n = tf.constant([1.0, 2.0]), tf.constant(1)
  for y in tf.stop_gradient(x), tf.to_float(tf.to_int32(x)), tf.to_float(n), n:
    assert tf.gradients(y, [x, n]) == [None, None]
  assert run(tf.gradients(tf.to_float(n), x, unconnected_gradients="zero"))[0].tolist() == [0, 0]


def test_sparse_terms_stay_sparse_unless_one_is_dense():
  table = tf.Variable([1.0, 2.0, 3.0])
  rows = [tf.gather(table, [0, 0]), tf.gather(table, np.int64([2]))]
  (sparse,), (dense,) = tf.gradients(rows, table), tf.gradients([*rows, table * 2], table)
  assert sorted(run(sparse).indices) == [0, 0, 2]
  assert run(dense).tolist() == [4, 2, 3]
  assert run(tf.global_norm([dense])) == pytest.approx(np.linalg.norm([4, 2, 3]))


def test_gradients_can_follow_their_operations_devices():
  x = tf.constant(1.0)
  with tf.device("/cpu:1"):
    y = tf.exp(x)
  assert tf.gradients(y, x)[0].device == ""
  assert tf.gradients(y, x, colocate_gradients_with_ops=True)[0].device == y.device


def test_an_override_learns_which_gradients_are_wanted():
  wanted = []

  @tf.RegisterGradient("TestWantedMul")
  def _(op, grad):
    wanted.extend(op._wants_gradient(i) for i in range(2))
    return None, grad * 7

  x = tf.constant(1.0)
  with x.graph.gradient_override_map({"Mul": "TestWantedMul"}):
    y = tf.multiply(2.0, x)
  assert (run(tf.gradients(y, x)), wanted) == ([7], [False, True])


@pytest.mark.parametrize(
  ("options", "error", "text"),
  [
    ({"grad_ys": [1.0, 2.0]}, ValueError, "Passed 2 grad_ys for 1 ys"),
    ({"grad_ys": "one"}, TypeError, "Gradient type string"),
    ({"aggregation_method": 7}, ValueError, "Invalid aggregation_method"),
    ({"unconnected_gradients": "one"}, ValueError, "Unknown value"),
  ],
)
def test_bad_arguments(options, error, text):
  x = tf.constant(1.0)
  with pytest.raises(error, match=text):
    tf.gradients(x * x, x, **options)


def test_missing_or_wrong_gradient_functions():
  x, z = tf.constant([1.0, 2.0]), tf.constant(1j)
  with x.graph.gradient_override_map({"Neg": "NoSuchGradient"}):
    with pytest.raises(LookupError, match="No gradient defined for operation 'Neg'"):
      tf.gradients(-x, x)
  for grad, text in (tf.ones([3]), "Incompatible shapes"), ([x, x], "Num gradients"):
    with pytest.raises(ValueError, match=text):
      tf.gradients(tf.custom_gradient(lambda x, grad=grad: (x, lambda dy: grad))(x), x)
  with pytest.raises(TypeError, match="must set grad_ys"):
    tf.gradients(z * z, z)


def test_custom_gradient_replaces_the_inner_one():
  @tf.custom_gradient
  def reverse(x, y):
    return (x * y, x), lambda d0, d1: (-d0 + d1, None)

  x, y = tf.constant(2.0), tf.constant(3.0)
  product, _ = reverse(x, y)
  grads = tf.gradients(product, [x, y])
  assert (run([product, grads[0]]), grads[1]) == ([6, -1], None)


def test_custom_gradient_with_variables():
  w, x = tf.Variable(3.0, use_resource=True), tf.constant(2.0)
  y = tf.custom_gradient(lambda x: (x * w, lambda dy, variables: (dy * 5, [dy * 7])))(x)
  assert run(tf.gradients(y, [x, w])) == [5, 7]
  with pytest.raises(TypeError, match="keyword argument 'variables'"):
    tf.custom_gradient(lambda x: (x * w, lambda dy: dy))(x)


def test_hessians():
  x = tf.constant([2.0, 3.0])
  assert run(tf.hessians(x[0] * x[0] * x[1], x))[0].tolist() == [[6, 4], [4, 0]]


def test_the_checker_tells_right_gradients_from_wrong():
  x, z = tf.zeros([2], tf.float64), tf.zeros([2], tf.complex128)
  wrong = tf.custom_gradient(lambda x: (x * 3, lambda dy: dy))(x)
  with tf.Session():
    theoretical, numerical = tf.test.compute_gradient(x, [2], x * x, [2], np.array([1.0, 2.0]))
    np.testing.assert_allclose([theoretical, numerical], [np.diag([2, 4])] * 2)
    assert tf.test.compute_gradient_error([z], [[2]], z * z, [2]) < 1e-9
    assert tf.test.compute_gradient_error(x, [2], wrong, [2]) == pytest.approx(2)


@pytest.mark.parametrize(
  ("function", "unwanted"),
  [
    (lambda x, w: tf.nn.conv2d(x, w, [1] * 4, "SAME"), "Conv2DBackpropInput"),
    (lambda x, w: w**x, "Log"),
    (lambda x, w: w - x, "Neg"),
    (lambda x, w: w / x, "Neg"),
  ],
)
def test_unwanted_gradients_are_not_built(function, unwanted):
  x, w = tf.ones([1, 1, 1, 1]), tf.ones([1, 1, 1, 1])
  assert run(tf.gradients(function(x, w), w)[0]).item() == 1
  assert unwanted not in [op.type for op in x.graph.get_operations()]


def test_a_bias_gradient_is_a_reshaped_sum_of_the_incoming_one():
  bias, incoming = tf.zeros([1, 3]), tf.placeholder(tf.float32, [None, 2, 3])
  (grad,) = tf.gradients(tf.zeros_like(incoming) + bias, bias, incoming)
  total = grad.op.inputs[0].op
  assert (grad.op.type, total.type, grad.shape) == ("Reshape", "Sum", [1, 3])
