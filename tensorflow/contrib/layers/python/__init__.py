"""The modules of `tf.contrib.layers`, under the paths that programs import."""
