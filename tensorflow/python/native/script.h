// The parts of answering a PyFunc node that SWIG cannot derive from the C API.

#ifndef TENSORFLOW_PYTHON_NATIVE_SCRIPT_H_
#define TENSORFLOW_PYTHON_NATIVE_SCRIPT_H_

#include "tensorflow/c/c_api_extensions.h"
#include "tensorflow/python/native/objects.h"

namespace headrace::python {

// Accepts calls until the interpreter begins to shut down.
void AcceptScriptCalls();

Ref ScriptCallTakeArguments(TF_ScriptCall* call);

}  // namespace headrace::python

#endif  // TENSORFLOW_PYTHON_NATIVE_SCRIPT_H_
