"""More optimizers."""
# ruff: noqa: F401

from tensorflow.contrib.opt.python.training.adam_variants import (
  AdaMaxOptimizer,
  LazyAdamOptimizer,
  NadamOptimizer,
)
from tensorflow.contrib.opt.python.training.external_optimizer import (
  ExternalOptimizerInterface,
  ScipyOptimizerInterface,
)
from tensorflow.contrib.opt.python.training.moving_average_optimizer import MovingAverageOptimizer
from tensorflow.contrib.opt.python.training.sign_optimizers import (
  AddSignOptimizer,
  PowerSignOptimizer,
)
from tensorflow.contrib.opt.python.training.weight_decay_optimizers import (
  AdamWOptimizer,
  DecoupledWeightDecayExtension,
  MomentumWOptimizer,
  extend_with_decoupled_weight_decay,
)
