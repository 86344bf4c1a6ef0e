import collections
import itertools

import numpy as np
import pytest

import tensorflow as tf

BLANK = 2
LOGITS = np.random.default_rng(0).normal(size=[5, 3, BLANK + 1]).astype(np.float32)
LENGTHS = [5, 4, 2]


def run(fetches):
  with tf.Session() as sess:
    return sess.run(fetches)


def sparse(rows):
  indices = [[i, j] for i, row in enumerate(rows) for j in range(len(row))]
  return tf.SparseTensor(indices, sum(rows, []), [len(rows), max(map(len, rows))])


def rows_of(value):
  return [value.values[value.indices[:, 0] == i].tolist() for i in range(value.dense_shape[0])]


def collapse(path, merge=True):
  return tuple(
    c for c in ([c for c, _ in itertools.groupby(path)] if merge else path) if c != BLANK
  )


def labellings(logits, example, merge=True):
  """Returns the probability of each labelling, by trying every alignment."""
  weights = np.exp(logits[: LENGTHS[example], example].astype(float))
  weights /= weights.sum(1, keepdims=True)
  totals = collections.Counter()
  for path in itertools.product(range(BLANK + 1), repeat=len(weights)):
    totals[collapse(path, merge)] += weights[range(len(path)), path].prod()
  return totals


@pytest.mark.parametrize("merge", [True, False])
def test_loss_and_gradient_match_enumeration(merge):
  labels = [[0, 0, 1], [], [1, 0]]

  def expected(x):
    return -np.log([labellings(x, i, merge)[tuple(row)] for i, row in enumerate(labels)])

  logits = tf.constant(LOGITS)
  loss = tf.nn.ctc_loss(sparse(labels), logits, LENGTHS, ctc_merge_repeated=merge)
  value, (gradient,) = run([loss, tf.gradients(loss, logits)])
  np.testing.assert_allclose(value, expected(LOGITS), rtol=1e-5)
  step = np.random.default_rng(1).normal(size=LOGITS.shape) * 1e-5
  change = (expected(LOGITS + step) - expected(LOGITS - step)).sum() / 2
  assert (gradient * step).sum() == pytest.approx(change, rel=1e-4)


def test_labels_that_do_not_fit():
  labels = sparse([[0, 0, 0, 0], [1] * 5, [0, BLANK]])
  loss = run(tf.nn.ctc_loss(labels, LOGITS, LENGTHS, ignore_longer_outputs_than_inputs=True))
  np.testing.assert_allclose(loss, [np.inf, 0, -np.log(labellings(LOGITS, 2)[0,])], rtol=1e-5)
  collapsed = run(tf.nn.ctc_loss(labels, LOGITS, LENGTHS, preprocess_collapse_repeated=True))
  assert collapsed[1] == pytest.approx(-np.log(labellings(LOGITS, 1)[1,]), rel=1e-5)


@pytest.mark.parametrize("merge", [True, False])
def test_greedy_decoder(merge):
  (decoded,), scores = run(tf.nn.ctc_greedy_decoder(LOGITS, LENGTHS, merge))
  for i, n in enumerate(LENGTHS):
    assert tuple(rows_of(decoded)[i]) == collapse(LOGITS[:n, i].argmax(1), merge)
    assert scores[i, 0] == pytest.approx(-LOGITS[:n, i].max(1).sum())


def test_wide_beam_finds_the_likeliest_labellings():
  paths, scores = run(tf.nn.ctc_beam_search_decoder_v2(LOGITS, LENGTHS, top_paths=3))
  for i in range(len(LENGTHS)):
    best, probabilities = zip(*labellings(LOGITS, i).most_common(3))
    assert tuple(tuple(rows_of(path)[i]) for path in paths) == best
    np.testing.assert_allclose(scores[i], np.log(probabilities), rtol=1e-5)


