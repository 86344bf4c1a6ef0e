"""The modules of `tf.contrib.framework`, under the paths that programs import."""
