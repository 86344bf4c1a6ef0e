"""Reads the inputs of `saved_model_cli run` from its flags."""

import ast
import io
import pickle
import re
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from tensorflow.core.example import example_pb2
from tensorflow.python.lib.io import file_io
from tensorflow.python.platform import tf_logging as logging
from tensorflow.python.util import compat


def _assignments(text: str, form: str) -> Iterator[tuple[str, str]]:
  """Splits "a=1;b=2". A semicolon in quotes is part of a value."""
  for item in re.findall(r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^;])+""", text):
    key, equals, value = item.partition("=")
    if item.strip() and not (equals and key.strip() and value.strip()):
      raise RuntimeError(f'The input "{item}" format is incorrect. Please follow "{form}"')
    if equals:
      yield key.strip(), value.strip()


def preprocess_inputs_arg_string(inputs_str: str) -> dict[str, tuple[str, str | None]]:
  """Returns, for each "key=file" or "key=file[name]", the file and the name in it."""
  result = {}
  for key, value in _assignments(inputs_str, "<input_key>=<filename>[<variable_name>]"):
    match = re.fullmatch(r"(.+)\[([^\[\]/]+)\]", value)
    result[key] = (match[1], match[2]) if match else (value, None)
  return result


def preprocess_input_exprs_arg_string(input_exprs_str: str) -> dict[str, Any]:
  """Returns the value of each "key=expression": Python code, in which `np` is NumPy."""
  result = {}
  for key, code in _assignments(input_exprs_str, "<input_key>=<python expression>"):
    try:
      result[key] = eval(code, {"np": np, "numpy": np})
    except Exception as error:
      raise ValueError(f"Cannot evaluate the input {key}={code}: {error!r}") from error
  return result


def preprocess_input_examples_arg_string(input_examples_str: str) -> dict[str, list[bytes]]:
  """Returns serialized Examples for each 'key=[{"feature": [values]}, ...]', which is a literal."""
  result = {}
  for key, text in _assignments(input_examples_str, "<input_key>=[{<feature>: [<values>]}]"):
    try:
      examples = ast.literal_eval(text)
    except (SyntaxError, ValueError):
      examples = None
    if not isinstance(examples, list) or not all(isinstance(x, dict) for x in examples):
      raise ValueError(f"tf.Example input must be a literal list of dictionaries, not {text}")
    result[key] = [_serialize(example) for example in examples]
  return result


def _serialize(features: Mapping[str, Any]) -> bytes:
  example = example_pb2.Example()
  for name, values in features.items():
    feature = example.features.feature[name]
    if not isinstance(values, list):
      raise ValueError(f"The feature {name!r} must be a list, not {values!r}")
    if all(isinstance(value, int) for value in values):
      feature.int64_list.value.extend(map(int, values))
    elif all(isinstance(value, int | float) for value in values):
      feature.float_list.value.extend(values)
    elif all(isinstance(value, str | bytes) for value in values):
      feature.bytes_list.value.extend(map(compat.as_bytes, values))
    else:
      raise ValueError(f"The feature {name!r} must hold numbers or strings, not {values!r}")
  return example.SerializeToString()


def _load(path: str, name: str | None) -> Any:
  content = file_io.read_file_to_string(path, binary_mode=True)
  # A pickle can run code, so only a file that is named as one is read as one.
  is_pickle = path.endswith((".pkl", ".pickle"))
  try:
    data = pickle.loads(content) if is_pickle else np.load(io.BytesIO(content))
  except (EOFError, ValueError, pickle.UnpicklingError, zipfile.BadZipFile) as error:
    raise ValueError(f"Input file {path} is not a whole .npy, .npz or .pkl file: {error}") from None
  if not isinstance(data, Mapping):
    if name is not None:
      logging.warning("Input file %s holds one value, so the name [%s] is ignored.", path, name)
    return data
  if is_pickle and name is None:
    return data
  if name is None and len(data) == 1:
    (name,) = data
  if name not in data:
    raise RuntimeError(f"Input file {path} holds {sorted(data)}. Choose one, as in {path}[NAME].")
  return data[name]


def load_inputs_from_input_arg_string(
  inputs_str: str, input_exprs_str: str, input_examples_str: str
) -> dict[str, Any]:
  """Returns the values of all three flags by key. A later flag overrides an earlier one."""
  return {
    **{key: _load(*source) for key, source in preprocess_inputs_arg_string(inputs_str).items()},
    **preprocess_input_exprs_arg_string(input_exprs_str),
    **preprocess_input_examples_arg_string(input_examples_str),
  }
