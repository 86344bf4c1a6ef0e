"""Lookup tables."""

# ruff: noqa: F403
from tensorflow.contrib.lookup.lookup_ops import *
