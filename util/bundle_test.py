"""Bundles two tiny libraries that need libstdc++, and loads the result."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bundle
import elf
import wheel_contents
from configure import LOCAL

TOOLCHAIN = (LOCAL / "toolchain").resolve()

# The static of an inline function is what GCC makes STB_GNU_UNIQUE.
CORE = """
inline int& Count() { static int count; return count; }
extern "C" int Next() { try { throw ++Count(); } catch (int count) { return count; } }
"""
MODULE = 'extern "C" int Next(); extern "C" int Tenfold() { return 10 * Next(); }'


def binutil(name, *arguments, **options):
  command = [TOOLCHAIN / "bin" / f"x86_64-conda-linux-gnu-{name}", *arguments]
  return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def compile_library(path, source, *flags):
  path.parent.mkdir(parents=True, exist_ok=True)
  flags = ["-shared", "-fPIC", f"-Wl,-rpath,{TOOLCHAIN}/lib", *flags]
  binutil("g++", "-xc++", "-", "-o", path, *flags, input=source)
  return path


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
  """A bundled package that has since been moved, and the toolchain's files that went into it."""
  root = tmp_path_factory.mktemp("bundle") / "built"
  core = compile_library(root / "package/libcore.so", CORE)
  module = compile_library(root / "package/python/module.so", MODULE, f"-L{core.parent}", "-lcore")
  assert "UNIQUE" in binutil("readelf", "--dyn-syms", core)
  originals = bundle.bundle([module, core], root / "libs", TOOLCHAIN)
  return root.rename(root.with_name("moved elsewhere")), originals


def test_loads_only_its_own_libraries_wherever_it_is(bundled):
  root, _ = bundled
  script = "import ctypes, sys; print(ctypes.CDLL(sys.argv[1]).Tenfold(), *open('/proc/self/maps'))"
  command = [sys.executable, "-c", script, root / "package/python/module.so"]
  output = subprocess.check_output(command, text=True)
  assert output.startswith("10 ")
  assert f"{root}/libs/libstdc++-headrace-" in output
  assert "/libstdc++.so" not in output


def test_libraries_are_stripped_renamed_and_name_no_build_folder(bundled):
  root, _ = bundled
  libraries = list(root.rglob("*.so*"))
  assert len(libraries) == 3
  for library in libraries:
    report = binutil("readelf", "--wide", "--dynamic", "--sections", "--dyn-syms", library)
    assert f"Library soname: [{library.name}]" in report
    assert "UNIQUE" not in report
    assert ".symtab" not in report
    assert bytes(TOOLCHAIN) not in library.read_bytes()


def test_licenses_follow_the_libraries(bundled, tmp_path):
  _, originals = bundled
  highway = (TOOLCHAIN / "lib/libhwy.so").resolve()
  wheel_contents.copy_licenses([*originals, highway], TOOLCHAIN, tmp_path)
  assert "RUNTIME LIBRARY EXCEPTION" in (tmp_path / "libstdcxx/COPYING.RUNTIME").read_text()
  assert "Apache License" in (tmp_path / "libhwy/LICENSE").read_text()


def test_copies_of_a_library_keep_their_statics_apart(tmp_path):
  original = compile_library(tmp_path / "original.so", CORE)
  shutil.copy(original, tmp_path / "twin.so")
  (tmp_path / "weak.so").write_bytes(elf.weaken_unique_symbols(original.read_bytes()))
  script = "import ctypes, sys; print(*[ctypes.CDLL(name).Next() for name in sys.argv[1:]])"
  command = [sys.executable, "-c", script, original, tmp_path / "twin.so", tmp_path / "weak.so"]
  assert subprocess.check_output(command, text=True) == "1 2 1\n"


def test_a_missing_dependency_is_named(tmp_path):
  compile_library(tmp_path / "libstray.so", CORE)
  module = compile_library(tmp_path / "module.so", MODULE, f"-L{tmp_path}", "-lstray")
  with pytest.raises(bundle.BundleError, match="module.so needs libstray.so"):
    bundle.bundle([module], tmp_path / "libs", TOOLCHAIN)


def dump(version, symbol):
  return f"""
  NEEDED  libc.so.6
  NEEDED  libgcc_s.so.1
Version References:
  0x0 0x00 02 GLIBC_2.3.4
  0x0 0x00 03 {version}
DYNAMIC SYMBOL TABLE:
0000 DF *UND* 0000 {symbol}
"""


@pytest.mark.parametrize("version", ["GLIBC_2.29", "GCC_12.0.0"])
def test_too_new_a_system_is_refused(version):
  with pytest.raises(bundle.BundleError, match=f"libx.so needs {version}"):
    bundle.libraries_to_bundle("libx.so", dump(version, "_Unwind_Resume"))


def test_libgcc_is_bundled_only_for_new_arithmetic():
  assert bundle.libraries_to_bundle("x", dump("GLIBC_2.28", "_Unwind_Resume")) == []
  assert bundle.libraries_to_bundle("x", dump("GCC_3.4", "__popcountdi2")) == []
  assert bundle.libraries_to_bundle("x", dump("GCC_12.0.0", "__extendhfdf2")) == ["libgcc_s.so.1"]


def test_only_elf_is_rewritten():
  with pytest.raises(ValueError, match="ELF"):
    elf.weaken_unique_symbols(Path(__file__).read_bytes())
