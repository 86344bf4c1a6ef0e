#include "tensorflow/python/native/objects.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>

#include "tensorflow/c/c_api_extensions.h"

namespace headrace::python {
namespace {

struct Handle {
  PyObject base;
  const void* pointer;
  const std::type_info* type;
};

Handle* AsHandle(PyObject* object) {
  const bool is_handle = reinterpret_cast<PyObject*>(Py_TYPE(object)) == HandleType();
  return is_handle ? reinterpret_cast<Handle*>(object) : nullptr;
}

Py_hash_t HashHandle(PyObject* self) {
  // An allocation's lowest bits are zero.
  return static_cast<Py_hash_t>(reinterpret_cast<uintptr_t>(AsHandle(self)->pointer) >> 4);
}

PyObject* CompareHandles(PyObject* self, PyObject* other, int op) {
  if (AsHandle(other) == nullptr || (op != Py_EQ && op != Py_NE)) Py_RETURN_NOTIMPLEMENTED;
  return PyBool_FromLong((AsHandle(self)->pointer == AsHandle(other)->pointer) == (op == Py_EQ));
}

}  // namespace

void SetPythonError(const std::exception& error) {
  // The standard library throws for nothing else here than a lack of memory.
  if (dynamic_cast<const PythonError*>(&error) == nullptr) PyErr_NoMemory();
}

Ref Import(const char* module, const char* name) {
  return Own(PyObject_GetAttrString(Own(PyImport_ImportModule(module)).get(), name));
}

void Status::Check() const {
  const TF_Code code = TF_GetCode(*this);
  if (code == TF_OK) return;
  const char* text = TF_Message(*this);
  const Ref message = Own(PyUnicode_DecodeUTF8(text, std::strlen(text), "backslashreplace"));
  const Ref make = Import("tensorflow.python.framework.errors_impl", "from_status");
  const Ref error = Own(PyObject_CallFunction(make.get(), "iO", code, message.get()));
  PyErr_SetObject(reinterpret_cast<PyObject*>(Py_TYPE(error.get())), error.get());
  throw PythonError();
}

bool GilRelease::HandleSignals() {
  // Python runs handlers on the main thread alone, so others need not compete for the GIL.
  if (!interrupted_ && syscall(SYS_gettid) == getpid()) {
    Reacquire();
    interrupted_ = PyErr_CheckSignals() != 0;
    thread_ = PyEval_SaveThread();
  }
  return !interrupted_;
}

void GilRelease::Reacquire() {
  try {
    PyEval_RestoreThread(thread_);
  } catch (...) {
    // The interpreter is exiting, and ends this daemon thread by unwinding its stack. That would
    // release references without the GIL, so wait here for the process to end.
    for (;;) pause();
  }
}

SignalsInterrupt::SignalsInterrupt(GilRelease* released) {
  const auto should_cancel = [](void* arg) -> int {
    if (arg != nullptr) return !static_cast<GilRelease*>(arg)->HandleSignals();
    return PyErr_Occurred() != nullptr || !GilRelease().HandleSignals();
  };
  TF_SetShouldCancel(should_cancel, released);
}

SignalsInterrupt::~SignalsInterrupt() { TF_SetShouldCancel(nullptr, nullptr); }

PyObject* HandleType() {
  static PyType_Slot slots[] = {
      {Py_tp_hash, reinterpret_cast<void*>(HashHandle)},
      {Py_tp_richcompare, reinterpret_cast<void*>(CompareHandles)},
      {0, nullptr},
  };
  static PyType_Spec spec = {"tensorflow.python.pywrap_tensorflow.Handle", sizeof(Handle), 0,
                             Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
  static PyObject* const type = Own(PyType_FromSpec(&spec)).release();
  return type;
}

Ref NewHandle(const void* pointer, const std::type_info& type) {
  if (pointer == nullptr) return None();
  Ref object = Own(PyType_GenericAlloc(reinterpret_cast<PyTypeObject*>(HandleType()), 0));
  Handle* handle = AsHandle(object.get());
  handle->pointer = pointer;
  handle->type = &type;
  return object;
}

void* HandlePointer(PyObject* object, const std::type_info& type) {
  const Handle* handle = AsHandle(object);
  if (handle == nullptr || *handle->type != type) {
    Raise(PyExc_TypeError, "Expected a handle of C++ type %s, but got %R", type.name(), object);
  }
  return const_cast<void*>(handle->pointer);
}

}  // namespace headrace::python
