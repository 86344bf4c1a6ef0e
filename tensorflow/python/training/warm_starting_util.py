"""Starting a model from another one's checkpoint, perhaps with other vocabularies."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import GraphKeys, Tensor
from tensorflow.python.lib.io.handles import Path
from tensorflow.python.ops import array_ops, gen_checkpoint_ops, math_ops
from tensorflow.python.ops.variable_base import Variable
from tensorflow.python.training import checkpoint_utils
from tensorflow.python.training.saving import saveable_object_util
from tensorflow.python.util.tf_export import tf_export


class _VocabFields(NamedTuple):
  new_vocab: Any
  new_vocab_size: int
  num_oov_buckets: int
  old_vocab: Any
  old_vocab_size: int
  backup_initializer: Any
  axis: int


@tf_export("train.VocabInfo")
class VocabInfo(_VocabFields):
  """Says that a matrix's rows, or with `axis=1` its columns, stand for the lines of a file.

  Those of words that the old file has are carried over. Those of new words, and the
  `num_oov_buckets` after the vocabulary, come from `backup_initializer`, or are zero.
  """

  def __new__(
    cls,
    new_vocab: Any,
    new_vocab_size: int,
    num_oov_buckets: int,
    old_vocab: Any,
    old_vocab_size: int = -1,
    backup_initializer: Any = None,
    axis: int = 0,
  ) -> Self:
    if axis not in (0, 1):
      raise ValueError(f"The only supported values for the axis argument are 0 and 1: {axis}")
    new = new_vocab, new_vocab_size, num_oov_buckets
    return super().__new__(cls, *new, old_vocab, old_vocab_size, backup_initializer, axis)


def _remapped(variable: Variable, path: str, key: str, vocab: VocabInfo) -> Tensor:
  rows, columns = variable.shape.as_list()
  info = variable._save_slice_info
  whole, corner = (info.full_shape, info.var_offset) if info else ([rows, columns], [0, 0])
  if whole[vocab.axis] != vocab.new_vocab_size + vocab.num_oov_buckets:
    raise ValueError(
      f"{variable.name} has shape {whole}, which does not fit {vocab.new_vocab_size} words and "
      f"{vocab.num_oov_buckets} buckets along axis {vocab.axis}"
    )
  words, _ = gen_checkpoint_ops.generate_vocab_remapping(
    vocab.new_vocab, vocab.old_vocab, 0, vocab.new_vocab_size, vocab.old_vocab_size
  )
  picks = [math_ops.range(size, dtype=dtypes.int64) for size in whole]
  picks[vocab.axis] = array_ops.pad(words, [[0, vocab.num_oov_buckets]], constant_values=-1)
  picks = [ids[first : first + size] for ids, first, size in zip(picks, corner, (rows, columns))]
  kept_rows, kept_columns = (math_ops.count_nonzero(ids >= 0, dtype=dtypes.int32) for ids in picks)
  initializer = vocab.backup_initializer or array_ops.zeros
  fresh = initializer(array_ops.stack([rows * columns - kept_rows * kept_columns, 1]))
  # Without a map of the columns, the op checks that their number is unchanged.
  column_ids: Any = picks[1] if vocab.axis == 1 or columns != whole[1] else []
  return gen_checkpoint_ops.load_and_remap_matrix(
    path, key, picks[0], column_ids, array_ops.reshape(fresh, [-1]), rows, columns
  )


def _chosen(vars_to_warm_start: Any) -> dict[str, Any]:
  if vars_to_warm_start is None or isinstance(vars_to_warm_start, str):
    variables = ops.get_collection(GraphKeys.TRAINABLE_VARIABLES, vars_to_warm_start)
  elif all(isinstance(each, str) for each in vars_to_warm_start):
    key = GraphKeys.GLOBAL_VARIABLES
    variables = [v for scope in vars_to_warm_start for v in ops.get_collection(key, scope)]
  elif not any(isinstance(each, str) for each in vars_to_warm_start):
    variables = list(vars_to_warm_start)
  else:
    raise ValueError(
      f"vars_to_warm_start must be all `Variable` or all `str`: {vars_to_warm_start}"
    )
  return saveable_object_util.op_list_to_dict(variables)


@tf_export("train.warm_start")
def warm_start(
  ckpt_to_initialize_from: Path,
  vars_to_warm_start: Any = ".*",
  var_name_to_vocab_info: Mapping[str, VocabInfo] | None = None,
  var_name_to_prev_var_name: Mapping[str, str] | None = None,
) -> None:
  """Makes the initializers of some variables read a checkpoint.

  Args:
    ckpt_to_initialize_from: A checkpoint, or a folder for its latest.
    vars_to_warm_start: A regex for trainable variables, a list of them for any global ones, or a
      list of variables. None for just those in `var_name_to_vocab_info`.
    var_name_to_vocab_info: The variables whose vocabularies have changed.
    var_name_to_prev_var_name: The names in the checkpoint, where they differ.
  """
  vocabularies, old_names = var_name_to_vocab_info or {}, var_name_to_prev_var_name or {}
  chosen = _chosen(vars_to_warm_start)
  for argument, names in ("prev_var_name", old_names), ("vocab_info", vocabularies):
    if unused := sorted(names.keys() - chosen.keys()):
      raise ValueError(
        f"You provided the following variables in var_name_to_{argument} that were not used: "
        f"{unused}. The variables to warm-start are: {sorted(chosen)}"
      )
  path = checkpoint_utils._get_checkpoint_filename(ckpt_to_initialize_from)
  # Several variables may start from one tensor, but a map has each key once.
  maps: list[dict[str, Any]] = []
  for name, target in chosen.items():
    key = old_names.get(name, name)
    if name in vocabularies:
      for variable in target if isinstance(target, list) else [target]:
        value = _remapped(variable, path, key, vocabularies[name])
        checkpoint_utils.set_initial_value(variable, value)
    elif vars_to_warm_start is not None:
      if not maps or key in maps[-1]:
        maps.append({})
      maps[-1][key] = target
  for assignment_map in maps:
    checkpoint_utils.init_from_checkpoint(path, assignment_map)
