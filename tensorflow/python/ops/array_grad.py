"""Gradients of the array ops that move whole axes. Those that index are in array_gather_grad."""

from typing import Any, NoReturn

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import IndexedSlices, Operation, Tensor
from tensorflow.python.ops import array_ops, gen_array_ops, gen_manip_ops, math_ops

ops.NotDifferentiable("BroadcastGradientArgs")
ops.NotDifferentiable("ConcatOffset")
ops.NotDifferentiable("Const")
ops.NotDifferentiable("InvertPermutation")
ops.NotDifferentiable("OneHot")
ops.NotDifferentiable("OnesLike")
ops.NotDifferentiable("Rank")
ops.NotDifferentiable("Shape")
ops.NotDifferentiable("ShapeN")
ops.NotDifferentiable("Size")
ops.NotDifferentiable("StopGradient")
ops.NotDifferentiable("ZerosLike")


def _only(op: Operation, grad: Any, position: int = 0) -> list[Any]:
  """The result for an op whose other inputs are sizes, axes and the like."""
  return [grad if i == position else None for i in range(len(op.inputs))]


@ops.RegisterGradient("EnsureShape")
@ops.RegisterGradient("Identity")
@ops.RegisterGradient("PlaceholderWithDefault")
@ops.RegisterGradient("RefIdentity")
@ops.RegisterGradient("Snapshot")
def _identity_grad(op: Operation, grad: Any) -> Any:
  return grad


@ops.RegisterGradient("IdentityN")
def _identity_n_grad(op: Operation, *grads: Any) -> Any:
  return grads


@ops.RegisterGradient("PreventGradient")
def _prevent_gradient_grad(op: Operation, grad: Any) -> NoReturn:
  raise LookupError(f"Gradient explicitly disabled. Reason: {op.get_attr('message').decode()}")


@ops.RegisterGradient("CheckNumerics")
def _check_numerics_grad(op: Operation, grad: Tensor) -> Tensor:
  message = op.get_attr("message").decode()
  return array_ops.check_numerics(
    grad, f"Not a number (NaN) or infinity (Inf) values detected in gradient. {message}"
  )


@ops.RegisterGradient("ExpandDims")
@ops.RegisterGradient("Reshape")
@ops.RegisterGradient("Squeeze")
def _reshape_grad(op: Operation, grad: Tensor) -> list[Any]:
  return _only(op, array_ops.reshape(grad, array_ops.shape(op.inputs[0])))


@ops.RegisterGradient("Fill")
def _fill_grad(op: Operation, grad: Tensor) -> list[Any]:
  return [None, math_ops.reduce_sum(grad)]


@ops.RegisterGradient("Pack")
def _pack_grad(op: Operation, grad: Tensor) -> list[Tensor]:
  return array_ops.unstack(grad, len(op.inputs), op.get_attr("axis"))


@ops.RegisterGradient("Unpack")
def _unpack_grad(op: Operation, *grads: Tensor) -> Tensor:
  return gen_array_ops.pack(grads, op.get_attr("axis"))


def _split_like(grad: Any, parts: list[Tensor], axis: Tensor) -> list[Any]:
  """Cuts the gradient of a concatenation. A sparse one stays sparse if the axis is known."""
  axis = math_ops.cast(axis, dtypes.int32)
  known_axis = tensor_util.constant_value(axis)
  index = axis if known_axis is None else int(known_axis)
  sizes: list[Any] = []
  for part in parts:
    is_static = known_axis is not None and part.shape.rank is not None
    size = part.shape.as_list()[int(known_axis)] if is_static else None
    sizes.append(array_ops.shape(part)[index] if size is None else size)
  rank = parts[0].shape.rank
  if not isinstance(grad, IndexedSlices) or known_axis is None or rank is None:
    return array_ops.split(grad, sizes, axis)

  shapes = [array_ops.shape(part) for part in parts]
  if known_axis % rank > 0:
    columns = array_ops.split(grad.values, sizes, axis)
    return [IndexedSlices(values, grad.indices, shape) for values, shape in zip(columns, shapes)]
  results, rows = [], grad.indices
  for size, shape in zip(sizes, shapes):
    size = math_ops.cast(size, rows.dtype)
    own = array_ops.squeeze(array_ops.where((rows >= 0) & (rows < size)), 1)
    values = array_ops.gather(grad.values, own)
    results.append(IndexedSlices(values, array_ops.gather(rows, own), shape))
    rows = rows - size
  return results


