"""The fused recurrent ops that stored graphs carry, in terms of ordinary ones.

Each function takes an op's inputs and attributes, and returns its outputs. An LSTM's kernel holds
the input gate `i`, the candidate `ci`, the forget gate `f` and the output gate `o`, in that order;
`cs` is its memory and `co` is tanh of that.
"""

from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.framework import dtypes
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import array_ops, clip_ops, control_flow_ops, math_ops, tensor_array_ops

Tensors = Sequence[Tensor]


def _back(grad: Tensor, kernel: Tensor) -> Tensor:
  return math_ops.matmul(grad, kernel, transpose_b=True)


def _halves(joined: Tensor, x: Tensor) -> tuple[Tensor, Tensor]:
  """Undoes the concatenation of `x` with a state."""
  depth = array_ops.shape(x)[-1]
  return joined[:, :depth], joined[:, depth:]


def lstm_cell(
  inputs: Tensors, forget_bias: float = 1.0, cell_clip: float = 3.0, use_peephole: bool = False
) -> list[Tensor]:
  x, cs_prev, h_prev, w, wci, wcf, wco, b = inputs
  i, ci, f, o = array_ops.split(math_ops.matmul(array_ops.concat([x, h_prev], 1), w) + b, 4, 1)
  if use_peephole:
    i, f = i + cs_prev * wci, f + cs_prev * wcf
  i, ci, f = math_ops.sigmoid(i), math_ops.tanh(ci), math_ops.sigmoid(f + forget_bias)
  cs = ci * i + cs_prev * f
  if cell_clip > 0:
    cs = clip_ops.clip_by_value(cs, -cell_clip, cell_clip)
  o, co = math_ops.sigmoid(o + cs * wco if use_peephole else o), math_ops.tanh(cs)
  return [i, cs, f, o, ci, co, co * o]


def lstm_cell_grad(inputs: Tensors, use_peephole: bool) -> list[Tensor]:
  """Like the op that it stands for, this takes no account of `cell_clip`."""
  _, cs_prev, _, _, wci, wcf, wco, _, i, cs, f, o, ci, co, cs_grad, h_grad = inputs
  do = o * (1 - o) * h_grad * co
  dcs = (1 - co * co) * h_grad * o + cs_grad
  if use_peephole:
    dcs += do * wco
  di, dci, df = i * (1 - i) * dcs * ci, (1 - ci * ci) * dcs * i, f * (1 - f) * dcs * cs_prev
  gates = array_ops.concat([di, dci, df, do], 1)
  if not use_peephole:
    return [dcs * f, gates, *map(array_ops.zeros_like, (wci, wcf, wco))]
  peepholes = [math_ops.reduce_sum(d, 0) for d in (di * cs_prev, df * cs_prev, do * cs)]
  return [dcs * f + di * wci + df * wcf, gates, *peepholes]


def _scan(
  step: Callable[[Tensor, Tensors], tuple[Tensors, Tensors]],
  length: Tensor,
  state: Tensors,
  like: Tensors,
  backwards: bool = False,
) -> tuple[Tensors, list[Tensor]]:
  """Calls `step(time, state)`, which returns the next state and some results, `length` times.

  Returns the last state, and each result's steps in the shape of its model in `like`: past
  `length`, they are zeros.
  """
  length = math_ops.cast(length, dtypes.int32)
  count = array_ops.shape(like[0])[0]

  def body(n: Tensor, state: Tensors, arrays: list[Any]) -> Any:
    time = length - 1 - n if backwards else n
    state, results = step(time, state)
    return n + 1, list(state), [array.write(time, x) for array, x in zip(arrays, results)]

  def pad(n: Tensor, arrays: list[Any]) -> Any:
    return n + 1, [array.write(n, zero) for array, zero in zip(arrays, zeros)]

  zeros = [array_ops.zeros(array_ops.shape(x)[1:], x.dtype) for x in like]
  arrays = [tensor_array_ops.TensorArray(x.dtype, count) for x in like]
  _, state, arrays = control_flow_ops.while_loop(
    lambda n, *_: n < length, body, [0, list(state), arrays]
  )
  _, arrays = control_flow_ops.while_loop(lambda n, _: n < count, pad, [length, arrays])
  return state, [array.stack() for array in arrays]


def block_lstm(inputs: Tensors, **options: Any) -> list[Tensor]:
  length, x, cs_prev, h_prev, *weights = inputs

  def step(time: Tensor, state: Tensors) -> tuple[Tensors, Tensors]:
    results = lstm_cell([array_ops.gather(x, time), *state, *weights], **options)
    return (results[1], results[6]), results

  shape = array_ops.concat([array_ops.shape(x)[:1], array_ops.shape(cs_prev)], 0)
  _, outputs = _scan(step, length, [cs_prev, h_prev], [array_ops.zeros(shape, x.dtype)] * 7)
  return [array_ops.reshape(output, shape) for output in outputs]


def block_lstm_grad(inputs: Tensors, use_peephole: bool) -> list[Tensor]:
  length, x, cs_first, h_first, w, wci, wcf, wco, b, i, cs, f, o, ci, co, h, *grads = inputs
  cs_prevs = array_ops.concat([cs_first[None], cs], 0)
  h_prevs = array_ops.concat([h_first[None], h], 0)

  def step(time: Tensor, state: Tensors) -> tuple[Tensors, Tensors]:
    x_now, cs_prev, h_prev, *forward, cs_grad, h_grad = (
      array_ops.gather(steps, time) for steps in (x, cs_prevs, h_prevs, i, cs, f, o, ci, co, *grads)
    )
    cell = x_now, cs_prev, h_prev, w, wci, wcf, wco, b, *forward
    dcs, gates, *peepholes = lstm_cell_grad(
      [*cell, cs_grad + state[0], h_grad + state[1]], use_peephole
    )
    dx, dh = _halves(_back(gates, w), x_now)
    dw = math_ops.matmul(array_ops.concat([x_now, h_prev], 1), gates, transpose_a=True)
    more = dw, *peepholes, math_ops.reduce_sum(gates, 0)
    return [dcs, dh, *map(math_ops.add, state[2:], more)], [dx]

  zeros = list(map(array_ops.zeros_like, (cs_first, h_first, w, wci, wcf, wco, b)))
  totals, (dx,) = _scan(step, length, zeros, [x], backwards=True)
  return [dx, *totals]


def gru_cell(inputs: Tensors) -> list[Tensor]:
  """Returns the reset gate, the update gate, the candidate and the new state."""
  x, h_prev, w_ru, w_c, b_ru, b_c = inputs
  gates = math_ops.sigmoid(math_ops.matmul(array_ops.concat([x, h_prev], 1), w_ru) + b_ru)
  r, u = array_ops.split(gates, 2, 1)
  c = math_ops.tanh(math_ops.matmul(array_ops.concat([x, h_prev * r], 1), w_c) + b_c)
  return [r, u, c, u * (h_prev - c) + c]


def gru_cell_grad(inputs: Tensors) -> list[Tensor]:
  x, h_prev, w_ru, w_c, _, _, r, u, c, dh = inputs
  dc = dh * (1 - u) * (1 - c * c)
  dx_of_c, dh_reset = _halves(_back(dc, w_c), x)
  gates = array_ops.concat([dh_reset * h_prev * r * (1 - r), dh * (h_prev - c) * u * (1 - u)], 1)
  dx_of_gates, dh_of_gates = _halves(_back(gates, w_ru), x)
  return [dx_of_c + dx_of_gates, dh_of_gates + dh_reset * r + dh * u, dc, gates]
