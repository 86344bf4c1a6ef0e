"""Trains an LSTM to predict the next character of a text, and prints a sample of its writing."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import tensorflow as tf
from tensorflow.examples.mnist.progress import Progress

_BATCH, _WINDOW, _UNITS = 32, 24, 128
_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
SUMS = "".join(
  f"{_NUMBERS[a]} plus {_NUMBERS[b]} is {_NUMBERS[a + b]}.\n"
  for a in range(10)
  for b in range(10 - a)
)


class Model:
  """The training step, and a decoder that shares its weights."""

  def __init__(self, characters: int, sample_length: int) -> None:
    embedding = tf.get_variable("embedding", [characters, 32])
    cell, head = tf.nn.rnn_cell.LSTMCell(_UNITS), tf.layers.Dense(characters)

    self.windows = tf.placeholder(tf.int32, [None, _WINDOW + 1])
    inputs, targets = self.windows[:, :-1], self.windows[:, 1:]
    outputs, _ = tf.nn.dynamic_rnn(cell, tf.gather(embedding, inputs), dtype=tf.float32)
    self.loss = tf.contrib.seq2seq.sequence_loss(
      head(outputs), targets, tf.ones_like(targets, tf.float32)
    )
    self.step = tf.train.AdamOptimizer(0.02).minimize(self.loss)

    self.first = tf.placeholder(tf.int32, [1])
    helper = tf.contrib.seq2seq.SampleEmbeddingHelper(
      embedding, self.first, -1, softmax_temperature=0.5
    )
    decoder = tf.contrib.seq2seq.BasicDecoder(cell, helper, cell.zero_state(1, tf.float32), head)
    decoded, _, _ = tf.contrib.seq2seq.dynamic_decode(decoder, maximum_iterations=sample_length)
    self.sample = decoded.sample_id[0]


def _read(path: Path | None) -> str:
  try:
    text = SUMS if path is None else path.read_text(encoding="utf-8-sig")
  except (OSError, UnicodeDecodeError) as error:
    sys.exit(f"error: cannot read {path} as UTF-8 text: {error}")
  if len(text) <= _WINDOW:
    sys.exit(f"error: {path} has {len(text)} characters, but training needs more than {_WINDOW}")
  return text


def main(argv: Sequence[str] | None = None) -> None:
  parser = argparse.ArgumentParser(description=__doc__)
  parser.add_argument("--text", type=Path, help="a UTF-8 file (default: sums, spelt out)")
  parser.add_argument("--steps", type=int, default=300, help="(default: %(default)s)")
  parser.add_argument("--sample_length", type=int, default=200, help="(default: %(default)s)")
  flags = parser.parse_args(argv)
  for name in "steps", "sample_length":
    if not 0 < getattr(flags, name) < 2**31:
      parser.error(f"--{name} must be above 0 and below 2**31")
  codes, ids = np.unique([ord(character) for character in _read(flags.text)], return_inverse=True)
  windows = np.lib.stride_tricks.sliding_window_view(ids, _WINDOW + 1)

  with tf.Graph().as_default(), tf.Session() as session:
    tf.set_random_seed(1)
    model = Model(len(codes), flags.sample_length)
    session.run(tf.global_variables_initializer())
    random, progress = np.random.RandomState(1), Progress(flags.steps, sys.stdout)
    for step in range(1, flags.steps + 1):
      batch = windows[random.randint(len(windows), size=_BATCH)]
      loss, _ = session.run([model.loss, model.step], {model.windows: batch})
      progress.update(step, loss=loss)
    sample = session.run(model.sample, {model.first: ids[:1]})
  print("".join(map(chr, codes[[ids[0], *sample]])))


if __name__ == "__main__":
  main()
