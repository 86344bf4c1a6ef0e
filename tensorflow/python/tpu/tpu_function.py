"""What a function can learn of the TPU computation around it: that there is none."""

from typing import NamedTuple


class TpuContext(NamedTuple):
  number_of_shards: int | None = None


def get_tpu_context() -> TpuContext:
  return TpuContext()
