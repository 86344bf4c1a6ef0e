"""The convolution layers of `tf.layers`. A kernel's initializer defaults to the scope's."""

from typing import Any

from tensorflow.python.keras.layers import convolutional
from tensorflow.python.keras.utils.generic_utils import arguments_of
from tensorflow.python.layers import base
from tensorflow.python.util.tf_export import tf_export


class _ConvArguments:
  def __init__(
    self,
    filters: Any,
    kernel_size: Any,
    strides: Any = 1,
    padding: Any = "valid",
    data_format: str = "channels_last",
    dilation_rate: Any = 1,
    activation: Any = None,
    use_bias: bool = True,
    kernel_initializer: Any = None,
    bias_initializer: Any = base.ZEROS,
    kernel_regularizer: Any = None,
    bias_regularizer: Any = None,
    activity_regularizer: Any = None,
    kernel_constraint: Any = None,
    bias_constraint: Any = None,
    trainable: bool = True,
    name: str | None = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(**arguments_of(locals()))


class _TransposeArguments:
  def __init__(
    self,
    filters: Any,
    kernel_size: Any,
    strides: Any = 1,
    padding: Any = "valid",
    data_format: str = "channels_last",
    activation: Any = None,
    use_bias: bool = True,
    kernel_initializer: Any = None,
    bias_initializer: Any = base.ZEROS,
    kernel_regularizer: Any = None,
    bias_regularizer: Any = None,
    activity_regularizer: Any = None,
    kernel_constraint: Any = None,
    bias_constraint: Any = None,
    trainable: bool = True,
    name: str | None = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(**arguments_of(locals()))


class _SeparableArguments:
  def __init__(
    self,
    filters: Any,
    kernel_size: Any,
    strides: Any = 1,
    padding: Any = "valid",
    data_format: str = "channels_last",
    dilation_rate: Any = 1,
    depth_multiplier: int = 1,
    activation: Any = None,
    use_bias: bool = True,
    depthwise_initializer: Any = None,
    pointwise_initializer: Any = None,
    bias_initializer: Any = base.ZEROS,
    depthwise_regularizer: Any = None,
    pointwise_regularizer: Any = None,
    bias_regularizer: Any = None,
    activity_regularizer: Any = None,
    depthwise_constraint: Any = None,
    pointwise_constraint: Any = None,
    bias_constraint: Any = None,
    trainable: bool = True,
    name: str | None = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(**arguments_of(locals()))


@tf_export("layers.Conv1D")
class Conv1D(_ConvArguments, convolutional.Conv1D, base.Layer):
  """Convolves sequences."""


@tf_export("layers.Conv2D")
class Conv2D(_ConvArguments, convolutional.Conv2D, base.Layer):
  """Convolves images."""


@tf_export("layers.Conv3D")
class Conv3D(_ConvArguments, convolutional.Conv3D, base.Layer):
  """Convolves volumes."""


@tf_export("layers.Conv2DTranspose")
class Conv2DTranspose(_TransposeArguments, convolutional.Conv2DTranspose, base.Layer):
  """The transpose of `Conv2D`, which enlarges images by `strides`."""


@tf_export("layers.Conv3DTranspose")
class Conv3DTranspose(_TransposeArguments, convolutional.Conv3DTranspose, base.Layer):
  """The transpose of `Conv3D`, which enlarges volumes by `strides`."""


@tf_export("layers.SeparableConv1D")
class SeparableConv1D(_SeparableArguments, convolutional.SeparableConv1D, base.Layer):
  """A depthwise and then a pointwise convolution of sequences."""


@tf_export("layers.SeparableConv2D")
class SeparableConv2D(_SeparableArguments, convolutional.SeparableConv2D, base.Layer):
  """A depthwise and then a pointwise convolution of images."""


conv1d = tf_export("layers.conv1d")(base.as_function(Conv1D, reuse=None))
conv2d = tf_export("layers.conv2d")(base.as_function(Conv2D, reuse=None))
conv3d = tf_export("layers.conv3d")(base.as_function(Conv3D, reuse=None))
conv2d_transpose = tf_export("layers.conv2d_transpose")(
  base.as_function(Conv2DTranspose, reuse=None)
)
conv3d_transpose = tf_export("layers.conv3d_transpose")(
  base.as_function(Conv3DTranspose, reuse=None)
)
separable_conv1d = tf_export("layers.separable_conv1d")(
  base.as_function(SeparableConv1D, reuse=None)
)
separable_conv2d = tf_export("layers.separable_conv2d")(
  base.as_function(SeparableConv2D, reuse=None)
)

Convolution1D, Convolution2D, Convolution3D = Conv1D, Conv2D, Conv3D
Convolution2DTranspose = Deconvolution2D = Deconv2D = Conv2DTranspose
Convolution3DTranspose = Deconvolution3D = Deconv3D = Conv3DTranspose
SeparableConvolution2D = SeparableConv2D
convolution1d, convolution2d, convolution3d = conv1d, conv2d, conv3d
convolution2d_transpose = deconvolution2d = deconv2d = conv2d_transpose
convolution3d_transpose = deconvolution3d = deconv3d = conv3d_transpose
separable_convolution2d = separable_conv2d
