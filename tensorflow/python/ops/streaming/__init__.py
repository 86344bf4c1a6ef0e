"""Metrics that accumulate over batches: the implementation of `tf.metrics`."""