def test_narrow_beam_keeps_the_likeliest_prefixes():
  weights = np.random.default_rng(2).dirichlet(np.ones(BLANK + 1), 20)
  beam = {((), BLANK): 1.0}  # By prefix and last class.
  for frame in weights:
    grown, totals = collections.Counter(), collections.Counter()
    for ((prefix, last), p), c in itertools.product(beam.items(), range(BLANK + 1)):
      longer = prefix if c in (BLANK, last) else (*prefix, c)
      grown[longer, c] += p * frame[c]
      totals[longer] += p * frame[c]
    kept = dict(totals.most_common(3))
    beam = {key: p for key, p in grown.items() if key[0] in kept}
  logits = np.log(weights[:, None]).astype(np.float32)
  paths, scores = run(tf.nn.ctc_beam_search_decoder_v2(logits, [20], 3, 3))
  assert [tuple(path.values) for path in paths] == list(kept)
  np.testing.assert_allclose(scores[0], np.log(list(kept.values())), rtol=1e-5)


@pytest.mark.parametrize(
  ("build", "text"),
  [
    (lambda: tf.nn.ctc_loss(sparse([[0], [0], [0, 1, 0]]), LOGITS, LENGTHS), "Not enough time"),
    (lambda: tf.nn.ctc_loss(sparse([[BLANK, 0]]), LOGITS, LENGTHS), "follows a null label"),
    (lambda: tf.nn.ctc_loss(sparse([[-1]]), LOGITS, LENGTHS), "is negative"),
    (lambda: tf.nn.ctc_loss(sparse([[0]] * 4), LOGITS, LENGTHS), "outside a batch of 3"),
    (lambda: tf.nn.ctc_greedy_decoder(LOGITS, [6, 1, 1]), r"sequence_length\(0\) = 6"),
    (lambda: tf.nn.ctc_greedy_decoder(LOGITS, [1]), "batch_size"),
    (lambda: tf.nn.ctc_beam_search_decoder(LOGITS, LENGTHS, 1, 2), "beam_width = 1"),
    (lambda: tf.nn.ctc_beam_search_decoder(LOGITS, [0, 0, 0], 9, 2), "Less leaves"),
  ],
)
def test_bad_arguments(build, text):
  with pytest.raises((ValueError, tf.errors.InvalidArgumentError), match=text):
    run(build())


@pytest.mark.parametrize("blank", [0, 1, -1])
def test_loss_v2_takes_any_blank(blank):
  expected = tf.nn.ctc_loss(sparse([[0, 1], [1, 1], [0]]), LOGITS, LENGTHS)
  logits = np.insert(LOGITS[..., :BLANK], blank % 3, LOGITS[..., BLANK], axis=2)
  labels = np.delete(np.arange(3), blank)[[[0, 1], [1, 1], [0, 1]],]
  actual = tf.nn.ctc_loss_v2(labels, logits, [2, 2, 1], LENGTHS, blank_index=blank)
  np.testing.assert_allclose(*run([actual, expected]), rtol=1e-5)


def test_collapse_repeated():
  labels, lengths = run(tf.nn.collapse_repeated([[1, 1, 2, 2, 1], [3, 3, 3, 4, 5]], [5, 3]))
  assert (labels.tolist(), lengths.tolist()) == ([[1, 2, 1], [3, 0, 0]], [3, 1])


def test_loss_v2_refuses_the_blank_as_a_label():
  with pytest.raises(tf.errors.InvalidArgumentError, match="A label is the blank"):
    run(tf.nn.ctc_loss_v2([[1], [0], [2]], LOGITS, [1, 1, 1], LENGTHS))


def test_unique_labels():
  with tf.Graph().as_default(), tf.Session() as sess:
    labels, places = sess.run(tf.nn.ctc_unique_labels([[3, 4, 4, 3], [1, 1, 7, 2]]))
  assert labels.tolist() == [[3, 4, 0, 0], [1, 7, 2, 0]]
  assert places.tolist() == [[0, 1, 1, 0], [0, 0, 1, 2]]
