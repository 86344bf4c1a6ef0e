import numpy as np
import pytest

import tensorflow as tf


def run(fetches):
  with tf.Session() as sess:
    return sess.run(fetches)


def fixed(*arguments, **options):
  return tf.nn.fixed_unigram_candidate_sampler([[1]], 1, *arguments, seed=1, **options)


@pytest.mark.parametrize(
  ("sampler", "options", "weights"),
  [
    (tf.nn.uniform_candidate_sampler, {}, np.ones(5)),
    (tf.nn.log_uniform_candidate_sampler, {}, np.log1p(1 / np.arange(1, 6))),
    (tf.nn.learned_unigram_candidate_sampler, {}, np.ones(5)),
    (
      tf.nn.fixed_unigram_candidate_sampler,
      {"unigrams": [1, 4, 0, 9], "distortion": 0.5, "num_reserved_ids": 1},
      np.array([0, 1, 2, 0, 3]),
    ),
  ],
)
def test_draws_and_expected_counts_follow_the_distribution(sampler, options, weights):
  expected = 20000 * weights / weights.sum()
  ids, true_counts, counts = run(sampler([[1, 4]], 2, 20000, False, 5, seed=1, **options))
  np.testing.assert_allclose(np.bincount(ids), expected, rtol=0.06)
  np.testing.assert_allclose(true_counts, [expected[[1, 4]]], rtol=1e-6)
  np.testing.assert_allclose(counts, expected[ids], rtol=1e-6)


def test_seeded_stream_is_that_of_tensorflow():
  ids, _, _ = tf.nn.log_uniform_candidate_sampler([[0]], 1, 4, True, 100, seed=1)
  with tf.Session() as sess:
    assert [*sess.run(ids), *sess.run(ids)] == [66, 5, 22, 24, 0, 5, 41, 2]


def test_unique_draws_can_exhaust_the_range():
  ids, _, counts = run(tf.nn.log_uniform_candidate_sampler([[0]], 1, 30, True, 30, seed=1))
  assert sorted(ids) == list(range(30)) and counts.max() <= 1


def test_learned_sampler_counts_true_classes():
  _, counts, _ = tf.nn.learned_unigram_candidate_sampler([[2], [2]], 1, 1, False, 4)
  with tf.Session() as sess:
    assert [sess.run(counts)[0, 0] for _ in range(3)] == [1 / 4, 3 / 6, 5 / 8]


def test_vocabulary_file_and_shards(tmp_path):
  path = tmp_path / "my words.csv"
  path.write_bytes(b"\xef\xbb\xbf9\r\nb,x,1\r\n\r\nc,9\r\nd, 3")
  _, counts, _ = run(fixed(1, False, 2, vocab_file=str(path), num_shards=2, shard=1))
  assert counts == 0.75
  _, counts, _ = run(fixed(1, False, 2, vocab_file=f"file://{path}", num_shards=2, shard=1))
  assert counts == 0.75
  path.write_text("1\n2\n", encoding="utf-16")
  with pytest.raises(tf.errors.OpError, match="UTF-16"):
    run(fixed(1, False, 2, vocab_file=str(path)))


def test_all_candidates_and_accidental_hits():
  ids, true_counts, counts = run(tf.nn.all_candidate_sampler([[1]], 1, 3, True))
  assert (ids.tolist(), true_counts.tolist(), counts.tolist()) == ([0, 1, 2], [[1]], [1, 1, 1])
  rows, places, weights = run(tf.nn.compute_accidental_hits([[1, 2], [2, 5]], [2, 1, 7], 2))
  assert (rows.tolist(), places.tolist()) == ([0, 0, 1], [1, 0, 0])
  assert (weights == tf.float32.min).all()


@pytest.mark.parametrize(
  ("build", "text"),
  [
    (lambda: tf.nn.uniform_candidate_sampler([[1]], 1, 5, True, 4), "range is too small"),
    (lambda: tf.nn.uniform_candidate_sampler([[4]], 1, 2, True, 4), "true class 4"),
    (lambda: tf.nn.uniform_candidate_sampler([[1]], 2, 2, True, 4), "num_true = 2"),
    (lambda: fixed(2, True, 2, unigrams=[0, 1]), "Only 1 of 2 unique classes"),
    (lambda: fixed(1, True, 3, unigrams=[1, 1]), "range_max is 3"),
    (lambda: fixed(1, True, 2, unigrams=[0, 0]), "positive, finite sum"),
    (lambda: fixed(1, True, 2), "either vocab_file or unigrams"),
    (lambda: fixed(1, True, 2, vocab_file="no such file"), "no such file"),
  ],
)
def test_bad_arguments(build, text):
  with pytest.raises((ValueError, tf.errors.OpError), match=text):
    run(build())


def test_sampled_losses_are_exact_when_every_class_is_drawn():
  rng = np.random.default_rng(0)
  weights, biases, inputs = rng.normal(size=[6, 4]), rng.normal(size=6), rng.normal(size=[3, 4])
  labels = np.array([[5], [0], [2]])
  problem = (
    weights,
    biases,
    labels,
    inputs,
    6,
    6,
    1,
    tf.nn.all_candidate_sampler(labels, 1, 6, True),
  )
  softmax, nce = run([tf.nn.sampled_softmax_loss(*problem), tf.nn.nce_loss(*problem, True)])
  logits = inputs @ weights.T + biases
  picked = np.take_along_axis(logits, labels, 1)[:, 0]
  np.testing.assert_allclose(softmax, np.log(np.exp(logits).sum(1)) - picked)
  np.testing.assert_allclose(nce, np.logaddexp(logits, 0).sum(1) - picked)
