#include "tensorflow/python/native/waits.h"

#include <string>
#include <vector>

#include "tensorflow/c/c_api_extensions.h"
#include "tensorflow/python/native/conversions.h"

namespace headrace::python {
namespace {

template <typename Wait>
void WaitInterruptibly(Wait wait) {
  const Status status;
  bool interrupted = false;
  {
    GilRelease released;
    const SignalsInterrupt signals(&released);
    wait(status);
    interrupted = released.interrupted();
  }
  if (interrupted) throw PythonError();
  status.Check();
}

}  // namespace

void Reset(const TF_SessionOptions* options, PyObject* containers) {
  std::vector<std::string> names;
  ForEach(containers, [&](PyObject* name) { names.emplace_back(BytesFrom(name)); });
  std::vector<const char*> texts;
  for (const std::string& name : names) texts.push_back(name.c_str());
  WaitInterruptibly(
      [&](TF_Status* status) { TF_Reset(options, texts.data(), texts.size(), status); });
}

void ServerJoin(TF_Server* server) {
  WaitInterruptibly([&](TF_Status* status) { TF_ServerJoin(server, status); });
}

TF_DeviceList* SessionListDevices(TF_Session* session) {
  TF_DeviceList* devices = nullptr;
  WaitInterruptibly([&](TF_Status* status) { devices = TF_SessionListDevices(session, status); });
  return devices;
}

Ref SessionPRunSetup(TF_Session* session, PyObject* feeds, PyObject* fetches, PyObject* targets) {
  const auto inputs = ListFrom<TF_Output>(feeds);
  const auto outputs = ListFrom<TF_Output>(fetches);
  const auto opers = ListFrom<const TF_Operation*>(targets);
  const char* handle = nullptr;
  WaitInterruptibly([&](TF_Status* status) {
    TF_SessionPRunSetup(session, inputs.data(), inputs.size(), outputs.data(), outputs.size(),
                        opers.data(), opers.size(), &handle, status);
  });
  const std::unique_ptr<const char, Deleter<TF_DeletePRunHandle>> owned(handle);
  return Own(PyUnicode_FromString(handle));
}

}  // namespace headrace::python
