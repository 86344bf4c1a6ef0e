"""`simple_save`."""

from collections.abc import Mapping
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.saved_model import (
  builder,
  signature_constants,
  signature_def_utils,
  tag_constants,
)
from tensorflow.python.util.tf_export import tf_export


@tf_export("saved_model.simple_save")
def simple_save(
  session: Any,
  export_dir: Any,
  inputs: Mapping[str, Any],
  outputs: Mapping[str, Any],
  legacy_init_op: ops.Operation | None = None,
) -> None:
  """Writes a SavedModel for serving, whose default signature takes `inputs` to `outputs`."""
  signature = signature_def_utils.predict_signature_def(inputs, outputs)
  model = builder.SavedModelBuilder(export_dir)
  model.add_meta_graph_and_variables(
    session,
    [tag_constants.SERVING],
    {signature_constants.DEFAULT_SERVING_SIGNATURE_DEF_KEY: signature},
    session.graph.get_collection(ops.GraphKeys.ASSET_FILEPATHS),
    main_op=legacy_init_op,
    clear_devices=True,
  )
  model.save()
