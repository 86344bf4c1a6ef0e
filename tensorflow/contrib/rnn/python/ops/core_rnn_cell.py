"""Wrappers that project or embed, and the linear map that many cells are made of."""

import math
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import (
  array_ops,
  embedding_ops,
  init_ops,
  rnn_cell_base,
  rnn_cell_impl,
  variable_scope,
)
from tensorflow.python.ops.rnn_cell_wrappers import CellWrapper
from tensorflow.python.util import nest

RNNCell = rnn_cell_base.RNNCell


class _Linear:
  """Maps matrices like `args`, side by side, to `output_size` columns.

  It gets the variables "kernel" and "bias" in the current scope.
  """

  def __init__(
    self,
    args: Any,
    output_size: int,
    build_bias: bool,
    bias_initializer: Any = None,
    kernel_initializer: Any = None,
  ) -> None:
    parts = [] if args is None else nest.flatten(args)
    if not parts:
      raise ValueError("`args` must be specified")
    shapes = [part.shape for part in parts]
    if any(shape.rank != 2 for shape in shapes):
      raise ValueError(f"linear is expecting 2D arguments: {shapes}")
    shape, dtype = [sum(map(rnn_cell_base.input_depth, shapes)), output_size], parts[0].dtype
    self._weights = variable_scope.get_variable("kernel", shape, dtype, kernel_initializer)
    self._biases = None
    if build_bias:
      with variable_scope.variable_scope(variable_scope.get_variable_scope()) as scope:
        scope.set_partitioner(None)
        initializer = bias_initializer or init_ops.Zeros()
        self._biases = variable_scope.get_variable("bias", [output_size], dtype, initializer)

  def __call__(self, args: Any) -> Tensor:
    return rnn_cell_impl.affine(nest.flatten(args), self._weights, self._biases)


def _linear(
  args: Any,
  output_size: int,
  bias: bool,
  bias_initializer: Any = None,
  kernel_initializer: Any = None,
) -> Tensor:
  """Applies a new `_Linear` to `args`."""
  return _Linear(args, output_size, bias, bias_initializer, kernel_initializer)(args)


def _project(x: Tensor, width: int, activation: Any) -> Tensor:
  x = _linear(x, width, True)
  return activation(x) if activation else x


class OutputProjectionWrapper(CellWrapper):
  """Passes a cell's output through a dense layer."""

  def __init__(
    self, cell: Any, output_size: int, activation: Any = None, reuse: Any = None
  ) -> None:
    super().__init__(cell, _reuse=reuse)
    if output_size < 1:
      raise ValueError(f"Parameter output_size must be > 0: {output_size}.")
    self._output_size, self._activation = output_size, activation

  @property
  def output_size(self) -> Any:
    return self._output_size

  def call(self, inputs: Any, state: Any) -> tuple[Tensor, Any]:
    output, state = self.cell(inputs, state)
    return _project(output, self._output_size, self._activation), state


class InputProjectionWrapper(CellWrapper):
  """Passes a cell's inputs through a dense layer. The inputs' shape makes `input_size` needless."""

  def __init__(
    self,
    cell: Any,
    num_proj: int,
    activation: Any = None,
    input_size: Any = None,
    reuse: Any = None,
  ) -> None:
    super().__init__(cell, _reuse=reuse)
    self._num_proj, self._activation = num_proj, activation

  def call(self, inputs: Any, state: Any) -> tuple[Tensor, Any]:
    return self.cell(_project(inputs, self._num_proj, self._activation), state)


class EmbeddingWrapper(CellWrapper):
  """Feeds a cell the embeddings of ids. By default they start with a variance of 1."""

  def __init__(
    self,
    cell: Any,
    embedding_classes: int,
    embedding_size: int,
    initializer: Any = None,
    reuse: Any = None,
  ) -> None:
    super().__init__(cell, _reuse=reuse)
    if embedding_classes <= 0 or embedding_size <= 0:
      raise ValueError(
        f"Both embedding_classes and embedding_size must be > 0: {embedding_classes}, "
        f"{embedding_size}."
      )
    self._shape, self._initializer = (embedding_classes, embedding_size), initializer

  def call(self, inputs: Any, state: Any) -> tuple[Tensor, Any]:
    initializer = self._initializer or variable_scope.get_variable_scope().initializer
    initializer = initializer or init_ops.RandomUniform(-math.sqrt(3), math.sqrt(3))
    with ops.device("/cpu:0"):
      table = variable_scope.get_variable(
        "embedding", self._shape, nest.flatten(state)[0].dtype, initializer
      )
      embedded = embedding_ops.embedding_lookup(table, array_ops.reshape(inputs, [-1]))
    return self.cell(embedded, state)
