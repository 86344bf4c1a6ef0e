import pickle

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.core.framework import types_pb2


def test_every_datatype_round_trips():
  for number in set(types_pb2.DataType.values()) - {types_pb2.DT_INVALID}:
    dtype = tf.as_dtype(number)
    assert tf.as_dtype(dtype.name) is dtype is pickle.loads(pickle.dumps(dtype))
    assert dtype._is_ref_dtype == types_pb2.DataType.Name(number).endswith("_REF")
    if dtype.is_numpy_compatible:
      assert tf.as_dtype(dtype.as_numpy_dtype) is dtype.base_dtype


def test_other_spellings():
  assert tf.as_dtype(float) is tf.float32
  assert tf.float64 == "double"
  assert tf.string == np.dtype("U3")
  assert tf.int32 == np.dtype(">i4")
  assert tf.float32 not in (None, "nonsense", tf.float32._as_ref)
  with pytest.raises(TypeError, match="Cannot convert value 'nonsense'"):
    tf.as_dtype("nonsense")


def test_a_reference_stands_for_its_base_type_only():
  assert tf.int32.is_compatible_with("int32_ref")
  assert not tf.int32._as_ref.is_compatible_with(tf.int32)


def test_properties():
  assert (tf.int8.min, tf.uint8.max, tf.float16.max) == (-128, 255, 65504)
  assert (tf.complex64.real_dtype, tf.complex64.size) == (tf.float32, 8)
  assert (repr(tf.half), str(tf.half)) == ("tf.float16", "<dtype: 'float16'>")
  assert tf.bfloat16.is_floating and not tf.qint8.is_integer
  with pytest.raises(TypeError, match="maximum value"):
    _ = tf.string.max
