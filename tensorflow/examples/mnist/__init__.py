"""Trains a convolutional network: `python -m tensorflow.examples.mnist.train`."""
