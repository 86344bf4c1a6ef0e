"""Embeddings of sequences of symbols."""

from typing import Any

import tensorflow as tf
from tensorflow.contrib.framework.python.ops import variables
from tensorflow.contrib.layers.python.layers import embedding_ops, unweighted

__all__ = ["bow_encoder", "embed_sequence"]


def embed_sequence(
  ids: Any,
  vocab_size: int | None = None,
  embed_dim: int | None = None,
  unique: bool = False,
  initializer: Any = None,
  regularizer: Any = None,
  trainable: bool = True,
  scope: Any = None,
  reuse: Any = None,
) -> tf.Tensor:
  """Replaces each id by a row of the variable `embeddings`. With `reuse`, it needs no sizes."""
  if not (reuse or (vocab_size and embed_dim)):
    raise ValueError(
      "Must specify vocab size and embedding dimension when not reusing. "
      f"Got vocab_size={vocab_size} and embed_dim={embed_dim}"
    )
  with tf.variable_scope(scope, "EmbedSequence", [ids], reuse=reuse):
    shape = [vocab_size, embed_dim] if vocab_size and embed_dim else None
    table = variables.model_variable(
      "embeddings", shape, initializer=initializer, regularizer=regularizer, trainable=trainable
    )
    return (embedding_ops.embedding_lookup_unique if unique else tf.nn.embedding_lookup)(table, ids)


def bow_encoder(
  ids: Any,
  vocab_size: int,
  embed_dim: int,
  sparse_lookup: bool = True,
  initializer: Any = None,
  regularizer: Any = None,
  trainable: bool = True,
  scope: Any = None,
  reuse: Any = None,
) -> tf.Tensor:
  """Returns the mean embedding of each row of ids. With `sparse_lookup`, zeros are padding."""
  if not vocab_size or not embed_dim:
    raise ValueError("Must specify vocab size and embedding dimension")
  is_sparse = isinstance(ids, tf.SparseTensor)
  if is_sparse and not sparse_lookup:
    raise TypeError("ids are expected to be dense Tensor, unless sparse_lookup is set")
  with tf.variable_scope(scope, "bow_encoder", [ids], reuse=reuse):
    table = variables.model_variable(
      "embeddings",
      [vocab_size, embed_dim],
      initializer=initializer,
      regularizer=regularizer,
      trainable=trainable,
    )
    if not sparse_lookup:
      return tf.reduce_mean(tf.nn.embedding_lookup(table, ids), 1)
    sparse = ids if is_sparse else unweighted.dense_to_sparse(ids)
    return embedding_ops.safe_embedding_lookup_sparse([table], sparse, default_id=0)
