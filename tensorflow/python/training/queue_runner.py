"""Queue runners, under the module path that programs import them from."""

from tensorflow.python.training.queue_runner_impl import (
  QueueRunner,
  add_queue_runner,
  start_queue_runners,
)

__all__ = ["QueueRunner", "add_queue_runner", "start_queue_runners"]
