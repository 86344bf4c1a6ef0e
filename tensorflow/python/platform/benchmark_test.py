import pytest

import tensorflow as tf


class Counting(tf.test.Benchmark):
  def benchmark_steps(self):
    count = tf.Variable(0)
    with tf.Session() as sess:
      sess.run(count.initializer)
      self.run_op_benchmark(sess, count.assign_add(1), burn_iters=1, min_iters=3)
      self.report_benchmark(name="total", extras={"count": sess.run(count)})

  def benchmark_other(self):
    raise AssertionError("not selected")


def test_main_runs_the_selected_benchmarks(capsys):
  with pytest.raises(SystemExit):
    tf.test.main(["program", "--benchmarks=Counting.*steps"])
  timed, total = capsys.readouterr().out.splitlines()
  assert timed.startswith("Counting.benchmark_steps: iters=3 wall_time=")
  assert total == "Counting.total: count=4"
