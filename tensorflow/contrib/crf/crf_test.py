import itertools

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.contrib import crf


@pytest.mark.parametrize("lengths", [[4, 2, 1], [1, 1]])
def test_likelihood_and_decoding_agree_with_trying_all_sequences(lengths):
  random = np.random.RandomState(0)
  unary, moves = random.randn(len(lengths), lengths[0], 3), random.randn(3, 3)
  tags = random.randint(3, size=unary.shape[:2])
  with tf.Graph().as_default(), tf.Session() as session:
    likelihoods = session.run(crf.crf_log_likelihood(unary, tags, lengths, moves)[0])
    decoded, best = session.run(crf.crf_decode(unary, moves, lengths))
  for row, length in enumerate(lengths):
    scores = {
      path: unary[row, range(length), path].sum() + sum(moves[p] for p in itertools.pairwise(path))
      for path in itertools.product(range(3), repeat=length)
    }
    total, winner = np.logaddexp.reduce(list(scores.values())), max(scores, key=scores.get)
    assert likelihoods[row] == pytest.approx(scores[tuple(tags[row, :length])] - total)
    expected = list(winner), pytest.approx(scores[winner])
    assert (list(decoded[row, :length]), best[row]) == expected
    assert crf.viterbi_decode(unary[row, :length], moves) == expected
