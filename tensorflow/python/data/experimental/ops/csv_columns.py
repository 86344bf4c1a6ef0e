"""Finds the names and types of CSV files' columns, while the graph is built."""

import csv
import gzip
import io
import itertools
import re
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from tensorflow.python.lib.io import file_io

_INTEGER = re.compile(r"\s*[+-]?[0-9]{1,19}\s*")
_KINDS = (np.int32, np.int64, np.float32, np.float64, object)  # Each admits those before it.


class _Inflating(io.RawIOBase):
  def __init__(self, file: Any) -> None:
    self._file = file
    self._inflater = zlib.decompressobj()

  def readable(self) -> bool:
    return True

  def readinto(self, buffer: Any) -> int:
    data = b""
    while not data and (packed := self._inflater.unconsumed_tail or self._file.read(len(buffer))):
      data = self._inflater.decompress(packed, len(buffer))
    buffer[: len(data)] = data
    return len(data)


class CsvFiles(NamedTuple):
  names: Sequence[str]
  field_delim: str
  use_quote_delim: bool
  compression_type: str | None

  def _rows(self, name: str) -> Iterator[list[str]]:
    quoting: Any = csv.QUOTE_MINIMAL if self.use_quote_delim else csv.QUOTE_NONE
    with file_io.FileIO(name, "rb") as file:
      source: Any = file
      if self.compression_type == "GZIP":
        source = gzip.GzipFile(fileobj=source, mode="rb")
      elif self.compression_type == "ZLIB":
        source = io.BufferedReader(_Inflating(file))
      pieces = (piece for line in source for piece in line.splitlines(keepends=True))
      lines = (piece.decode("utf-8-sig", "surrogateescape") for piece in pieces)
      yield from filter(None, csv.reader(lines, delimiter=self.field_delim, quoting=quoting))

  def header(self) -> list[str]:
    """Returns the first row, on which the files must agree."""
    headers = [next(self._rows(name), None) for name in self.names]
    for name, header in zip(self.names, headers):
      if header is None:
        raise ValueError(f"Cannot infer column names from the empty file {name}.")
      if header != headers[0]:
        raise ValueError(f"Files have different column names in the header row: see {name}.")
    return headers[0] or []

  def _records(self, name: str, width: int, has_header: bool) -> Iterator[list[str]]:
    for number, row in itertools.islice(enumerate(self._rows(name), 1), int(has_header), None):
      if len(row) != width:
        raise ValueError(
          f"Problem inferring types: row {number} of {name} has {len(row)} fields, not {width}, "
          f"with field_delim={self.field_delim!r}: {row}"
        )
      yield row

  def defaults(
    self, width: int, columns: Sequence[int], has_header: bool, na_value: str, limit: int | None
  ) -> list[np.ndarray]:
    """Returns a zero of the narrowest type that the first `limit` rows of each column fit."""
    ranks = [-1] * len(columns)
    rows = (row for name in self.names for row in self._records(name, width, has_header))
    for row in itertools.islice(rows, limit):
      for i, column in enumerate(columns):
        if row[column] not in ("", na_value):
          ranks[i] = max(ranks[i], _KINDS.index(_kind_of(row[column])))
    return [np.array(["" if _KINDS[rank] is object else 0], _KINDS[rank]) for rank in ranks]


def _kind_of(field: str) -> Any:
  if _INTEGER.fullmatch(field) and -(2**63) <= (integer := int(field)) < 2**63:
    return np.int32 if -(2**31) <= integer < 2**31 else np.int64
  try:
    number = float(field)
  except ValueError:
    return object
  if "_" in field or not field.isascii():  # Numbers to Python, but to nobody else.
    return object
  return np.float64 if abs(number) > float(np.finfo(np.float32).max) else np.float32
