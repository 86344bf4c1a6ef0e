"""Settings for a whole pipeline."""

import copy
from typing import Any, ClassVar, Self

from tensorflow.python.util.tf_export import tf_export


class _Settings:
  """Has the fields that its class annotates. Each is None until it is set, or a group of more."""

  _types: ClassVar[dict[str, type]]

  def __init_subclass__(cls) -> None:
    cls._types = dict(cls.__annotations__)
    for name in cls._types:
      setattr(cls, name, None)

  def __init__(self) -> None:
    for name, kind in self._types.items():
      setattr(self, name, kind() if issubclass(kind, _Settings) else None)

  def __setattr__(self, name: str, value: Any) -> None:
    if name not in self._types:
      raise AttributeError(f"Cannot set the property {name} on {type(self).__name__}.")
    if value is not None and not isinstance(value, self._types[name]):
      raise TypeError(f'Property "{name}" must be of type {self._types[name]}, got: {value!r}')
    super().__setattr__(name, value)

  def __eq__(self, other: object) -> bool:
    return type(other) is type(self) and vars(other) == vars(self)

  __hash__ = None  # type: ignore[assignment]

  def _merged(self, other: Self) -> Self:
    result = copy.deepcopy(self)
    for name, theirs in vars(other).items():
      ours = getattr(self, name)
      if isinstance(ours, _Settings) and theirs is not None:
        setattr(result, name, ours._merged(theirs))
      elif ours is None:
        setattr(result, name, copy.deepcopy(theirs))
      elif theirs not in (None, ours):
        raise ValueError(
          f"Cannot merge incompatible values ({ours} and {theirs}) of option: {name}"
        )
    return result


@tf_export("data.experimental.MapVectorizationOptions")
class MapVectorizationOptions(_Settings):
  """Permissions for rewrites, as `OptimizationOptions` are."""

  enabled: bool
  use_choose_fastest: bool


@tf_export("data.experimental.OptimizationOptions")
class OptimizationOptions(_Settings):
  """Permissions for rewrites that keep the elements. Headrace makes none of them."""

  apply_default_optimizations: bool
  autotune: bool
  autotune_buffers: bool
  autotune_cpu_budget: int
  filter_fusion: bool
  filter_with_random_uniform_fusion: bool
  hoist_random_uniform: bool
  map_and_batch_fusion: bool
  map_and_filter_fusion: bool
  map_fusion: bool
  map_parallelization: bool
  map_vectorization: MapVectorizationOptions
  noop_elimination: bool
  parallel_batch: bool
  shuffle_and_repeat_fusion: bool


@tf_export("data.experimental.ThreadingOptions")
class ThreadingOptions(_Settings):
  """`private_threadpool_size` limits the threads of each parallel map."""

  max_intra_op_parallelism: int
  private_threadpool_size: int


@tf_export("data.experimental.DistributeOptions")
class DistributeOptions(_Settings):
  """Settings for distribution strategies to read."""

  auto_shard: bool
  num_devices: int


@tf_export("data.Options")
class Options(_Settings):
  """With `experimental_deterministic = False`, parallel stages hand on what is ready first."""

  experimental_deterministic: bool
  experimental_distribute: DistributeOptions
  experimental_optimization: OptimizationOptions
  experimental_slack: bool
  experimental_threading: ThreadingOptions

  def merge(self, options: "Options") -> "Options":
    """Returns the settings of both. Raises ValueError if they set one differently."""
    return self._merged(options)
