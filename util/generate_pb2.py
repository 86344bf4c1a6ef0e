"""Writes `*_pb2.py` modules from a descriptor set: `generate_pb2.py DESCRIPTORS ROOT`.

What protoc writes refuses any runtime older than protoc itself; these load on protobuf 3.20 and up.
"""

import sys
from pathlib import Path

from google.protobuf import descriptor_pb2

_MODULE = '''\
"""Generated from {source}."""

from google.protobuf import descriptor_pool as _descriptor_pool
from google.protobuf.internal import builder as _builder

{imports}
DESCRIPTOR = _descriptor_pool.Default().AddSerializedFile({descriptor!r})
_builder.BuildMessageAndEnumDescriptors(DESCRIPTOR, globals())
_builder.BuildTopDescriptorsAndMessages(DESCRIPTOR, __name__, globals())
'''


def _stem(proto: str) -> str:
  return proto.removesuffix(".proto") + "_pb2"


def main(descriptors: str, root: str) -> None:
  for file in descriptor_pb2.FileDescriptorSet.FromString(Path(descriptors).read_bytes()).file:
    imports = "".join(f"import {_stem(name).replace('/', '.')} as _\n" for name in file.dependency)
    text = _MODULE.format(source=file.name, imports=imports, descriptor=file.SerializeToString())
    Path(root, _stem(file.name) + ".py").write_text(text)


if __name__ == "__main__":
  main(*sys.argv[1:])
