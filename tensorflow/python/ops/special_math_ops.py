"""Einstein summation, and special functions that are composed of others."""

import re
from typing import Any, NamedTuple

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import gen_array_ops, math_axes, math_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("math.lbeta", "lbeta")
def lbeta(x: TensorLike, name: str | None = None) -> Tensor:
  """Returns the logarithm of the multivariate beta function of the last axis."""
  with ops.name_scope(name, "lbeta", [x]):
    x = ops.convert_to_tensor(x, name="x")
    return math_ops.reduce_sum(math_ops.lgamma(x), -1) - math_ops.lgamma(math_ops.reduce_sum(x, -1))


@tf_export("math.bessel_i0")
def bessel_i0(x: TensorLike, name: str | None = None) -> Tensor:
  """Returns the modified Bessel function of order 0."""
  with ops.name_scope(name, "bessel_i0", [x]):
    return math_ops.exp(math_ops.abs(x)) * math_ops.bessel_i0e(x)


@tf_export("math.bessel_i1")
def bessel_i1(x: TensorLike, name: str | None = None) -> Tensor:
  """Returns the modified Bessel function of order 1."""
  with ops.name_scope(name, "bessel_i1", [x]):
    return math_ops.exp(math_ops.abs(x)) * math_ops.bessel_i1e(x)


class _Term(NamedTuple):
  """A tensor with a label for each axis."""

  tensor: Tensor
  labels: str

  def ordered(self, labels: str) -> Tensor:
    return math_axes.transposed(self.tensor, [self.labels.index(label) for label in labels])

  def simplified(self, needed: str) -> "_Term":
    """Takes diagonals where a label repeats, and sums over the labels that are not `needed`."""
    tensor, labels = self
    while repeated := next((label for label in labels if labels.count(label) > 1), None):
      pair = [labels.index(repeated), labels.rindex(repeated)]
      others = [axis for axis in range(len(labels)) if axis not in pair]
      tensor = gen_array_ops.matrix_diag_part(math_axes.transposed(tensor, others + pair))
      labels = "".join(labels[axis] for axis in others) + repeated
    if summed := [axis for axis, label in enumerate(labels) if label not in needed]:
      tensor = math_ops.reduce_sum(tensor, summed)
    return _Term(tensor, "".join(label for label in labels if label in needed))

  def as_matrices(self, batch: str, rows: str, columns: str) -> tuple[Tensor, bool, dict[str, Any]]:
    """Returns a batch of matrices, whether they have yet to be transposed, and the axes' sizes."""
    sizes = dict(zip(self.labels, math_axes.sizes(self.tensor)))
    flip = self.labels == batch + columns + rows != batch + rows + columns
    groups = [*batch, *((columns, rows) if flip else (rows, columns))]
    tensor = self.ordered("".join(groups))
    if any(len(group) != 1 for group in groups):
      shape = [math_axes.product([sizes[label] for label in group]) for group in groups]
      tensor = math_axes.reshaped(tensor, shape)
    return tensor, flip, sizes


def _contract(a: _Term, b: _Term, needed: str) -> _Term:
  """Multiplies two terms, summing over the labels that are not `needed` afterwards."""
  a, b = a.simplified(b.labels + needed), b.simplified(a.labels + needed)
  batch = "".join(label for label in a.labels if label in b.labels and label in needed)
  inner = "".join(label for label in a.labels if label in b.labels and label not in needed)
  rows = "".join(label for label in a.labels if label not in b.labels)
  columns = "".join(label for label in b.labels if label not in a.labels)
  left, flip_left, a_sizes = a.as_matrices(batch, rows, inner)
  right, flip_right, b_sizes = b.as_matrices(batch, inner, columns)
  if inner and (rows or columns):
    product = math_ops.matmul(left, right, flip_left, flip_right)
  else:  # A batch of outer or inner products, whose tiny matrices would be slow to multiply.
    product = (
      math_ops.reduce_sum(left * _swapped(right), -1, keepdims=True) if inner else left * right
    )
  shape = math_axes.sizes(product)[: len(batch)]
  shape += [a_sizes[label] for label in rows] + [b_sizes[label] for label in columns]
  return _Term(math_axes.reshaped(product, shape), batch + rows + columns)


def _swapped(columns: Tensor) -> Tensor:
  """Turns a batch of columns into a batch of rows."""
  return gen_array_ops.expand_dims(gen_array_ops.squeeze(columns, [-1]), -2)


def _parse(equation: str, tensors: list[Tensor]) -> tuple[list[_Term], str]:
  """Returns the terms and the result's labels. Axes under an ellipsis get labels of their own."""
  side = r"[a-zA-Z]*(?:\.\.\.)?[a-zA-Z]*"
  match = re.fullmatch(rf"({side}(?:,{side})*)(?:->({side}))?", equation.replace(" ", ""))
  if match is None:
    raise ValueError(f"Indices have incorrect format: {equation}")
  subscripts = match[1].split(",")
  if len(subscripts) != len(tensors):
    raise ValueError(f'Got {len(tensors)} arguments for equation "{equation}"')
  terms, unnamed = [], ""
  for tensor, labels in zip(tensors, subscripts):
    if "..." in labels:
      if tensor.shape.rank is None:
        raise ValueError(f"An ellipsis needs a tensor of known rank, unlike {tensor.name}")
      count = tensor.shape.rank - len(labels) + 3
      hidden = "".join(chr(0x100 + back) for back in reversed(range(count)))
      labels, unnamed = labels.replace("...", hidden), max(unnamed, hidden, key=len)
    if tensor.shape.rank is None:
      tensor = gen_array_ops.identity(tensor)
      tensor.set_shape([None] * len(labels))
    if tensor.shape.rank != len(labels):
      raise ValueError(f'The shape {tensor.shape} does not fit its subscripts in "{equation}"')
    terms.append(_Term(tensor, labels))
  if match[2] is None:
    return terms, unnamed + "".join(
      sorted(label for label in match[1] if label.isalpha() and match[1].count(label) == 1)
    )
  named = match[2].replace("...", "")
  if len(set(named)) != len(named) or not set(named) <= set(match[1]):
    raise ValueError(f'The output of "{equation}" has an unknown or repeated subscript')
  return terms, match[2].replace("...", unnamed)


@tf_export("linalg.einsum", "einsum")
def einsum(equation: str, *inputs: TensorLike, name: str | None = None) -> Tensor:
  """Sums products of elements, in NumPy's notation. Operands are combined from left to right.

  >>> tf.einsum("ij,j->i", [[1, 2], [3, 4]], [1, 10]).eval()
  array([21, 43], dtype=int32)
  """
  with ops.name_scope(name, "einsum", inputs):
    terms, output = _parse(equation, [ops.convert_to_tensor(value) for value in inputs])
    result = terms[0]
    for index in range(1, len(terms)):
      later = "".join(term.labels for term in terms[index + 1 :])
      result = _contract(result, terms[index], later + output)
    return result.simplified(output).ordered(output)
