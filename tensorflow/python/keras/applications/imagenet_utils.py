"""Preparing pixels for a network, and naming its predictions."""

import json
import pathlib
from typing import Any

import numpy as np

from tensorflow.python.keras import backend
from tensorflow.python.keras.utils import conv_utils, file_cache

# By mode, what is taken from each channel, and what it is then divided by.
_SCALES = {
  "caffe": ([103.939, 116.779, 123.68], [1, 1, 1]),
  "tf": (127.5, 127.5),
  "torch": ([123.675, 116.28, 103.53], [58.395, 57.12, 57.375]),
}
_CLASSES = "https://storage.googleapis.com/download.tensorflow.org/data/imagenet_class_index.json"


def preprocess_input(x: Any, data_format: str | None = None, mode: str = "caffe") -> Any:
  """Returns RGB images in [0, 255], an array or a tensor, as a network expects them.

  "caffe" gives BGR less ImageNet's mean, "torch" also divides by its deviation but stays RGB, and
  "tf" scales to [-1, 1].
  """
  if mode not in _SCALES:
    raise ValueError(f"mode must be one of {list(_SCALES)}, not {mode!r}")
  if isinstance(x, np.ndarray):
    x = x if x.dtype.kind == "f" else x.astype(backend.floatx())
    dtype = x.dtype
  else:
    x = x if x.dtype.is_floating else backend.cast(x, backend.floatx())
    dtype = x.dtype.as_numpy_dtype
  is_first = conv_utils.normalize_data_format(data_format) == "channels_first"
  if mode == "caffe":
    x = x[..., ::-1, :, :] if is_first else x[..., ::-1]
  mean, scale = (np.array(v, dtype).reshape([-1, 1, 1] if is_first else -1) for v in _SCALES[mode])
  return (x - mean) / scale


def preprocess_to_unit(x: Any, data_format: str | None = None) -> Any:
  """Returns images in [0, 255] scaled to [-1, 1]."""
  return preprocess_input(x, data_format, "tf")


def decode_predictions(preds: np.ndarray, top: int = 5) -> list[list[tuple[str, str, Any]]]:
  """Returns, for each row of 1000 scores, its best classes as (WordNet id, name, score)."""
  if preds.shape[1:] != (1000,):
    raise ValueError(f"decode_predictions expects the shape (samples, 1000), not {preds.shape}")
  path = file_cache.get_file(
    "imagenet_class_index.json",
    _CLASSES,
    file_hash="c2c37ea517e94d9795004a39431a14cb",
    cache_subdir="models",
  )
  names = json.loads(pathlib.Path(path).read_bytes())
  return [[(*names[str(i)], row[i]) for i in np.argsort(-row)[:top]] for row in preds]
