"""Turning text into ids."""

from tensorflow.contrib.learn.python.learn.preprocessing.categorical_vocabulary import (
  CategoricalVocabulary,
)
from tensorflow.contrib.learn.python.learn.preprocessing.text import (
  ByteProcessor,
  VocabularyProcessor,
  tokenizer,
)

__all__ = ["ByteProcessor", "CategoricalVocabulary", "VocabularyProcessor", "tokenizer"]
