"""Rows for Fourier transforms. signal/signal_test.py checks the gradients, which are complex."""

import numpy as np

from tensorflow.python.framework import dtypes
from tensorflow.python.kernel_tests.op_case import COMPLEX_TYPES, Args, Bad, Empty, OpCase, Random


def _rows(suffix, count):
  axes = tuple(range(-count, 0))
  too_flat = Random([2] * (count - 1))

  def complex_row(op, transform):
    return OpCase(
      op + suffix,
      lambda x: transform(x.astype(complex), axes=axes) if x.size else x,
      [Args(Random([2, 3, 17, 8])), Args(Random([1, 1, 1])), Args(Empty(shape=[2, 3, 0]))],
      COMPLEX_TYPES,
      rejects=[Bad(Args(too_flat), ValueError, f"at least rank {count}")],
    )

  def real_row(op, transform, dtype):
    x = Random([2, 4, 5, 9])
    return OpCase(
      op + suffix,
      lambda x, lengths: transform(x.astype(np.result_type(x, float)), lengths, axes),
      [Args(x, lengths[-count:]) for lengths in ([4, 5, 9], [3, 2, 6], [1, 1, 1])],
      [dtype],
      rejects=[
        Bad(Args(too_flat, [2] * count), ValueError, f"at least rank {count}"),
        Bad(Args(x, [2] * 4), ValueError, "fft_length must have shape"),
        Bad(Args(x, [-1] * count), ValueError, "fft_length[0] = -1 is negative"),
        Bad(Args(x, [99] * count), ValueError, "must have length of at least"),
      ],
    )

  return [
    complex_row("FFT", np.fft.fftn),
    complex_row("IFFT", np.fft.ifftn),
    real_row("RFFT", np.fft.rfftn, dtypes.float32),
    real_row("IRFFT", np.fft.irfftn, dtypes.complex64),
  ]


CASES = [*_rows("", 1), *_rows("2D", 2), *_rows("3D", 3)]
