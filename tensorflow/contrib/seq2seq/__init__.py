"""Decoders, attention and beam search."""
# ruff: noqa: F401

from tensorflow.contrib.seq2seq.python.ops.attention_wrapper import (
  AttentionMechanism,
  AttentionWrapper,
  AttentionWrapperState,
  BahdanauAttention,
  BahdanauMonotonicAttention,
  LuongAttention,
  LuongMonotonicAttention,
  hardmax,
  monotonic_attention,
  safe_cumprod,
)
from tensorflow.contrib.seq2seq.python.ops.basic_decoder import BasicDecoder, BasicDecoderOutput
from tensorflow.contrib.seq2seq.python.ops.beam_search_decoder import (
  BeamSearchDecoder,
  BeamSearchDecoderOutput,
  BeamSearchDecoderState,
  FinalBeamSearchDecoderOutput,
  tile_batch,
)
from tensorflow.contrib.seq2seq.python.ops.beam_search_ops import gather_tree
from tensorflow.contrib.seq2seq.python.ops.decoder import Decoder, dynamic_decode
from tensorflow.contrib.seq2seq.python.ops.helper import (
  CustomHelper,
  GreedyEmbeddingHelper,
  Helper,
  InferenceHelper,
  SampleEmbeddingHelper,
  ScheduledEmbeddingTrainingHelper,
  ScheduledOutputTrainingHelper,
  TrainingHelper,
)
from tensorflow.contrib.seq2seq.python.ops.loss import sequence_loss
