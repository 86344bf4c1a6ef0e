#include "tensorflow/python/native/script.h"

#include <utility>
#include <vector>

#include "tensorflow/python/native/arrays.h"
#include "tensorflow/python/native/conversions.h"

namespace headrace::python {

// Py_IsInitialized needs no GIL, and turns false when daemon threads can no longer run.
void AcceptScriptCalls() { TF_AcceptScriptCalls(Py_IsInitialized); }

Ref ScriptCallTakeArguments(TF_ScriptCall* call) {
  const int count = TF_ScriptCallNumArguments(call);
  std::vector<TF_Tensor*> tensors(count);
  const Status status;
  TF_ScriptCallTakeArguments(call, tensors.data(), status);
  status.Check();
  std::vector<OwnedTensor> arguments(tensors.begin(), tensors.end());
  return List(count, [&](int64_t i) { return ToArrayOrScalar(std::move(arguments[i])); });
}

}  // namespace headrace::python
