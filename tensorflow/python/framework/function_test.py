import gc

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.framework.function import Defun


@pytest.fixture(autouse=True)
def fresh_graph():
  with tf.Graph().as_default():
    yield


def run(fetches):
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    return sess.run(fetches)


def cube_function(**options):
  return Defun(tf.float32, **options)(lambda x: x * x * x)


def test_names_and_shapes():
  @Defun(
    tf.float32,
    tf.float32,
    func_name="Both",
    out_names=["sum", "same"],
    shape_func=lambda op: [op.inputs[0].shape] * 2,
    noinline=True,
  )
  def both(x, y):
    return x + y, x

  results = both(5.0, 2.0, name="call")
  assert (results[0].op.name, results[0].op.type, results[1].shape) == ("call", "Both", [])
  assert [arg.name for arg in both.definition.signature.input_arg] == ["x", "y"]
  assert [arg.name for arg in both.definition.signature.output_arg] == ["sum", "same"]
  assert both.definition.attr["_noinline"].b
  assert run(results) == (7, 5)


def test_inferred_types():
  double = Defun(func_name="F")(lambda x: x + x)
  assert [double(x).op.type for x in (1, 1.0, "a")] == ["F_i32", "F_f32", "F_s"]
  assert run([double(2), double(1.5), double("a"), double(3)]) == [4, 3, b"aa", 6]
  assert len(tf.get_default_graph().as_graph_def().library.function) == 3


@pytest.mark.parametrize("use_resource", [False, True])
def test_captures_through_nested_calls(use_resource):
  weights = tf.Variable([2.0, 3.0], use_resource=use_resource)
  offset = tf.constant([1.0, 4.0])
  inner = Defun(tf.float32)(lambda x: x * weights[0] + offset[1] + tf.gather(weights, 1))
  outer = Defun(tf.float32)(lambda x: inner(inner(x)))
  x = tf.constant(5.0)
  y = outer(x)
  value, grads = run([y, tf.gradients(y, [x, weights, offset])])
  assert value == 41
  np.testing.assert_array_equal(np.hstack(grads), [4, 27, 3, 0, 3])


def test_gradient_inside_for_a_variable_from_outside():
  weight = tf.Variable(3.0)
  assert run(Defun()(lambda: tf.gradients(weight * weight, weight))()) == 6


def test_variables_are_made_outside():
  @Defun(tf.float32)
  def scale(x):
    return x * tf.get_variable("w", [], initializer=tf.constant_initializer(3))

  with tf.variable_scope("layer"):
    y = scale(2.0)
  assert [v.name for v in tf.trainable_variables()] == ["layer/w:0"]
  assert run([y, tf.gradients(y, tf.trainable_variables())]) == [6, [2]]


def test_effects_run_without_results():
  count = tf.Variable(1, use_resource=True)

  @Defun(tf.int32)
  def add(step):
    count.assign_add(step)

  with tf.control_dependencies([add(4)]):
    after = count.read_value()
  assert run(after) == 5


def test_py_func_outlives_its_defun():
  y = Defun(tf.float32)(lambda x: tf.py_func(lambda a: a + a, [x], tf.float32))(2.0)
  gc.collect()
  assert run(y) == 4


def test_higher_derivatives():
  x = tf.constant(2.0)
  ys = [cube_function()(x)]
  for _ in range(3):
    ys += tf.gradients(ys[-1], x)
  assert run(ys) == [8, 12, 12, 6]


def test_given_gradients():
  x = tf.constant(2.0)
  functions = [
    cube_function(grad_func=Defun()(lambda x, dy: dy * 7), func_name="A"),
    cube_function(python_grad_func=lambda op, dy: dy * op.outputs[0]),
    cube_function(),
  ]
  assert run([tf.gradients(f(x), x)[0] for f in functions]) == [7, 8, 12]


def test_calls_in_control_flow():
  cube, x = cube_function(shape_func=lambda op: [[]]), tf.constant(2.0)
  looped = tf.while_loop(lambda i, y: i < 2, lambda i, y: (i + 1, cube(y)), (0, x))[1]
  chosen = tf.cond(x > 0, lambda: cube(x), lambda: cube(-x))
  assert run([looped, tf.gradients(looped, x), tf.gradients(chosen, x)]) == [512, [2304], [12]]


def test_control_flow_in_a_body():
  factor = tf.constant(3.0)

  @Defun(tf.float32, tf.int32)
  def grow(x, n):
    y = tf.while_loop(lambda i, y: i < n, lambda i, y: (i + 1, y * factor), (0, x))[1]
    return tf.cond(y > 0, lambda: y, lambda: y * factor), n

  x = tf.constant(2.0)
  ys = [grow(x, 2)[0], grow(-x, 1)[0]]
  assert run([ys, tf.gradients(ys, [x, factor])]) == [[18, -18], [0, 0]]
  assert run(tf.gradients(ys[0], [x, factor])) == [9, 12]


def test_export_import_and_differentiate():
  cube = cube_function()
  flat = cube_function(grad_func=Defun()(lambda x, dy: dy * 7), func_name="Flat")
  outer = Defun(tf.float32)(lambda x: tf.unstack(tf.stack([x, cube(x) + flat(x)]), 2)[1])
  outer(tf.placeholder(tf.float32, name="x"), name="y")
  stored = tf.get_default_graph().as_graph_def()
  with tf.Graph().as_default():
    x = tf.constant(2.0)
    (y,) = tf.import_graph_def(stored, {"x:0": x}, ["y:0"])
    assert run([y, tf.gradients(y, x)]) == [16, [19]]


def test_mistakes_are_named():
  with pytest.raises(ValueError, match="1 arguments, but 2 input types"):
    Defun(tf.float32, tf.float32)(lambda x: x)
  with pytest.raises(ValueError, match="argument defaults"):
    Defun(tf.float32)(lambda x=1: x)
  with pytest.raises(ValueError, match="Expected number of arguments"):
    cube_function()(1.0, 2.0)
  with pytest.raises(TypeError, match="int32"):
    cube_function()(tf.constant(1))
  with pytest.raises(ValueError, match="2 output names for 1 outputs"):
    cube_function(out_names=["a", "b"])(1.0)
  with pytest.raises(ValueError, match="Cannot add function 'Add'"):
    cube_function(func_name="Add")(1.0)
  variable = tf.Variable(1.0)
  with pytest.raises(TypeError, match="use_resource=True"):
    Defun()(lambda: variable.assign(2.0))()
