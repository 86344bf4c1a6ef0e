"""Writes docs/reference/ops.md from the op and kernel registries.

Usage: tools/python util/generate_op_reference.py

Each op is a paragraph that depends on no other, and nothing is counted, so that changes to
different ops merge.
"""

import collections
import re
from pathlib import Path
from typing import Any

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.framework import dtypes, kernels
from tensorflow.python.framework.op_signature import Arg, Attr, OpSignature, parse_op_list

PAGE = Path(__file__).parent.parent / "docs" / "reference" / "ops.md"

# A group may take in earlier ones.
_GROUPS = {
  "floats": ("float16", "bfloat16", "float32", "float64"),
  "complex": ("complex64", "complex128"),
  "signed": ("int8", "int16", "int32", "int64"),
  "unsigned": ("uint8", "uint16", "uint32", "uint64"),
  "index": ("int32", "int64"),
  "quantized": ("qint8", "quint8", "qint32"),
  "real": ("floats", "signed", "unsigned"),
}

_INTRODUCTION = """\
# Op reference

<!-- Written by `tools/python util/generate_op_reference.py`. -->

These are the ops that a graph may hold, by family. In Python each is `tf.raw_ops.NAME`, and also a
function of `tensorflow.python.ops.gen_FAMILY_ops`. [Another page](names.md#ops) lists TensorFlow's
other ops.

A signature reads `(inputs; attributes) -> outputs`. `N * T` is a list of `N` tensors of type `T`,
`*T` a list whose types may differ, and `Ref(T)` a variable. An attribute that the inputs decide
appears only in them, and after `where` if it is limited to some types.

The devices are those with a kernel. A kernel may take fewer types than the signature admits, above
all [on a GPU](../gpu.md). "Any device" marks the ops that the executor carries out itself.

| Group | Types |
|---|---|
"""


def _types(numbers: list[int]) -> str:
  names = {dtypes.as_dtype(number).name for number in numbers}
  for group, members in _GROUPS.items():
    if names.issuperset(members):
      names = names.difference(members) | {group}
  return "|".join(sorted(names, key=lambda name: (name not in _GROUPS, name)))


def _value(kind: str, value: Any) -> str:
  match kind:
    case "type":
      return dtypes.as_dtype(value).name
    case "string":
      return '"' + repr(value)[2:-1] + '"'
    case "float":
      return f"{value:g}"
    case "shape" if value is None:
      return "unknown"
    case "tensor" | "func":
      return "..."
  return str(value)


def _attr(attr: Attr) -> str:
  choices = "|".join(_value(attr.kind, value) for value in attr.allowed)
  kind = (_types(attr.allowed) if attr.kind == "type" else choices) or attr.kind
  text = f"{attr.name}: " + (f"list({kind})" if attr.is_list else kind)
  if attr.minimum is not None and not attr.is_list:
    text += f" >= {attr.minimum}"
  if not attr.has_default:
    return text
  if attr.is_list:
    return f"{text} = [{', '.join(_value(attr.kind, value) for value in attr.default)}]"
  default = _value(attr.kind, attr.default)
  is_plain = text.endswith((": bool", ": int", ": string"))  # The default shows the kind.
  return f"{attr.name} = {default}" if is_plain else f"{text} = {default}"


def _arg(arg: Arg) -> str:
  kind = arg.type_attr or arg.type_list_attr or dtypes.as_dtype(arg.dtype).name
  kind = f"{arg.number_attr} * {kind}" if arg.number_attr else kind
  kind = f"*{kind}" if arg.type_list_attr else kind
  return f"{arg.name}: " + (f"Ref({kind})" if arg.is_ref else kind)


def signature(op: OpSignature) -> str:
  inferred = {name for x in op.inputs for name in (x.type_attr, x.type_list_attr, x.number_attr)}
  inputs, outputs = (", ".join(map(_arg, args)) for args in (op.inputs, op.outputs))
  attrs = ", ".join(_attr(attr) for attr in op.attrs.values() if attr.name not in inferred)
  limited = [attr for attr in op.attrs.values() if attr.name in inferred and attr.allowed]
  limits = ", ".join(f"{attr.name}: {_types(attr.allowed)}" for attr in limited)
  parts = (attrs and f"; {attrs}", ")", outputs and f" -> {outputs}", limits and f" where {limits}")
  return f"({inputs}{''.join(parts)}"


def _doc(op: OpSignature) -> str:
  text = re.sub(r"(?m)^(\w+(?:, \w+)*): ", r"`\1`: ", op.description)  # A line about an argument.
  pieces = re.split(r"(`[^`]*`)", " ".join(text.split()))
  pieces[::2] = [re.sub(r"[*<\[\\]", r"\\\g<0>", piece) for piece in pieces[::2]]
  return "".join(pieces)


def page() -> str:
  """Returns the page as it should be."""
  devices = collections.defaultdict(set)
  for kernel in kernels.get_all_registered_kernels().kernel:
    devices[kernel.op].add(kernel.device_type)
  families = collections.defaultdict(list)
  for op in sorted(parse_op_list(c_api.TF_GetAllOpList()), key=lambda op: op.name.lower()):
    if not op.name.startswith("_"):
      where = ", ".join(sorted(devices[op.name])) or "Any device"
      note = f"{where}; stateful" if op.is_stateful else where
      entry = f"**{op.name}** `{signature(op)}`\\\n{_doc(op)} *{note}*"
      families[c_api.TF_GetOpFamily(op.name)].append(entry)

  groups = "\n".join(f"| `{name}` | {', '.join(types)} |" for name, types in _GROUPS.items())
  contents = " ·\n".join(f"[{family}](#{family})" for family in sorted(families))
  parts = [_INTRODUCTION + groups, contents]
  for family, entries in sorted(families.items()):
    parts += [f"## {family}", *entries]
  return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
  PAGE.write_text(page())
