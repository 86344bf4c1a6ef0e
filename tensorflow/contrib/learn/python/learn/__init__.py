"""The forerunner of `tf.estimator`, as another interface to it."""

from tensorflow.contrib.learn.python.learn import (
  datasets,
  learn_runner,
  monitors,
  preprocessing,
  utils,
)
from tensorflow.contrib.learn.python.learn.estimators import run_config
from tensorflow.contrib.learn.python.learn.estimators.estimator import (
  Estimator,
  NotFittedError,
  SKCompat,
)
from tensorflow.contrib.learn.python.learn.estimators.model_fn import (
  ModeKeys,
  ModelFnOps,
  ProblemType,
)
from tensorflow.contrib.learn.python.learn.estimators.run_config import RunConfig, TaskType
from tensorflow.contrib.learn.python.learn.experiment import Experiment
from tensorflow.contrib.learn.python.learn.export_strategy import ExportStrategy
from tensorflow.contrib.learn.python.learn.metric_spec import MetricSpec
from tensorflow.contrib.learn.python.learn.utils.input_fn_utils import (
  InputFnOps,
  build_parsing_serving_input_fn,
)
from tensorflow.contrib.learn.python.learn.utils.saved_model_export_utils import (
  make_export_strategy,
)
from tensorflow.python.training.basic_session_run_hooks import NanLossDuringTrainingError

__all__ = [
  "Estimator",
  "Experiment",
  "ExportStrategy",
  "InputFnOps",
  "MetricSpec",
  "ModeKeys",
  "ModelFnOps",
  "NanLossDuringTrainingError",
  "NotFittedError",
  "ProblemType",
  "RunConfig",
  "SKCompat",
  "TaskType",
  "build_parsing_serving_input_fn",
  "datasets",
  "learn_runner",
  "make_export_strategy",
  "monitors",
  "preprocessing",
  "run_config",
  "utils",
]
