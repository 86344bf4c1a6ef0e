"""Convolutions and poolings in NumPy, a tap at a time."""

import numpy as np


class Taps:
  """The input positions that a sliding window reads, with channels last."""

  def __init__(
    self, shape, sizes, strides, padding, data_format="N", dilations=None, explicit_paddings=()
  ):
    self._channels_first = data_format.startswith("NC")
    spatial = range(2, len(shape)) if self._channels_first else range(1, len(shape) - 1)
    self.shape = self.inward(np.empty(shape)).shape
    self.sizes = [sizes[axis] for axis in spatial] if len(sizes) == len(shape) else list(sizes)
    self._axes, self._pads, self.output_sizes = [], [], []
    for axis, size in zip(spatial, self.sizes):
      n, stride, dilation = shape[axis], strides[axis], dilations[axis] if dilations else 1
      reach = (size - 1) * dilation + 1
      total = max((-(-n // stride) - 1) * stride + reach - n, 0) if padding == "SAME" else 0
      pads = explicit_paddings[2 * axis : 2 * axis + 2] or (total // 2, total - total // 2)
      self._pads.append(pads)
      self._axes.append((stride, dilation))
      self.output_sizes.append((n + sum(pads) - reach) // stride + 1)

  def inward(self, x):
    return np.moveaxis(x, 1, -1) if self._channels_first else x

  def outward(self, x):
    return np.moveaxis(x, -1, 1) if self._channels_first else x

  def _views(self, padded):
    for tap in np.ndindex(*self.sizes):
      axes = zip(tap, self._axes, self.output_sizes)
      yield padded[(slice(None), *(slice(k * d, k * d + n * s, s) for k, (s, d), n in axes))]

  def _pad(self, x, fill):
    return np.pad(x.astype(float), [(0, 0), *self._pads, (0, 0)], constant_values=fill)

  def gather(self, x, fill=0):
    """Returns what each tap reads: `[tap, batch, output position..., channel]`."""
    return np.stack(list(self._views(self._pad(self.inward(x), fill))))

  def scatter(self, parts):
    """The transpose of `gather`."""
    padded = self._pad(np.zeros(self.shape), 0)
    for view, part in zip(self._views(padded), parts):
      view += part
    inner = [slice(before, before + n) for (before, _), n in zip(self._pads, self.shape[1:])]
    return self.outward(padded[(slice(None), *inner)])


def _group_mask(filter_shape, channels, depthwise):
  """Which input channels feed which output channels: `[channels, out_channels]`."""
  groups = channels if depthwise else channels // filter_shape[-2]
  outputs = filter_shape[-1] * (channels if depthwise else 1)
  return np.kron(np.eye(groups), np.ones([channels // groups, outputs // groups]))


def _dense_filter(filters, channels, depthwise):
  """Returns `[tap, channels, out_channels]`, with zeros between groups."""
  mask = _group_mask(filters.shape, channels, depthwise)
  compact = filters.reshape(-1, 1 if depthwise else filters.shape[-2], mask.shape[1])
  return np.tile(compact, [1, channels // compact.shape[1], 1]) * mask


def convolve(x, filters, depthwise=False, **attrs):
  taps = Taps(x.shape, filters.shape[:-2], **attrs)
  dense = _dense_filter(filters, taps.shape[-1], depthwise)
  return taps.outward(np.tensordot(taps.gather(x), dense, [[0, -1], [0, 1]]))


def backprop_input(shape, filters, grad, depthwise=False, **attrs):
  taps = Taps(shape, filters.shape[:-2], **attrs)
  dense = _dense_filter(filters, taps.shape[-1], depthwise)
  return taps.scatter([taps.inward(grad) @ matrix.T for matrix in dense])


def backprop_filter(x, shape, grad, depthwise=False, **attrs):
  taps = Taps(x.shape, shape[:-2], **attrs)
  axes = range(x.ndim - 1)
  dense = np.tensordot(taps.gather(x), taps.inward(grad), [[a + 1 for a in axes], axes])
  dense *= _group_mask(shape, taps.shape[-1], depthwise)
  compact = dense.reshape(len(dense), -1, 1 if depthwise else shape[-2], dense.shape[-1])
  return compact.sum(1).reshape(shape)


def avg_pool(x, ksize, **attrs):
  taps = Taps(x.shape, ksize, **attrs)
  return taps.outward(taps.gather(x).sum(0) / taps.gather(np.ones(x.shape)).sum(0))


def avg_pool_grad(shape, grad, ksize, **attrs):
  taps = Taps(shape, ksize, **attrs)
  counted = taps.gather(np.ones(shape))
  return taps.scatter(counted * taps.inward(grad) / counted.sum(0))


def _winners(x, ksize, **attrs):
  """Returns the taps, and a mask of the first that is largest in each window."""
  taps = Taps(x.shape, ksize, **attrs)
  read = taps.gather(x, -np.inf)
  return taps, np.equal.outer(np.arange(len(read)), read.argmax(0))


def max_pool_grad(x, _, grad, **attrs):
  taps, winners = _winners(x, **attrs)
  return taps.scatter(winners * taps.inward(grad))


def max_pool_grad_grad(x, _, grad, **attrs):
  taps, winners = _winners(x, **attrs)
  return taps.outward((winners * taps.gather(grad)).sum(0))


def max_pool(x, **attrs):
  return max_pool_grad_grad(x, None, x, **attrs)


def max_pool_with_argmax(x, include_batch_in_index=False, Targmax=None, **attrs):
  places = np.arange(x.size).reshape(x.shape)
  places = places if include_batch_in_index else np.broadcast_to(places[:1], x.shape)
  return max_pool(x, **attrs), max_pool_grad_grad(x, None, places, **attrs)
