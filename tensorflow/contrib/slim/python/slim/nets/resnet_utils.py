"""What both versions of ResNet share."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import tensorflow as tf
from tensorflow.contrib import framework, layers
from tensorflow.contrib.slim.python.slim.nets import tables

# The number of units in each block, by the number of layers.
_UNITS = {50: (3, 4, 6, 3), 101: (3, 4, 23, 3), 152: (3, 8, 36, 3), 200: (3, 24, 36, 3)}


class Block(NamedTuple):
  """A row of units: `unit_fn` is called with each dictionary of `args`."""

  scope: str
  unit_fn: Callable[..., tf.Tensor]
  args: list[dict[str, Any]]


def subsample(inputs: tf.Tensor, factor: int, scope: Any = None) -> tf.Tensor:
  """Keeps every `factor`-th row and column."""
  return inputs if factor == 1 else layers.max_pool2d(inputs, 1, stride=factor, scope=scope)


def conv2d_same(
  inputs: tf.Tensor,
  num_outputs: int,
  kernel_size: int,
  stride: int,
  rate: int = 1,
  scope: Any = None,
) -> tf.Tensor:
  """Convolves as if with stride one and "SAME" padding, and then subsamples."""
  if stride != 1:
    reach = (kernel_size - 1) * rate
    margin = [reach // 2, reach - reach // 2]
    inputs = tf.pad(inputs, [[0, 0], margin, margin, [0, 0]])
  padding = "SAME" if stride == 1 else "VALID"
  return layers.conv2d(
    inputs, num_outputs, kernel_size, stride=stride, rate=rate, padding=padding, scope=scope
  )


@framework.add_arg_scope
def stack_blocks_dense(
  net: tf.Tensor,
  blocks: Sequence[Block],
  output_stride: Any = None,
  outputs_collections: Any = None,
) -> tf.Tensor:
  """Applies the blocks. Once their strides multiply to `output_stride`, units dilate instead."""
  total_stride = rate = 1
  for block in blocks:
    with tf.variable_scope(block.scope, "block", [net]) as scope:
      for number, unit in enumerate(block.args, 1):
        with tf.variable_scope(f"unit_{number}", values=[net]):
          if total_stride == output_stride:
            net = block.unit_fn(net, rate=rate, **unit | {"stride": 1})
            rate *= unit.get("stride", 1)
          else:
            net = block.unit_fn(net, rate=1, **unit)
            total_stride *= unit.get("stride", 1)
      net = layers.utils.collect_named_outputs(outputs_collections, scope.name, net)
  if output_stride not in (None, total_stride):
    raise ValueError(f"The target output_stride cannot be reached: the blocks have {total_stride}.")
  return net


def resnet_arg_scope(
  weight_decay: float = 0.0001,
  batch_norm_decay: float = 0.997,
  batch_norm_epsilon: float = 1e-5,
  batch_norm_scale: bool = True,
) -> Any:
  """Returns the defaults that the networks are trained with."""
  params = {
    "decay": batch_norm_decay,
    "epsilon": batch_norm_epsilon,
    "scale": batch_norm_scale,
    "updates_collections": tf.GraphKeys.UPDATE_OPS,
  }
  with framework.arg_scope(
    [layers.conv2d],
    weights_regularizer=layers.l2_regularizer(weight_decay),
    weights_initializer=layers.variance_scaling_initializer(),
    activation_fn=tf.nn.relu,
    normalizer_fn=layers.batch_norm,
    normalizer_params=params,
  ):
    with framework.arg_scope([layers.batch_norm], **params):
      with framework.arg_scope([layers.max_pool2d], padding="SAME") as scope:
        return scope


def bottleneck_block(
  scope: str, unit_fn: Any, base_depth: int, num_units: int, stride: int
) -> Block:
  """Returns a block whose last unit has the stride."""
  sizes = {"depth": base_depth * 4, "depth_bottleneck": base_depth}
  return Block(scope, unit_fn, [sizes | {"stride": s} for s in [1] * (num_units - 1) + [stride]])


def standard_network(
  version: str, size: int, network: Any, block: Any
) -> Callable[..., tables.Result]:
  """Returns the function that builds the published network of `size` layers."""
  name = f"resnet_{version}_{size}"

  def build(
    inputs: Any,
    num_classes: int | None = None,
    is_training: Any = True,
    global_pool: bool = True,
    output_stride: int | None = None,
    reuse: Any = None,
    scope: Any = name,
  ) -> tables.Result:
    blocks = [
      block(f"block{i + 1}", 64 << i, units, 1 if i == 3 else 2)
      for i, units in enumerate(_UNITS[size])
    ]
    return network(
      inputs, blocks, num_classes, is_training, global_pool, output_stride, True, reuse, scope
    )

  build.__name__ = build.__qualname__ = name
  build.__doc__ = f"Calls `resnet_{version}` with the blocks that make {size} layers."
  vars(build)["default_image_size"] = 224
  return build


def build_network(
  given: dict[str, Any], default_name: str, unit_fn: Any, preactivates: bool
) -> tables.Result:
  """Builds a network from the arguments of `resnet_v1` or `resnet_v2`."""
  net, output_stride = given["inputs"], given["output_stride"]
  linear = {"activation_fn": None, "normalizer_fn": None}
  mode = {} if given["is_training"] is None else {"is_training": given["is_training"]}
  with tf.variable_scope(given["scope"], default_name, [net], reuse=given["reuse"]) as scope:
    collection = f"{scope.original_name_scope}_end_points"
    with (
      framework.arg_scope(
        [layers.conv2d, unit_fn, stack_blocks_dense], outputs_collections=collection
      ),
      framework.arg_scope([layers.batch_norm], **mode),
    ):
      if given["include_root_block"]:
        if output_stride is not None:
          if output_stride % 4:
            raise ValueError(f"The output_stride needs to be a multiple of 4, not {output_stride}.")
          output_stride //= 4
        with framework.arg_scope([layers.conv2d], **linear if preactivates else {}):
          net = conv2d_same(net, 64, 7, stride=2, scope="conv1")
        net = layers.max_pool2d(net, 3, stride=2, scope="pool1")
      net = stack_blocks_dense(net, given["blocks"], output_stride)
      if preactivates:
        net = layers.batch_norm(net, activation_fn=tf.nn.relu, scope="postnorm")
      if given["global_pool"]:
        net = tf.reduce_mean(net, [1, 2], name="pool5", keepdims=True)
      if given["num_classes"] is None:
        return net, layers.utils.convert_collection_to_dict(collection)
      net = layers.conv2d(net, given["num_classes"], 1, scope="logits", **linear)
      end_points = layers.utils.convert_collection_to_dict(collection)
      end_points["predictions"] = layers.softmax(net, scope="predictions")
      return net, end_points
