"""Splitting text into words, and numbering them."""

import collections
import hashlib
import json
import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from tensorflow.python.keras.utils import generic_utils
from tensorflow.python.util.tf_export import tf_export

_PUNCTUATION = '!"#$%&()*+,-./:;<=>?@[\\]^_`{|}~\t\n'
_SETTINGS = "num_words", "filters", "lower", "split", "char_level", "oov_token", "document_count"
_TABLES = "word_counts", "word_docs", "index_docs", "index_word", "word_index"


@tf_export("keras.preprocessing.text.text_to_word_sequence")
def text_to_word_sequence(
  text: str, filters: str = _PUNCTUATION, lower: bool = True, split: str = " "
) -> list[str]:
  """Returns the words between `split` and the characters of `filters`."""
  text = (text.lower() if lower else text).translate(dict.fromkeys(map(ord, filters), split))
  return [word for word in text.split(split) if word]


@tf_export("keras.preprocessing.text.hashing_trick")
def hashing_trick(
  text: str,
  n: int,
  hash_function: Any = None,
  filters: str = _PUNCTUATION,
  lower: bool = True,
  split: str = " ",
) -> list[int]:
  """Hashes each word into `[1, n)`. Unlike the default, "md5" is the same in every process."""

  def md5(word: str) -> int:
    return int(hashlib.md5(word.encode(), usedforsecurity=False).hexdigest(), 16)

  number = md5 if hash_function == "md5" else hash_function or hash
  return [number(word) % (n - 1) + 1 for word in text_to_word_sequence(text, filters, lower, split)]


@tf_export("keras.preprocessing.text.one_hot")
def one_hot(
  text: str, n: int, filters: str = _PUNCTUATION, lower: bool = True, split: str = " "
) -> list[int]:
  """`hashing_trick` with Python's `hash`."""
  return hashing_trick(text, n, hash, filters, lower, split)


@tf_export("keras.preprocessing.text.Tokenizer")
class Tokenizer:
  """Numbers words, or characters, from 1 by falling frequency.

  Only numbers below `num_words` are used. Other words are dropped, or become `oov_token`, which has
  the number 1. A text is a string, or a list of its words.
  """

  def __init__(
    self,
    num_words: int | None = None,
    filters: str = _PUNCTUATION,
    lower: bool = True,
    split: str = " ",
    char_level: bool = False,
    oov_token: Any = None,
    document_count: int = 0,
    **kwargs: Any,
  ) -> None:
    generic_utils.validate_kwargs(kwargs, ["nb_words"], "Unrecognized keyword arguments:")
    self.num_words, self.oov_token = kwargs.get("nb_words", num_words), oov_token
    self.filters, self.lower, self.split, self.char_level = filters, lower, split, char_level
    self.document_count = document_count
    self.word_counts: collections.Counter[str] = collections.Counter()
    self.word_docs: collections.Counter[str] = collections.Counter()
    self.index_docs: collections.Counter[int] = collections.Counter()
    self.word_index: dict[str, int] = {}
    self.index_word: dict[int, str] = {}

  def _words(self, text: Any) -> list[str]:
    if self.char_level or isinstance(text, list):
      return [word.lower() if self.lower else word for word in text]
    return text_to_word_sequence(text, self.filters, self.lower, self.split)

  def fit_on_texts(self, texts: Iterable[Any]) -> None:
    """Counts the words of more texts, and numbers all words anew."""
    for words in map(self._words, texts):
      self.document_count += 1
      self.word_counts.update(words)
      self.word_docs.update(set(words))
    ranked = [] if self.oov_token is None else [self.oov_token]
    ranked += [word for word, _ in self.word_counts.most_common()]
    self.word_index = {word: index for index, word in enumerate(ranked, 1)}
    self.index_word = {index: word for word, index in self.word_index.items()}
    self.index_docs = collections.Counter(
      {self.word_index[w]: n for w, n in self.word_docs.items()}
    )

  def fit_on_sequences(self, sequences: Iterable[Any]) -> None:
    """Counts the sequences in which each number occurs, for "tfidf"."""
    for sequence in sequences:
      self.document_count += 1
      self.index_docs.update(set(sequence))

  def _kept(self, numbers: Iterable[int | None]) -> list[int]:
    unknown, limit = self.word_index.get(self.oov_token), self.num_words or math.inf
    numbers = (n if n is not None and n < limit else unknown for n in numbers)
    return [number for number in numbers if number is not None]

  def texts_to_sequences_generator(self, texts: Iterable[Any]) -> Iterator[list[int]]:
    return (self._kept(map(self.word_index.get, self._words(text))) for text in texts)

  def texts_to_sequences(self, texts: Iterable[Any]) -> list[list[int]]:
    """Returns the numbers of each text's words."""
    return list(self.texts_to_sequences_generator(texts))

  def sequences_to_texts_generator(self, sequences: Iterable[Any]) -> Iterator[str]:
    for numbers in sequences:
      kept = self._kept(n if n in self.index_word else None for n in numbers)
      yield " ".join(self.index_word[n] for n in kept)

  def sequences_to_texts(self, sequences: Iterable[Any]) -> list[str]:
    """Returns the words of each sequence, joined by spaces."""
    return list(self.sequences_to_texts_generator(sequences))

  def texts_to_matrix(self, texts: Iterable[Any], mode: str = "binary") -> np.ndarray:
    """See `sequences_to_matrix`."""
    return self.sequences_to_matrix(self.texts_to_sequences(texts), mode)

  def sequences_to_matrix(self, sequences: Any, mode: str = "binary") -> np.ndarray:
    """Returns a row per sequence and a column per word: "binary", "count", "freq" or "tfidf"."""
    if mode not in ("binary", "count", "freq", "tfidf"):
      raise ValueError(f"Unknown vectorization mode: {mode}")
    if not (self.num_words or self.word_index) or (mode == "tfidf" and not self.document_count):
      raise ValueError("Specify a dimension (num_words argument), or fit on some text data first.")
    width = self.num_words or len(self.word_index) + 1
    matrix = np.zeros((len(sequences), width))
    for row, sequence in zip(matrix, sequences):
      for number, count in collections.Counter(n for n in sequence if n < width).items():
        if mode == "tfidf":
          rarity = math.log1p(self.document_count / (1 + self.index_docs[number]))
          row[number] = (1 + math.log(count)) * rarity
        else:
          row[number] = {"binary": 1, "count": count, "freq": count / len(sequence)}[mode]
    return matrix

  def get_config(self) -> dict[str, Any]:
    """Returns the settings, and the tables as JSON strings."""
    tables = {key: json.dumps(getattr(self, key)) for key in _TABLES}
    return {key: getattr(self, key) for key in _SETTINGS} | tables

  def to_json(self, **kwargs: Any) -> str:
    """Returns what `tokenizer_from_json` takes."""
    return json.dumps(generic_utils.serialize_keras_object(self), **kwargs)


@tf_export("keras.preprocessing.text.tokenizer_from_json")
def tokenizer_from_json(json_string: str) -> Tokenizer:
  """Undoes `Tokenizer.to_json`."""
  config = json.loads(json_string)["config"]
  tokenizer = Tokenizer(**{key: config[key] for key in _SETTINGS})
  for key in _TABLES:
    for name, value in json.loads(config[key]).items():
      getattr(tokenizer, key)[int(name) if key.startswith("index") else name] = value
  return tokenizer
