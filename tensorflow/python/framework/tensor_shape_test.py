import itertools

import pytest

import tensorflow as tf

SHAPES = [tf.TensorShape(s) for s in (None, [], [None], [2], [3], [2, None], [None, 3], [2, 3])]


def test_dimension_arithmetic():
  three, unknown = tf.Dimension(3), tf.Dimension(None)
  assert [d.value for d in (three * 2, 7 - three, 7 // three, three + unknown)] == [6, 4, 2, None]
  assert (three < 4, three < unknown, unknown == unknown) == (True, None, None)
  assert list(range(three)) == [0, 1, 2]
  with pytest.raises(TypeError, match="unknown Dimension"):
    int(unknown)


@pytest.mark.parametrize(
  ("dims", "error"),
  [([-1], ValueError), ([2.5], ValueError), ("3", TypeError), (tf.int32, TypeError)],
)
def test_bad_sizes(dims, error):
  with pytest.raises(error):
    tf.TensorShape(dims)


def test_printing():
  assert [str(shape) for shape in SHAPES[:3]] == ["<unknown>", "()", "(?,)"]
  assert repr(SHAPES[5]) == "TensorShape([Dimension(2), Dimension(None)])"


def test_merging_and_relaxing():
  assert SHAPES[5].merge_with(SHAPES[6]) == [2, 3]
  for a, b in itertools.product(SHAPES, repeat=2):
    relaxed = a.most_specific_compatible_shape(b)
    assert (str(relaxed.merge_with(a)), str(relaxed.merge_with(b))) == (str(a), str(b))
    if a.is_compatible_with(b):
      assert str(a.merge_with(b)) == str(b.merge_with(a))
    else:
      with pytest.raises(ValueError, match="not compatible"):
        a.merge_with(b)


def test_protos_round_trip():
  assert [str(tf.TensorShape(shape.as_proto())) for shape in SHAPES] == list(map(str, SHAPES))


def test_unknown_rank():
  shape = tf.TensorShape(None)
  assert (shape[5].value, shape[1:].rank, shape[1:3].rank, shape.with_rank(1).rank) == (
    None,
    None,
    2,
    1,
  )
  for function in len, list, tf.TensorShape.as_list:
    with pytest.raises(ValueError, match="unknown"):
      function(shape)
