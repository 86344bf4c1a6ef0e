"""Hyperparameters, training and evaluation loops, bucketing, and placement on parameter servers."""
# ruff: noqa: F401

from tensorflow.contrib.training.python.training.bucket_ops import bucket, bucket_by_sequence_length
from tensorflow.contrib.training.python.training.device_setter import (
  GreedyLoadBalancingStrategy,
  RandomStrategy,
  byte_size_load_fn,
)
from tensorflow.contrib.training.python.training.evaluation import (
  StopAfterNEvalsHook,
  SummaryAtEndHook,
  checkpoints_iterator,
  evaluate_once,
  evaluate_repeatedly,
  get_or_create_eval_step,
  wait_for_new_checkpoint,
)
from tensorflow.contrib.training.python.training.hparam import HParams, parse_values
from tensorflow.contrib.training.python.training.training import (
  add_gradients_summaries,
  clip_gradient_norms,
  clip_gradient_norms_fn,
  create_train_op,
  multiply_gradients,
  train,
)
