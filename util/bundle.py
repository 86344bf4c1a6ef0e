"""Makes native libraries self-contained, as the manylinux_2_28 platform requires."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import subprocess
from pathlib import Path

import elf

PLATFORM = "manylinux_2_28_x86_64"

# What every such system has.
_SYSTEM_LIBRARIES = re.compile(r"(ld-linux-x86-64|lib(c|dl|m|pthread|resolv|rt|util))\.so\.\d")
_NEWEST_SYMBOL_VERSIONS = {"GLIBC": (2, 28), "GCC": (7, 0, 0)}
_LIBGCC = "libgcc_s.so.1"


class BundleError(Exception):
  """A library cannot be made to load on every system that the wheel's tag promises."""


def _run(*command: str | Path) -> str:
  return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def libraries_to_bundle(name: str, dump: str) -> list[str]:
  """Returns what a library loads and the system cannot supply, given its `objdump -p -T`."""
  references = dump.partition("Version References:")[2].partition("DYNAMIC SYMBOL TABLE:")[0]
  too_new = {
    family: version
    for family, version in re.findall(r"\b(GLIBC|GCC)_([\d.]+)$", references, re.MULTILINE)
    if tuple(map(int, version.split("."))) > _NEWEST_SYMBOL_VERSIONS[family]
  }
  # A process can have only one unwinder, and glibc ends threads with the system's. So our libgcc is
  # only for a library that wants its newer arithmetic and does not unwind, such as Highway.
  own_libgcc = "_Unwind_" not in dump and too_new.pop("GCC", None)
  if too_new:
    family, version = too_new.popitem()
    raise BundleError(f"{name} needs {family}_{version}, which {PLATFORM} does not promise")
  needed = re.findall(r"^ +NEEDED +(\S+)$", dump, re.MULTILINE)
  return [n for n in needed if not _SYSTEM_LIBRARIES.fullmatch(n) and (own_libgcc or n != _LIBGCC)]


def _private_name(name: str, library: Path) -> str:
  """The loader reuses any loaded library of the same name, so ours get names that nobody has."""
  stem, so, version = name.partition(".so")
  return f"{stem}-headrace-{hashlib.sha256(library.read_bytes()).hexdigest()[:8]}{so}{version}"


def bundle(libraries: list[Path], folder: Path, toolchain: Path) -> list[Path]:
  """Copies what `libraries` need into `folder`, and rewrites them in place to load it from there.

  Returns:
    The toolchain's files that were copied.
  """
  folder.mkdir(parents=True, exist_ok=True)
  location = {library.name: library for library in libraries}  # By the name that others ask for.
  originals = []
  pending = list(libraries)
  while pending:
    library = pending.pop()
    dump = _run(toolchain / "bin" / "x86_64-conda-linux-gnu-objdump", "-p", "-T", library)
    needed = libraries_to_bundle(library.name, dump)
    for name in needed:
      if name not in location:
        original = toolchain / "lib" / name
        if not original.exists():
          raise BundleError(f"{library.name} needs {name}, which is not in {original.parent}")
        originals.append(original.resolve())
        location[name] = shutil.copyfile(original, folder / _private_name(name, original))
        pending.append(location[name])
    _rewrite(library, {name: location[name] for name in needed}, toolchain)
  return originals


def _rewrite(library: Path, needed: dict[str, Path], toolchain: Path) -> None:
  # Strip comes first: it can corrupt a file whose segments patchelf has moved.
  _run(toolchain / "bin" / "x86_64-conda-linux-gnu-strip", "--strip-unneeded", library)
  # conda writes its prefix into the file names of assertions. A string must keep its length.
  image = library.read_bytes().replace(bytes(toolchain), b"/" * len(bytes(toolchain)))
  library.write_bytes(elf.weaken_unique_symbols(image))

  patchelf = toolchain / "bin" / "patchelf"
  renames = [word for name, new in needed.items() for word in ("--replace-needed", name, new.name)]
  _run(patchelf, "--set-soname", library.name, *renames, library)
  folders = {os.path.relpath(path.parent, library.parent) for path in needed.values()} or {"."}
  search_path = ":".join(f"$ORIGIN/{folder}" for folder in sorted(folders))
  # RPATH, unlike RUNPATH, wins over a libtensorflow.so in LD_LIBRARY_PATH.
  _run(patchelf, "--force-rpath", "--set-rpath", search_path, library)
