"""util/check_wheel.sh runs this against the installed wheel as well."""

import os
import subprocess
import sys

import tensorflow as tf

COMPILER = os.environ.get("HEADRACE_TEST_CC", f"{sys.prefix}/bin/x86_64-conda-linux-gnu-gcc")
PROGRAM = r"""
#include <stdio.h>
#include "tensorflow/c/c_api.h"

int main(void) {
  TF_Graph* graph = TF_NewGraph();
  TF_Status* status = TF_NewStatus();
  TF_OperationDescription* x = TF_NewOperation(graph, "Placeholder", "x");
  TF_SetAttrType(x, "dtype", TF_FLOAT);
  printf("%s %s", TF_Version(), TF_OperationOpType(TF_FinishOperation(x, status)));
  return TF_GetCode(status);
}
"""


def test_flags_build_a_c_program(tmp_path):
  flags = [*tf.sysconfig.get_compile_flags(), *tf.sysconfig.get_link_flags()]
  # A cross linker looks for a checkout's libraries under its sysroot, whatever their RPATH says.
  flags.append(f"-Wl,-rpath-link,{sys.prefix}/lib")
  command = [COMPILER, "-xc", "-", "-std=c99", "-Wall", "-Werror", "-o", tmp_path / "main", *flags]
  subprocess.run(command, input=PROGRAM, text=True, check=True)
  assert subprocess.check_output(tmp_path / "main", text=True) == f"{tf.__version__} Placeholder"
