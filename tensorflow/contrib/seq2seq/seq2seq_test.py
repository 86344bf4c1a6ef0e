import itertools

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.contrib import legacy_seq2seq, rnn, seq2seq


@pytest.fixture(autouse=True)
def graph():
  tf.reset_default_graph()
  tf.set_random_seed(1)


def run(fetches, feed=None):
  with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    return session.run(fetches, feed)


class Bigram(rnn.RNNCell):
  """Its inputs, the embedding of the last token, are the logits of the next."""

  state_size, output_size = 1, 3

  def call(self, inputs, state):
    return inputs, state


def test_a_wide_beam_finds_the_best_sequences():
  table = np.log(np.random.RandomState(3).dirichlet([2, 2, 2], 3)).astype(np.float32)
  decoder = seq2seq.BeamSearchDecoder(Bigram(), tf.constant(table), [0], 2, tf.zeros([9, 1]), 9)
  output, state, _ = run(seq2seq.dynamic_decode(decoder, maximum_iterations=3))
  scores = {
    path: sum(table[pair] for pair in itertools.pairwise((0, *path)) if pair[0] != 2)
    for path in itertools.product(range(3), repeat=3)
    if all(a != 2 or b == 2 for a, b in itertools.pairwise(path))
  }
  best = sorted(scores, key=scores.get, reverse=True)[:9]
  assert [tuple(beam) for beam in output.predicted_ids[0].T] == best
  np.testing.assert_allclose(state.log_probs[0], [scores[path] for path in best], atol=1e-5)


def test_greedy_decoding_stops_each_row_at_the_end_token():
  helper = seq2seq.GreedyEmbeddingHelper(tf.one_hot([1, 2, 0], 3), [0, 1], 2)
  decoder = seq2seq.BasicDecoder(Bigram(), helper, tf.zeros([2, 1]))
  output, _, lengths = run(seq2seq.dynamic_decode(decoder, impute_finished=True))
  assert (output.sample_id.tolist(), lengths.tolist()) == ([[1, 2], [2, 0]], [2, 1])


@pytest.mark.parametrize(("probability", "expected"), [(0.0, [0, 0, 0]), (1.0, [0, 1, 2])])
def test_scheduled_sampling_feeds_the_truth_or_the_sample(probability, expected):
  truth, table = tf.one_hot([[0, 0, 0]], 3) * 99, tf.one_hot([1, 2, 0], 3) * 99
  helper = seq2seq.ScheduledEmbeddingTrainingHelper(truth, [3], table, probability)
  output, _, _ = run(
    seq2seq.dynamic_decode(seq2seq.BasicDecoder(Bigram(), helper, tf.zeros([1, 1])))
  )
  assert output.rnn_output[0].argmax(1).tolist() == expected


@pytest.mark.parametrize("name", ["BahdanauAttention", "LuongAttention"])
def test_attention_ignores_padding_and_trains(name):
  mechanism = getattr(seq2seq, name)(4, tf.random_normal([2, 5, 3]), [5, 2], True)
  cell = seq2seq.AttentionWrapper(rnn.GRUCell(4), mechanism, 3, alignment_history=True)
  helper = seq2seq.TrainingHelper(tf.ones([2, 3, 1]), [3, 3])
  output, state, _ = seq2seq.dynamic_decode(
    seq2seq.BasicDecoder(cell, helper, cell.zero_state(2, tf.float32))
  )
  loss = seq2seq.sequence_loss(output.rnn_output, [[0, 1, 2]] * 2, tf.ones([2, 3]))
  alignments, slopes = run(
    [state.alignment_history.stack(), tf.gradients(loss, tf.trainable_variables())]
  )
  np.testing.assert_allclose(alignments.sum(2), np.ones([3, 2]), atol=1e-6)
  assert not alignments[:, 1, 2:].any()
  assert all(np.isfinite(slope).all() and slope.any() for slope in slopes)


def test_a_memory_that_was_not_tiled_is_explained():
  cell = seq2seq.AttentionWrapper(rnn.GRUCell(4), seq2seq.LuongAttention(4, tf.ones([2, 5, 3])))
  with pytest.raises(tf.errors.InvalidArgumentError, match="tile_batch"):
    run(cell.zero_state(6, tf.float32))


def test_the_modes_of_monotonic_attention_agree():
  stop, previous = [[0.1, 0.5, 0.9]], [[0.0, 0.5, 0.5]]
  for mode in "recursive", "parallel":
    found = run(seq2seq.monotonic_attention(stop, previous, mode))
    np.testing.assert_allclose(found, [[0, 0.25, 0.675]], atol=1e-6)


def test_buckets_share_one_encoder_and_one_decoder():
  cell, steps = rnn.GRUCell(3), tf.unstack([[1, 2], [0, 3], [4, 4]])
  feed_previous = tf.placeholder_with_default(False, [])

  def model(source, target):
    return legacy_seq2seq.embedding_attention_seq2seq(
      source, target, cell, 5, 5, 2, feed_previous=feed_previous
    )

  outputs, losses = legacy_seq2seq.model_with_buckets(
    steps, steps, steps, [tf.ones([2])] * 3, [(3, 2), (3, 3)], model
  )
  assert sum("gates/kernel" in variable.name for variable in tf.global_variables()) == 2
  (short, long), loss = run([outputs, losses[1]])
  np.testing.assert_allclose(short, long[:2], atol=1e-6)
  assert 1 < loss < 2.5  # Near log(5).
  fed = run(outputs[1], {feed_previous: True})
  assert np.allclose(fed[0], long[0]) and not np.allclose(fed[1:], long[1:])
