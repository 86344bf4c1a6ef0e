"""The usual `ExportStrategy`."""

from typing import Any

from tensorflow.contrib.learn.python.learn.export_strategy import ExportStrategy
from tensorflow.python.estimator import exporter


def make_export_strategy(
  serving_input_fn: Any,
  default_output_alternative_key: str | None = None,
  assets_extra: Any = None,
  as_text: bool = False,
  exports_to_keep: int | None = 5,
  strip_default_attrs: bool | None = None,
) -> ExportStrategy:
  """Returns a strategy that exports to the folder "Servo", and keeps the newest exports."""
  options = {"assets_extra": assets_extra, "as_text": as_text}
  if default_output_alternative_key is not None:
    options["default_output_alternative_key"] = default_output_alternative_key

  def export(estimator: Any, base: Any, checkpoint_path: Any, strip_default_attrs: bool) -> bytes:
    more = {"checkpoint_path": checkpoint_path, "strip_default_attrs": strip_default_attrs}
    folder = estimator.export_savedmodel(base, serving_input_fn, **options, **more)
    exporter.remove_old_exports(base, exports_to_keep)
    return folder

  return ExportStrategy("Servo", export, strip_default_attrs)