@ops.RegisterGradient("Concat")
def _concat_grad(op: Operation, grad: Any) -> list[Any]:
  axis, *parts = op.inputs
  return [None, *_split_like(grad, parts, axis)]


@ops.RegisterGradient("ConcatV2")
def _concat_v2_grad(op: Operation, grad: Any) -> list[Any]:
  *parts, axis = op.inputs
  return [*_split_like(grad, parts, axis), None]


@ops.RegisterGradient("Split")
def _split_grad(op: Operation, *grads: Tensor) -> list[Any]:
  return _only(op, array_ops.concat(grads, op.inputs[0]), position=1)


@ops.RegisterGradient("SplitV")
def _split_v_grad(op: Operation, *grads: Tensor) -> list[Any]:
  return _only(op, array_ops.concat(grads, op.inputs[2]))


@ops.RegisterGradient("Slice")
def _slice_grad(op: Operation, grad: Tensor) -> list[Any]:
  whole, before, _ = op.inputs
  whole_shape = array_ops.shape(whole, out_type=before.dtype)
  after = whole_shape - array_ops.shape(op.outputs[0], out_type=before.dtype) - before
  return _only(op, array_ops.pad(grad, array_ops.stack([before, after], 1)))


def _masks(op: Operation) -> dict[str, Any]:
  kinds = "begin", "end", "ellipsis", "new_axis", "shrink_axis"
  return {f"{kind}_mask": op.get_attr(f"{kind}_mask") for kind in kinds}


@ops.RegisterGradient("StridedSlice")
def _strided_slice_grad(op: Operation, grad: Tensor) -> list[Any]:
  whole, begin, end, strides = op.inputs
  shape = array_ops.shape(whole, out_type=begin.dtype)
  return _only(op, gen_array_ops.strided_slice_grad(shape, begin, end, strides, grad, **_masks(op)))


@ops.RegisterGradient("StridedSliceGrad")
def _strided_slice_grad_grad(op: Operation, grad: Tensor) -> list[Any]:
  _, begin, end, strides, _ = op.inputs
  return _only(op, gen_array_ops.strided_slice(grad, begin, end, strides, **_masks(op)), position=4)


@ops.RegisterGradient("Tile")
def _tile_grad(op: Operation, grad: Tensor) -> list[Any]:
  """Gives each axis's repeats an axis of their own, and sums over those."""
  x, multiples = op.inputs
  shape = array_ops.shape(x, out_type=multiples.dtype)
  repeats = array_ops.reshape(grad, array_ops.reshape(array_ops.stack([multiples, shape], 1), [-1]))
  return _only(op, math_ops.reduce_sum(repeats, math_ops.range(0, 2 * array_ops.rank(x), 2)))


@ops.RegisterGradient("BroadcastTo")
def _broadcast_to_grad(op: Operation, grad: Tensor) -> list[Any]:
  x, target = op.inputs
  shape = array_ops.shape(x, out_type=target.dtype)
  axes, _ = gen_array_ops.broadcast_gradient_args(shape, target)
  return _only(op, array_ops.reshape(math_ops.reduce_sum(grad, axes), shape))


@ops.RegisterGradient("ConjugateTranspose")
@ops.RegisterGradient("Transpose")
def _transpose_grad(op: Operation, grad: Tensor) -> list[Any]:
  perm = op.inputs[1]
  inverse = array_ops.invert_permutation(perm % array_ops.size(perm, out_type=perm.dtype))
  return _only(op, array_ops.transpose(grad, inverse, conjugate=op.type == "ConjugateTranspose"))


@ops.RegisterGradient("Reverse")
def _reverse_grad(op: Operation, grad: Tensor) -> list[Any]:
  return _only(op, gen_array_ops.reverse(grad, op.inputs[1]))


@ops.RegisterGradient("ReverseV2")
def _reverse_v2_grad(op: Operation, grad: Tensor) -> list[Any]:
  return _only(op, array_ops.reverse(grad, op.inputs[1]))


