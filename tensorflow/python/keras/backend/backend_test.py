import numpy as np
import pytest

import tensorflow as tf

K = tf.keras.backend


def test_variables_are_initialised_once():
  v = K.variable([1, 2])
  K.set_value(v, [3, 4])
  K.variable(0)
  np.testing.assert_array_equal(K.get_value(v), [3, 4])


def test_a_function_runs_its_updates_after_its_outputs():
  x, total = K.placeholder([]), K.variable(0)
  add = K.function([x], [total + x], [(total, total + x)])
  assert [add([2]), add([tf.constant(3.0)])] == [[2], [5]]
  with pytest.raises(ValueError, match="speed"):
    K.function([x], [x], speed=1)


def test_a_fixed_learning_phase_builds_one_branch():
  with K.learning_phase_scope(1):
    assert K.in_train_phase("train", "test") == "train"
  assert K.eval(K.in_train_phase(K.constant(1), K.constant(2))) == 2


@pytest.mark.parametrize("unroll", [False, True])
@pytest.mark.parametrize(
  ("options", "expected"),
  [
    ({}, [1, 3, 7]),
    ({"go_backwards": True}, [4, 6, 7]),
    ({"mask": [[1, 0, 1]]}, [1, 1, 5]),
    ({"mask": [[1, 0, 1]], "zero_output_for_mask": True}, [1, 0, 5]),
  ],
)
def test_rnn(options, expected, unroll):
  def step(x, states):
    return x + states[0], [x + states[0]]

  x = K.constant([[[1], [2], [4]]])
  result = K.rnn(step, x, [tf.zeros([1, 1])], unroll=unroll, **options)
  last, outputs, (state,) = K.batch_get_value(result)
  assert outputs.ravel().tolist() == expected
  assert last == state == expected[-1]


def test_crossentropy_of_a_saturated_softmax_is_exact():
  probabilities = K.softmax(K.constant([[0, 200]]))
  assert K.eval(K.sparse_categorical_crossentropy([0], probabilities)) == 200
  assert K.eval(K.categorical_crossentropy([[1.0, 0]], probabilities)) == 200


def test_products():
  x, y = np.arange(24.0).reshape(2, 3, 4), np.arange(40.0).reshape(2, 4, 5)
  np.testing.assert_array_equal(K.eval(K.dot(x, y)), np.dot(x, y))
  np.testing.assert_array_equal(K.eval(K.batch_dot(x, y)), x @ y)


def test_constraints_and_regularizers():
  w = K.constant([[3], [-4]])
  np.testing.assert_allclose(K.eval(tf.keras.constraints.get("max_norm")(w)), [[1.2], [-1.6]], 1e-6)
  assert K.eval(tf.keras.regularizers.l1_l2(1, 2)(w)) == 57
  with pytest.raises(ValueError, match="Unknown initializer: glorious"):
    tf.keras.initializers.get("glorious")


@pytest.mark.parametrize(("axes", "sums"), [(1, [17, 53]), (0, [26, 44]), ((0, 1), [23, 46])])
def test_batch_dot_of_matrices_follows_its_axes(axes, sums):
  product = K.batch_dot([[1, 2], [3, 4]], [[5, 6], [7, 8]], axes)
  assert K.eval(product).tolist() == [[total] for total in sums]
