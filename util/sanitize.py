"""Builds the whole tree with a sanitizer, and runs tests, Python or a fuzzer on the result."""

from __future__ import annotations

import argparse
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import configure
import environment
import stage
from configure import LOCAL, ROOT

_TARGET = "x86_64-conda-linux-gnu"
_SETTINGS = ROOT / "util" / "sanitizers"
_LIBRARIES = ("tensorflow/libtensorflow.so", "tensorflow/python/pywrap_tensorflow.abi3.so")
_FUZZER = "tensorflow/tools/fuzz/parsers/fuzzer"

_FLAGS = {
  "address": [
    "-fsanitize=address,undefined",
    # The first three fault anyway, or are the address sanitizer's to find. Cast leaves a float that
    # fits no integer to the processor, as TensorFlow does.
    "-fno-sanitize=null,object-size,function,float-cast-overflow",
    "-fsanitize-address-use-after-return=never",
  ],
  "thread": ["-fsanitize=thread"],
}
_RUNTIMES = {"address": "asan", "thread": "tsan"}
# What the fuzzers are steered through. Counters elsewhere would only slow them.
_COVERED = (
  "^//tensorflow/(compiler/graph:|core/common_runtime:|"
  "core/(distributed_runtime/rpc|framework|graph|kernels/(data|parsing)|lib|ops|util)[:/])"
)

# Bazel's compiler: Clang with GCC's headers and libraries, less the flags that only GCC takes.
_COMPILER = """\
#!/bin/bash
for flag; do
  [[ $flag == -fvect-cost-model=* ]] || flags+=("$flag")
done
exec {clang} {flags} -isystem "$(dirname "$0")" "${{flags[@]}}"
"""


class Build:
  """An instrumented build. It has a Bazel server and outputs of its own, beside the usual ones."""

  def __init__(self, mode: str) -> None:
    configure.configure()
    self._mode = mode
    self._clang = environment.provision("sanitize")
    self._folder = LOCAL / "sanitize" / mode
    self._runtime = next(self._clang.glob(f"lib/clang/*/lib/*/libclang_rt.{_RUNTIMES[mode]}*.so"))

  def _compiler(self) -> Path:
    """Returns a script whose path changes with its settings, which Bazel would not notice."""
    toolchain = (LOCAL / "toolchain").resolve()
    flags = [
      "--no-default-config",
      f"--target={_TARGET}",
      f"--gcc-toolchain={toolchain}",
      f"--sysroot={toolchain}/{_TARGET}/sysroot",
      f"-B{toolchain}/{_TARGET}/bin",
      "-Qunused-arguments",
    ]
    files = {name: (_SETTINGS / name).read_text() for name in ("ignored.txt", "prelude.h")}
    files["clang"] = _COMPILER.format(clang=self._clang / "bin/clang-22", flags=shlex.join(flags))
    digest = hashlib.sha256(repr(files).encode()).hexdigest()[:12]
    folder = environment.cache_folder() / "sanitize" / digest
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
      if not (folder / name).exists():
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)
    return folder / "clang"

  def _options(self, find_leaks: bool, largest_mb: int = 0) -> dict[str, str]:
    """Returns the sanitizers' variables. The caller's own settings come last, and so prevail."""
    symbolizer = f"external_symbolizer_path={self._clang}/bin/llvm-symbolizer-22"
    common = f"{symbolizer}:halt_on_error=1:allocator_may_return_null=1"
    options = {
      "ASAN_OPTIONS": f"{common}:detect_leaks={find_leaks:d}:detect_container_overflow=0",
      "TSAN_OPTIONS": f"{common}:suppressions={_SETTINGS}/threads.txt",
      "UBSAN_OPTIONS": f"{common}:print_stacktrace=1:suppressions={_SETTINGS}/undefined.txt",
    }
    options["TSAN_OPTIONS"] += ":ignore_noninstrumented_modules=1"
    # The libraries' checks of indices end in a trap or an abort, whose stack is wanted too.
    options["ASAN_OPTIONS"] += ":handle_sigill=1:handle_abort=1:verify_asan_link_order=0"
    options["ASAN_OPTIONS"] += f":max_allocation_size_mb={largest_mb}"
    return {name: f"{value}:{os.getenv(name, '')}" for name, value in options.items()}

  def _preload(self) -> str:
    """Returns $LD_PRELOAD, where the first library to define a function prevails."""
    standard = f"{(LOCAL / 'toolchain').resolve()}/lib/libstdc++.so.6"
    if self._mode == "address":  # Its own `new` would abort where the standard one throws.
      return f"{standard}:{self._runtime}"
    return f"{self._runtime}:{standard}"

  def bazel(self, verb: str, *arguments: str) -> None:
    compiler = self._compiler()
    compile_flags = [
      *_FLAGS[self._mode],
      *["-O1", "-gline-tables-only", "-fno-omit-frame-pointer", "-w"],
      *["-U_FORTIFY_SOURCE", "-D_GLIBCXX_ASSERTIONS", f"-include{compiler.parent}/prelude.h"],
      f"-fsanitize-ignorelist={compiler.parent}/ignored.txt",
      "-fclang-abi-compat=17",  # Later versions mangle some templates otherwise than GCC.
    ]
    link_flags = [*_FLAGS[self._mode], "-shared-libsan", f"-Wl,-rpath,{self._runtime.parent}"]
    flags = [
      f"--repo_env=CC={compiler}",
      f"--symlink_prefix={self._folder.relative_to(ROOT)}/bazel-",
      *[f"--copt={flag}" for flag in compile_flags],
      *[f"--linkopt={flag}" for flag in link_flags],
      *[f"--test_env={name}={value}" for name, value in self._options(find_leaks=True).items()],
      "--test_timeout=1800",
      *[f"--run_under=env LD_PRELOAD={self._preload()}"] * (self._mode == "address"),
      *shlex.split(os.getenv("HEADRACE_BAZEL_FLAGS", "")),
    ]
    if self._mode == "address":
      flags.append(f"--per_file_copt={_COVERED}@-fsanitize=fuzzer-no-link")
    checkout = hashlib.sha256(bytes(ROOT)).hexdigest()[:12]
    base = (LOCAL / "bazel").resolve() / "share" / "bazel" / f"{self._mode}-{checkout}"
    command = [f"{ROOT}/tools/bazel", f"--output_base={base}", verb, *flags, *arguments]
    if status := subprocess.run(command, stdout=sys.stderr).returncode:
      sys.exit(status)

  def _outputs(self, *paths: str) -> list[Path]:
    labels = ["//" + ":".join(path.rsplit("/", 1)) for path in paths]
    self.bazel("build", *labels, "--show_result=0", "--ui_event_filters=-info")
    return [self._folder / "bazel-bin" / path for path in paths]

  def python(self, arguments: list[str]) -> None:
    """Becomes Python, in a copy of the package that has the instrumented libraries."""
    stage.stage()  # The generated modules are the usual build's.
    libraries = self._outputs(*_LIBRARIES)
    tree = self._folder / "tree"
    shutil.rmtree(tree, ignore_errors=True)
    for name in ("headrace", "tensorflow", "util"):
      shutil.copytree(ROOT / name, tree / name, copy_function=os.link)
    os.link(ROOT / "pyproject.toml", tree / "pyproject.toml")
    for path, library in zip(_LIBRARIES, libraries):
      (tree / path).unlink()
      shutil.copy(library, tree / path)
    toolchain = (LOCAL / "toolchain").resolve()
    variables = {
      **self._options(find_leaks=False),  # Python leaves much unfreed.
      "LD_PRELOAD": self._preload(),
      "PYTHONNOUSERSITE": "1",
      "PYTHONPATH": str(tree),
    }
    os.chdir(tree)
    python = f"{toolchain}/bin/python"
    os.execve(python, [python, *arguments], os.environ | variables)

  def fuzz(self, target: str, flags: list[str]) -> None:
    """Becomes the fuzzer, in a folder that keeps the target's corpus and findings."""
    (fuzzer,) = self._outputs(_FUZZER)
    folder = self._folder / "fuzz" / target
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    # A few bytes may rightly describe a huge tensor. Filling it would waste the fuzzer's time.
    variables = {**self._options(find_leaks=True, largest_mb=64), "LD_PRELOAD": self._preload()}
    if all(flag.startswith("-") for flag in flags):  # Otherwise they name inputs to replay.
      flags = ["-max_total_time=600", "-timeout=20", "-print_final_stats=1", *flags, "corpus"]
    os.execve(fuzzer, [str(fuzzer), f"--target={target}", *flags], os.environ | variables)