@ops.RegisterGradient("ReverseSequence")
def _reverse_sequence_grad(op: Operation, grad: Tensor) -> list[Any]:
  axes = op.get_attr("seq_dim"), op.get_attr("batch_dim")
  return _only(op, array_ops.reverse_sequence(grad, op.inputs[1], *axes))


@ops.RegisterGradient("Roll")
def _roll_grad(op: Operation, grad: Tensor) -> list[Any]:
  return _only(op, gen_manip_ops.roll(grad, -op.inputs[1], op.inputs[2]))


@ops.RegisterGradient("Pad")
@ops.RegisterGradient("PadV2")
def _pad_grad(op: Operation, grad: Tensor) -> list[Any]:
  x, paddings = op.inputs[0], op.inputs[1]
  shape = array_ops.shape(x, out_type=paddings.dtype)
  return _only(op, array_ops.slice(grad, paddings[:, 0], shape))


@ops.RegisterGradient("MirrorPad")
def _mirror_pad_grad(op: Operation, grad: Tensor) -> list[Any]:
  return _only(op, gen_array_ops.mirror_pad_grad(grad, op.inputs[1], op.get_attr("mode")))


@ops.RegisterGradient("MirrorPadGrad")
def _mirror_pad_grad_grad(op: Operation, grad: Tensor) -> list[Any]:
  return _only(op, gen_array_ops.mirror_pad(grad, op.inputs[1], op.get_attr("mode")))


@ops.RegisterGradient("Diag")
def _diag_grad(op: Operation, grad: Tensor) -> Tensor:
  return array_ops.diag_part(grad)


@ops.RegisterGradient("DiagPart")
def _diag_part_grad(op: Operation, grad: Tensor) -> Tensor:
  return array_ops.diag(grad)


@ops.RegisterGradient("MatrixDiag")
def _matrix_diag_grad(op: Operation, grad: Tensor) -> Tensor:
  return array_ops.matrix_diag_part(grad)


@ops.RegisterGradient("MatrixDiagPart")
def _matrix_diag_part_grad(op: Operation, grad: Tensor) -> Tensor:
  return array_ops.matrix_set_diag(array_ops.zeros_like(op.inputs[0]), grad)


@ops.RegisterGradient("MatrixSetDiag")
def _matrix_set_diag_grad(op: Operation, grad: Tensor) -> list[Tensor]:
  diagonal = array_ops.matrix_diag_part(grad)
  return [array_ops.matrix_set_diag(grad, array_ops.zeros_like(diagonal)), diagonal]


@ops.RegisterGradient("MatrixBandPart")
def _matrix_band_part_grad(op: Operation, grad: Tensor) -> list[Any]:
  return _only(op, array_ops.matrix_band_part(grad, op.inputs[1], op.inputs[2]))


@ops.RegisterGradient("SpaceToBatchND")
def _space_to_batch_nd_grad(op: Operation, grad: Tensor) -> list[Any]:
  return _only(op, array_ops.batch_to_space_nd(grad, op.inputs[1], op.inputs[2]))


@ops.RegisterGradient("BatchToSpaceND")
def _batch_to_space_nd_grad(op: Operation, grad: Tensor) -> list[Any]:
  return _only(op, array_ops.space_to_batch_nd(grad, op.inputs[1], op.inputs[2]))


@ops.RegisterGradient("SpaceToBatch")
def _space_to_batch_grad(op: Operation, grad: Tensor) -> list[Any]:
  return _only(op, array_ops.batch_to_space(grad, op.inputs[1], op.get_attr("block_size")))


@ops.RegisterGradient("BatchToSpace")
def _batch_to_space_grad(op: Operation, grad: Tensor) -> list[Any]:
  return _only(op, array_ops.space_to_batch(grad, op.inputs[1], op.get_attr("block_size")))


@ops.RegisterGradient("SpaceToDepth")
def _space_to_depth_grad(op: Operation, grad: Tensor) -> Tensor:
  return gen_array_ops.depth_to_space(grad, op.get_attr("block_size"), op.get_attr("data_format"))


@ops.RegisterGradient("DepthToSpace")
def _depth_to_space_grad(op: Operation, grad: Tensor) -> Tensor:
  return gen_array_ops.space_to_depth(grad, op.get_attr("block_size"), op.get_attr("data_format"))
