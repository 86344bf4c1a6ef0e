import pytest

import tensorflow as tf
from tensorflow.tools.benchmark import models, ops, steps

CASES = {**steps.CASES, **models.CASES, **ops.CASES}


@pytest.mark.parametrize("name", CASES)
def test_a_case_has_work_left_to_time(name):
  with tf.Graph().as_default(), tf.Session() as session:
    fetches, feed = CASES[name]()
    feed = feed[0] if isinstance(feed, list) else feed
    session.run(tf.global_variables_initializer())
    metadata = tf.RunMetadata()
    session.run(fetches, feed, tf.RunOptions(trace_level=tf.RunOptions.FULL_TRACE), metadata)
    (device,) = metadata.step_stats.dev_stats
    ran = {session.graph.get_operation_by_name(node.node_name).type for node in device.node_stats}
  assert ran - {"VariableV2", "NoOp", "Const"}
