"""Text and sequences."""

import numpy as np
import pytest

import tensorflow as tf

sequence, text = tf.keras.preprocessing.sequence, tf.keras.preprocessing.text


def test_padding():
  rows = [[1], [1, 2, 3], []]
  assert sequence.pad_sequences(rows, 2).tolist() == [[0, 1], [2, 3], [0, 0]]
  assert sequence.pad_sequences(rows, 2, int, "post", "post", 9).tolist() == [
    [1, 9],
    [1, 2],
    [9, 9],
  ]
  with pytest.raises(ValueError, match="middle"):
    sequence.pad_sequences(rows, padding="middle")


def test_windows_and_skipgrams():
  x, y = sequence.TimeseriesGenerator(np.arange(9), np.arange(9), 4, 2, 2, batch_size=2)[1]
  assert (x.tolist(), y.tolist()) == ([[4, 6]], [8])
  pairs, labels = sequence.skipgrams([1, 2, 0], 5, seed=1)
  assert sorted(pair for pair, label in zip(pairs, labels) if label) == [[1, 2], [2, 1]]
  assert len(pairs) == 4


def test_a_tokenizer_survives_json():
  tokenizer = text.Tokenizer(4, oov_token="?")
  tokenizer.fit_on_texts(["The cat, the dog.", "the dog"])
  tokenizer = text.tokenizer_from_json(tokenizer.to_json())
  assert tokenizer.texts_to_sequences(["dog cat THE emu"]) == [[3, 1, 2, 1]]
  assert tokenizer.sequences_to_texts([[3, 4]]) == ["dog ?"]
  assert tokenizer.texts_to_matrix(["the the dog"], "count").tolist() == [[0, 0, 2, 1]]


def test_a_tokenizer_uses_the_index_that_it_is_given():
  tokenizer = text.Tokenizer(oov_token="?")
  tokenizer.fit_on_texts(["a b"])
  tokenizer.word_index = {"a": 7, "b": 8, "?": 9, "pad": 0}
  assert tokenizer.texts_to_sequences(["a b c pad"]) == [[7, 8, 9, 0]]
