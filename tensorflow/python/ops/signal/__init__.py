"""Fourier transforms and signal processing: `tf.signal`."""
