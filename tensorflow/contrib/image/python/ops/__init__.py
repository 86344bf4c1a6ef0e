"""The ops of `tf.contrib.image`."""
