"""The settings of a `TPUEstimator`. Those that describe a TPU are kept, and used by nothing."""

import collections
from typing import Any, Self

from tensorflow.python.estimator import run_config
from tensorflow.python.util.tf_export import tf_export


@tf_export("estimator.tpu.InputPipelineConfig")
class InputPipelineConfig:
  """The ways in which hosts feed a TPU's cores."""

  PER_SHARD_V1 = 1
  PER_HOST_V1 = 2
  PER_HOST_V2 = 3
  BROADCAST = 4
  SLICED = 5


@tf_export("estimator.tpu.TPUConfig")
class TPUConfig(
  collections.namedtuple(
    "TPUConfig",
    "iterations_per_loop num_shards num_cores_per_replica per_host_input_for_training "
    "tpu_job_name initial_infeed_sleep_secs input_partition_dims eval_training_input_configuration",
  )
):
  """How a TPU would be used."""

  def __new__(
    cls,
    iterations_per_loop: int = 2,
    num_shards: int | None = None,
    num_cores_per_replica: int | None = None,
    per_host_input_for_training: Any = True,
    tpu_job_name: str | None = None,
    initial_infeed_sleep_secs: float | None = None,
    input_partition_dims: Any = None,
    eval_training_input_configuration: int = InputPipelineConfig.PER_HOST_V1,
  ) -> Self:
    if per_host_input_for_training is True:
      per_host_input_for_training = InputPipelineConfig.PER_HOST_V1
    elif per_host_input_for_training is False:
      per_host_input_for_training = InputPipelineConfig.PER_SHARD_V1
    return super().__new__(
      cls,
      iterations_per_loop,
      num_shards,
      num_cores_per_replica,
      per_host_input_for_training,
      tpu_job_name,
      initial_infeed_sleep_secs,
      input_partition_dims,
      eval_training_input_configuration,
    )


@tf_export("estimator.tpu.RunConfig")
class RunConfig(run_config.RunConfig):
  """A `tf.estimator.RunConfig` with a `TPUConfig` and sessions' targets. `cluster` must be None."""

  _replaceable = (*run_config.RunConfig._replaceable, "tpu_config")

  def __init__(
    self,
    tpu_config: TPUConfig | None = None,
    evaluation_master: str | None = None,
    master: str | None = None,
    cluster: None = None,
    **kwargs: Any,
  ) -> None:
    if cluster is not None:
      raise NotImplementedError("`cluster` is not supported: Headrace does not run on TPUs")
    super().__init__(**kwargs)
    self._tpu_config = tpu_config or TPUConfig()
    self._cluster = cluster
    self._master = master or self._master
    self._evaluation_master = evaluation_master or master or self._evaluation_master

  tpu_config = run_config.read_only("tpu_config")
  cluster = run_config.read_only("cluster")
