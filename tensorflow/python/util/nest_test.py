import collections
import random

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.util import nest

Pair = collections.namedtuple("Pair", "left right")


def random_tree(rng, depth):
  if depth == 0 or rng.random() < 0.2:
    return rng.choice([1, "text", b"bytes", None])
  a, b = random_tree(rng, depth - 1), random_tree(rng, depth - 1)
  return rng.choice([[a, b], (a,), [], Pair(a, b), {"z": a, "a": b}])


def test_packing_undoes_flattening():
  rng = random.Random(0)
  for _ in range(200):
    tree = random_tree(rng, 4)
    assert repr(nest.pack_sequence_as(tree, nest.flatten(tree))) == repr(tree)


def test_dicts_flatten_by_sorted_key_and_keep_their_order():
  tree = collections.OrderedDict(z=1, a=2)
  assert nest.flatten(tree) == [2, 1]
  assert list(nest.map_structure(str, tree).items()) == [("z", "1"), ("a", "2")]


def test_arrays_are_leaves():
  assert len(nest.flatten([np.zeros(3), "abc"])) == 2


@pytest.mark.parametrize(
  ("a", "b", "error"),
  [([1], [1, 2], ValueError), ([1], (1,), TypeError), ({"a": 1}, {"b": 1}, ValueError)],
)
def test_different_structures(a, b, error):
  with pytest.raises(error, match="don't have the same nested structure"):
    nest.map_structure(max, a, b)


def test_wrong_number_of_leaves():
  with pytest.raises(ValueError, match="had 2 elements, but flat_sequence had 1"):
    nest.pack_sequence_as([0, [0]], [1])


def test_shallow_trees_and_paths():
  assert nest.map_structure_up_to(Pair(0, 0), sum, Pair([1, 2], [3])) == Pair(3, 3)
  assert nest.map_structure_with_paths(lambda p, x: p, {"a": [0]}) == {"a": ["a/0"]}
  assert nest.flatten_dict_items({("a", "b"): ([1], 2)}) == {"a": [1], "b": 2}


def test_composites_expand_on_request():
  with tf.Graph().as_default():
    sparse = tf.SparseTensor([[0]], [1], [2])
    assert nest.flatten(sparse) == [sparse]
    copy = nest.map_structure(tf.identity, sparse, expand_composites=True)
    assert copy.values.op.inputs[0] is sparse.values
