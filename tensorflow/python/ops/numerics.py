"""Finding where NaNs and infinities first appear."""

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.ops import control_flow_primitives, gen_array_ops
from tensorflow.python.util.deprecation import deprecated_argument_lookup
from tensorflow.python.util.tf_export import tf_export


@tf_export("debugging.assert_all_finite", "verify_tensor_all_finite")
def verify_tensor_all_finite(
  t: TensorLike = None,
  msg: str | None = None,
  name: str | None = None,
  x: TensorLike = None,
  message: str | None = None,
) -> Tensor:
  """Returns `x`, which fails with `message` if it holds a NaN or an infinity.

  `t` and `msg` are older spellings.
  """
  x = deprecated_argument_lookup("x", x, "t", t)
  text = deprecated_argument_lookup("message", message, "msg", msg)
  with ops.name_scope(name, "VerifyFinite", [x]):
    x = ops.convert_to_tensor(x, name="x")
    with ops.colocate_with(x):
      check = gen_array_ops.check_numerics(x, text or "")
    return control_flow_primitives.with_dependencies([check], x)


@tf_export("add_check_numerics_ops")
def add_check_numerics_ops() -> Operation:
  """Returns an operation that checks every floating-point tensor in the default graph.

  The checks run in the order in which the tensors were made, so a failure names the first culprit.
  """
  last: list[Tensor] = []
  for op in ops.get_default_graph().get_operations():
    for output in op.outputs:
      if not output.dtype.is_floating or output.dtype._is_ref_dtype:
        continue
      if op._control_flow_context is not None or op._construct is not None:
        raise ValueError(
          "`tf.add_check_numerics_ops()` is not compatible with control flow operations such as "
          f"`tf.cond()` or `tf.while_loop()`, and '{op.name}' is in one."
        )
      with ops.control_dependencies(last):
        last = [gen_array_ops.check_numerics(output, output.name)]
  return control_flow_primitives.group(last)
