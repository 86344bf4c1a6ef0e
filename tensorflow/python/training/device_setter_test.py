import pytest

import tensorflow as tf

CLUSTER = {"ps": ["p:0", "p:1"], "worker": {2: "w:2"}}


def test_a_cluster_survives_each_of_its_forms():
  spec = tf.train.ClusterSpec(CLUSTER)
  for form in (spec, spec.as_dict(), spec.as_cluster_def()):
    assert tf.train.ClusterSpec(form) == spec
  assert repr(spec) == f"ClusterSpec({CLUSTER})"
  assert (spec.jobs, spec.num_tasks("worker"), spec.task_indices("worker")) == ([*CLUSTER], 1, [2])
  assert (spec.job_tasks("worker"), spec.task_address("ps", 1)) == ([None, None, "w:2"], "p:1")
  assert not tf.train.ClusterSpec({})
  with pytest.raises(ValueError, match="No such job in cluster: 'chief'"):
    spec.num_tasks("chief")
  with pytest.raises(ValueError, match="No task with index 0"):
    spec.task_address("worker", 0)
  with pytest.raises(TypeError, match="must be a list"):
    tf.train.ClusterSpec({"ps": "p:0"})


def test_variables_take_turns_on_the_parameter_servers():
  with tf.device(tf.train.replica_device_setter(cluster=CLUSTER)):
    first = tf.Variable(1)
    with tf.device("/job:other"):
      elsewhere = tf.Variable(1)
    with tf.device("/cpu:0"):
      second = tf.Variable(1, use_resource=True)
    third = tf.Variable(1)
    total = first + second
  assert [x.device for x in (first, first.initializer, elsewhere, second, third, total)] == [
    *("/job:ps/task:0", "/job:ps/task:0", "/job:other"),
    *("/job:ps/task:1/device:CPU:0", "/job:ps/task:0", "/job:worker"),
  ]


def test_the_choice_can_be_changed():
  assert tf.train.replica_device_setter(cluster={"worker": ["w:0"]}) is None
  setter = tf.train.replica_device_setter(
    9, merge_devices=False, ps_ops=["Const"], ps_strategy=lambda op: 7
  )
  with tf.device(setter):
    assert tf.constant(1).device == "/job:ps/task:7"
    with tf.device("/cpu:0"):
      assert tf.constant(1).device == "/device:CPU:0"
