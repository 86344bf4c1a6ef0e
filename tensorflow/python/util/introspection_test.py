import functools
import sys
import types

import pytest

from tensorflow.python.util import (
  all_util,
  deprecation,
  function_utils,
  tf_contextlib,
  tf_decorator,
  tf_inspect,
)


def scale(x, by=2, mode=None, **rest):
  return x * by


def test_deprecated_warns_once_unless_silenced(caplog):
  old = deprecation.deprecated("2019-01-01", "Multiply.")(scale)
  with deprecation.silence():
    assert (old(1), caplog.messages) == (2, [])
  assert (old(2), old(3), len(caplog.messages)) == (4, 6, 1)
  assert "scale is deprecated and will be removed after 2019-01-01" in caplog.text
  assert caplog.records[0].pathname == __file__


def test_deprecated_arguments_warn_when_used(caplog):
  by_name = deprecation.deprecated_args(None, "No.", "by", ("mode", None), warn_once=False)(scale)
  by_value = deprecation.deprecated_arg_values(None, "No.", by=3)(scale)
  assert [by_name(1, mode=None), by_value(1, 4), caplog.messages] == [2, 4, []]
  assert [by_name(1, 5), by_name(1, 6, "a"), by_value(1, 3)] == [5, 6, 3]
  assert [message.split()[2] for message in caplog.messages] == ["by", "by", "mode", "by=3"]
  with pytest.raises(ValueError, match="size"):
    deprecation.deprecated_args(None, "No.", "size")(scale)


def test_arguments_show_through_decorators():
  wrapper = tf_decorator.make_decorator(scale, lambda *args: scale(*args))
  assert tf_decorator.unwrap(wrapper) == ([wrapper], scale)
  for function in wrapper, tf_contextlib.contextmanager(scale):
    assert tf_inspect.getargspec(function) == (["x", "by", "mode"], None, "rest", (2, None))
  assert function_utils.fn_args(functools.partial(wrapper, 1, by=3)) == ("mode",)
  assert function_utils.has_kwargs(wrapper)
  assert not function_utils.has_kwargs(lambda x: x)


def test_remove_undocumented(monkeypatch):
  module = types.ModuleType("sample", "Things.\n\n@@listed\n@@absent")
  vars(module).update(listed=1, allowed=2, other=3)
  monkeypatch.setitem(sys.modules, "sample", module)
  assert all_util.make_all("sample") == ["listed"]
  all_util.remove_undocumented("sample", ["allowed"])
  assert [name for name in dir(module) if name[0] != "_"] == ["allowed", "listed"]
