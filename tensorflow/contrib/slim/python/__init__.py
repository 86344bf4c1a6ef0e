"""The modules of `tf.contrib.slim`, under the paths that programs import."""
