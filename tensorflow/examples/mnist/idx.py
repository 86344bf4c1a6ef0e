"""Reads MNIST's file format, IDX.

A file is two zero bytes, a type code, a rank, one big-endian 32-bit size for each dimension, and
then the values in row-major order.
"""

import gzip
import math
import os
import struct
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

_GZIP_MAGIC = b"\x1f\x8b"
_UNSIGNED_BYTE = 0x08


class FormatError(ValueError):
  """A file is damaged, or does not go with the others."""


class Examples(NamedTuple):
  images: np.ndarray  # uint8, [count, height, width]
  labels: np.ndarray  # uint8, [count]


def parse(data: bytes, rank: int, name: str | Path) -> np.ndarray:
  """Returns the read-only array in a file's contents, which may be gzipped. Errors cite `name`."""
  if data.startswith(_GZIP_MAGIC):  # Not by suffix: browsers unpack files without renaming them.
    try:
      data = gzip.decompress(data)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
      raise FormatError(f"{name} is a damaged gzip file: {error}") from None

  header = struct.Struct(f">4s{rank}I")
  if len(data) < header.size:
    raise FormatError(f"{name} is truncated: it has {len(data)} bytes, too few for a header")
  magic, *shape = header.unpack_from(data)
  expected = bytes([0, 0, _UNSIGNED_BYTE, rank])
  if magic != expected:
    raise FormatError(
      f"{name} is not an MNIST file of rank {rank}: "
      f"its magic number is 0x{magic.hex()}, not 0x{expected.hex()}"
    )
  promised, found = math.prod(shape), len(data) - header.size
  if found != promised:
    raise FormatError(
      f"{name} is {'truncated' if found < promised else 'too long'}: "
      f"shape {shape} takes {promised} bytes, but {found} follow the header"
    )
  if not found:
    raise FormatError(f"{name} holds no data: its shape is {shape}")
  return np.frombuffer(data, np.uint8, offset=header.size).reshape(shape)


def _find(folder: Path, stem: str, rank: int) -> Path:
  # Some unpackers restore the names inside the original archives, which have a dot before "idx".
  names = [f"{stem}{mark}idx{rank}-ubyte{suffix}" for mark in "-." for suffix in ("", ".gz")]
  for name in names:
    if (folder / name).is_file():
      return folder / name
  raise FileNotFoundError(f"{folder / names[0]} is missing; also tried {', '.join(names[1:])}")


def _read_split(folder: Path, split: str, like: Examples | None = None) -> Examples:
  images_file = _find(folder, f"{split}-images", rank=3)
  labels_file = _find(folder, f"{split}-labels", rank=1)
  images = parse(images_file.read_bytes(), 3, images_file)
  labels = parse(labels_file.read_bytes(), 1, labels_file)
  if len(images) != len(labels):
    raise FormatError(
      f"{images_file} has {len(images)} images, but {labels_file} has {len(labels)} labels"
    )
  if like and images.shape[1:] != like.images.shape[1:]:
    raise FormatError(
      f"{images_file} has images of shape {images.shape[1:]}, "
      f"but those for training have shape {like.images.shape[1:]}"
    )
  return Examples(images, labels)


def read_folder(folder: str | os.PathLike[str]) -> tuple[Examples, Examples]:
  """Returns the training and test examples of a folder with MNIST's four files."""
  folder = Path(os.path.expanduser(folder))
  train = _read_split(folder, "train")
  return train, _read_split(folder, "t10k", like=train)
