"""Documents as arrays of ids. Pickles hold this module's path and the attributes' names."""

import pickle
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np

from tensorflow.contrib.learn.python.learn.preprocessing.categorical_vocabulary import (
  CategoricalVocabulary,
)
from tensorflow.python.lib.io import file_io
from tensorflow.python.util import compat

# An acronym, the first word of a name in camel case, or any other word.
TOKENIZER_RE = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z][a-z]+(?=[A-Z])|['\w\-]+")


def tokenizer(iterator: Iterable[str]) -> Iterator[list[str]]:
  """Yields each document's words."""
  return (TOKENIZER_RE.findall(document) for document in iterator)


def _padded(values: Sequence[int], length: int, dtype: Any) -> np.ndarray:
  row = np.zeros(length, dtype)
  row[: len(values)] = values
  return row


class ByteProcessor:
  """Turns each document into its first `max_document_length` UTF-8 bytes, padded with 0."""

  def __init__(self, max_document_length: int) -> None:
    self.max_document_length = max_document_length

  def fit(self, x: Any) -> Self:
    return self

  def transform(self, x: Iterable[Any]) -> Iterator[np.ndarray]:
    length = self.max_document_length
    return (_padded(list(compat.as_bytes(document)[:length]), length, np.uint8) for document in x)

  fit_transform = transform

  def reverse(self, x: Iterable[np.ndarray]) -> Iterator[str]:
    return (bytes(list(row)).decode(errors="ignore").rstrip("\0") for row in x)


class VocabularyProcessor:
  """Turns each document into the ids of its first `max_document_length` words, padded with 0.

  Args:
    max_document_length: The length of each result.
    min_frequency: Words that occur no more often than this are unknown, with the id 0.
    vocabulary: A `CategoricalVocabulary` to start from.
    tokenizer_fn: Turns an iterable of documents into one of lists of words.
  """

  def __init__(
    self,
    max_document_length: int,
    min_frequency: int = 0,
    vocabulary: CategoricalVocabulary | None = None,
    tokenizer_fn: Any = None,
  ) -> None:
    self.max_document_length = max_document_length
    self.min_frequency = min_frequency
    self.vocabulary_ = vocabulary or CategoricalVocabulary()
    self._tokenizer = tokenizer_fn or tokenizer

  def fit(self, raw_documents: Iterable[Any], unused_y: Any = None) -> Self:
    """Learns the vocabulary, and freezes it."""
    for words in self._tokenizer(raw_documents):
      for word in words:
        self.vocabulary_.add(word)
    if self.min_frequency > 0:
      self.vocabulary_.trim(self.min_frequency)
    self.vocabulary_.freeze()
    return self

  def transform(self, raw_documents: Iterable[Any]) -> Iterator[np.ndarray]:
    length = self.max_document_length
    for words in self._tokenizer(raw_documents):
      ids = [self.vocabulary_.get(word) for _, word in zip(range(length), words)]
      yield _padded(ids, length, np.int64)

  def fit_transform(self, raw_documents: Any, unused_y: Any = None) -> Iterator[np.ndarray]:
    documents = list(raw_documents) if isinstance(raw_documents, Iterator) else raw_documents
    return self.fit(documents).transform(documents)

  def reverse(self, documents: Iterable[Iterable[int]]) -> Iterator[str]:
    """Yields each document's words, joined by spaces."""
    return (" ".join(map(self.vocabulary_.reverse, ids)) for ids in documents)

  def save(self, filename: Any) -> None:
    """Writes a pickle."""
    file_io.atomic_write_string_to_file(filename, pickle.dumps(self, protocol=3))

  @classmethod
  def restore(cls, filename: Any) -> Any:
    """Reads what `save` wrote. A pickle can run code, so the file must be trusted."""
    return pickle.loads(file_io.read_file_to_string(filename, binary_mode=True), encoding="utf-8")
