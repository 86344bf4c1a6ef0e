"""The names of a SavedModel's files and collections."""

from tensorflow.python.util.tf_export import tf_export

SAVED_MODEL_SCHEMA_VERSION = tf_export(
  "saved_model.SAVED_MODEL_SCHEMA_VERSION", "saved_model.constants.SAVED_MODEL_SCHEMA_VERSION"
)(1)

SAVED_MODEL_FILENAME_PB = tf_export(
  "saved_model.SAVED_MODEL_FILENAME_PB", "saved_model.constants.SAVED_MODEL_FILENAME_PB"
)("saved_model.pb")
SAVED_MODEL_FILENAME_PBTXT = tf_export(
  "saved_model.SAVED_MODEL_FILENAME_PBTXT", "saved_model.constants.SAVED_MODEL_FILENAME_PBTXT"
)("saved_model.pbtxt")
VARIABLES_DIRECTORY = tf_export(
  "saved_model.VARIABLES_DIRECTORY", "saved_model.constants.VARIABLES_DIRECTORY"
)("variables")
VARIABLES_FILENAME = tf_export(
  "saved_model.VARIABLES_FILENAME", "saved_model.constants.VARIABLES_FILENAME"
)("variables")
ASSETS_DIRECTORY = tf_export(
  "saved_model.ASSETS_DIRECTORY", "saved_model.constants.ASSETS_DIRECTORY"
)("assets")
EXTRA_ASSETS_DIRECTORY = "assets.extra"

ASSETS_KEY = tf_export("saved_model.ASSETS_KEY", "saved_model.constants.ASSETS_KEY")(
  "saved_model_assets"
)
LEGACY_INIT_OP_KEY = tf_export(
  "saved_model.LEGACY_INIT_OP_KEY", "saved_model.constants.LEGACY_INIT_OP_KEY"
)("legacy_init_op")
MAIN_OP_KEY = tf_export("saved_model.MAIN_OP_KEY", "saved_model.constants.MAIN_OP_KEY")(
  "saved_model_main_op"
)
TRAIN_OP_KEY = "saved_model_train_op"

INIT_OP_SIGNATURE_KEY = "__saved_model_init_op"
TRAIN_OP_SIGNATURE_KEY = "__saved_model_train_op"
