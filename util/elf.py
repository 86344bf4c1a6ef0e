"""The one edit to a shared library that neither binutils nor patchelf can make."""

import struct

_SECTION_TABLE = struct.Struct("<40xQ10xHH")  # e_shoff, e_shentsize, e_shnum
_SECTION = struct.Struct("<4xI16xQQ16xQ")  # sh_type, sh_offset, sh_size, sh_entsize
_SYMBOL_INFO_OFFSET = 4
_SHT_DYNSYM = 11
_STB_WEAK = 2
_STB_GNU_UNIQUE = 10


def weaken_unique_symbols(library: bytes) -> bytes:
  """Returns a 64-bit little-endian library with its STB_GNU_UNIQUE symbols made STB_WEAK.

  The loader merges unique symbols (the statics of templates and inline functions) across the whole
  process, even under RTLD_LOCAL. Our Abseil would then share state with another package's.
  """
  if not library.startswith(b"\x7fELF\x02\x01"):
    raise ValueError("not a 64-bit little-endian ELF file")
  image = bytearray(library)
  table, entry_size, count = _SECTION_TABLE.unpack_from(image)
  for entry in range(table, table + count * entry_size, entry_size):
    kind, start, size, symbol_size = _SECTION.unpack_from(image, entry)
    if kind == _SHT_DYNSYM:
      for info in range(start + _SYMBOL_INFO_OFFSET, start + size, symbol_size):
        if image[info] >> 4 == _STB_GNU_UNIQUE:
          image[info] = _STB_WEAK << 4 | image[info] & 0xF
  return bytes(image)
