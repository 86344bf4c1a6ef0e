"""Argument scopes and variable helpers. Here, `arg_scope` is the function and not its module."""

# ruff: noqa: F403
from tensorflow.contrib.framework.python.ops.arg_scope import *
from tensorflow.contrib.framework.python.ops.restoring import *
from tensorflow.contrib.framework.python.ops.variables import *