def main() -> None:
  parser = argparse.ArgumentParser(
    prog="tools/sanitize",
    description=__doc__,
    formatter_class=argparse.RawDescriptionHelpFormatter,
    epilog="""commands:
  test [TARGET...]       the back end's C++ tests, by default all; takes Bazel's flags too
  build TARGET...        only builds
  python ARGS            Python, in a copy of the checkout; so give other files by absolute path
  fuzz TARGET [FLAG...]  a parser's fuzzer, in address mode; takes libFuzzer's flags

$HEADRACE_BAZEL_FLAGS, such as --jobs=1, go to every build.""",
  )
  parser.add_argument("mode", choices=_FLAGS, help="address includes UndefinedBehaviorSanitizer")
  parser.add_argument("command", choices=["test", "build", "python", "fuzz"])
  parser.add_argument("arguments", nargs=argparse.REMAINDER)
  options = parser.parse_args()
  arguments = options.arguments
  if options.command == "fuzz" and (options.mode != "address" or not arguments):
    parser.error("fuzzing takes the form: address fuzz TARGET [FLAG...]")

  build = Build(options.mode)
  if options.command == "python":
    build.python(arguments)
  elif options.command == "fuzz":
    build.fuzz(arguments[0], arguments[1:])
  elif options.command == "test" and all(argument.startswith("-") for argument in arguments):
    # The C++ API's wrappers are generated by a plain Python, which cannot load such a library.
    targets = ["//tensorflow/...", "-//tensorflow/cc/..."]
    build.bazel("test", "--build_tests_only", *arguments, "--", *targets)
  else:
    build.bazel(options.command, *arguments)


if __name__ == "__main__":
  try:
    main()
  except KeyboardInterrupt:
    sys.exit(130)
