"""Learns word vectors by predicting a word's neighbours (skip-gram), and prints similar words.

python -m tensorflow.examples.word2vec.train [--text FILE]
"""

import argparse
import collections
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import tensorflow as tf

TOPICS = [
  ["cat", "dog", "horse", "sheep", "goat", "mouse"],
  ["red", "green", "blue", "yellow", "purple", "grey"],
  ["bread", "rice", "soup", "cheese", "apple", "bean"],
  ["river", "lake", "hill", "forest", "valley", "coast"],
]
BATCH_SIZE = 128
WINDOW = 2
VOCABULARY_LIMIT = 50_000


def generated_text(rng: np.random.Generator) -> str:
  """Returns lines of words, each from one topic."""
  return "\n".join(" ".join(rng.choice(topic, 20)) for topic in TOPICS * 100)


def number_words(text: str) -> tuple[list[str], np.ndarray]:
  """Returns the vocabulary, commonest first as the sampler expects, and the text as numbers."""
  words = re.findall(r"\w+", text.lower())
  vocabulary = [word for word, _ in collections.Counter(words).most_common(VOCABULARY_LIMIT)]
  numbers = {word: i for i, word in enumerate(vocabulary)}
  return vocabulary, np.array([numbers[word] for word in words if word in numbers])


def train(
  text: np.ndarray, size: int, width: int, steps: int, rng: np.random.Generator
) -> np.ndarray:
  """Returns a unit vector for each of `size` words."""
  with tf.Graph().as_default(), tf.Session() as session:
    tf.set_random_seed(0)
    words, neighbours = tf.placeholder(tf.int64, [None]), tf.placeholder(tf.int64, [None])
    vectors = tf.get_variable("vectors", [size, width])
    losses = tf.nn.nce_loss(
      weights=tf.get_variable("weights", [size, width]),
      biases=tf.get_variable("biases", [size], initializer=tf.zeros_initializer()),
      labels=neighbours[:, None],
      inputs=tf.nn.embedding_lookup(vectors, words),
      num_sampled=min(64, size // 2),
      num_classes=size,
    )
    step = tf.train.AdagradOptimizer(1.0).minimize(tf.reduce_mean(losses))
    session.run(tf.global_variables_initializer())
    for _ in range(steps):
      places = rng.integers(WINDOW, len(text) - WINDOW, BATCH_SIZE)
      offsets = rng.integers(1, WINDOW + 1, BATCH_SIZE) * rng.choice([-1, 1], BATCH_SIZE)
      session.run(step, {words: text[places], neighbours: text[places + offsets]})
    return session.run(tf.nn.l2_normalize(vectors, 1))


def main(argv: Sequence[str] | None = None) -> None:
  parser = argparse.ArgumentParser(description=__doc__)
  parser.add_argument("--text", type=Path, help="a UTF-8 file; by default, text is generated")
  parser.add_argument("--steps", type=int, default=2000)
  parser.add_argument("--width", type=int, default=32, help="the length of a vector")
  flags = parser.parse_args(argv)
  rng = np.random.default_rng(0)
  try:
    text = flags.text.read_text("utf-8") if flags.text else generated_text(rng)
  except (OSError, UnicodeError) as error:
    parser.error(f"cannot read {flags.text}: {error}")
  vocabulary, numbers = number_words(text)
  if len(vocabulary) <= 2 * WINDOW:
    parser.error(f"{flags.text} has only {len(vocabulary)} different words")
  vectors = train(numbers, len(vocabulary), flags.width, flags.steps, rng)
  for word, cosines in zip(vocabulary, vectors[:12] @ vectors.T):
    print(f"{word}:", *(vocabulary[i] for i in np.argsort(-cosines)[1:4]))


if __name__ == "__main__":
  main()
