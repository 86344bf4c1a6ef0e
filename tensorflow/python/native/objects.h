// Python objects, errors and the GIL, as C++ sees them.
//
// Everything in this folder needs the GIL, and reports a failure by throwing PythonError.

#ifndef TENSORFLOW_PYTHON_NATIVE_OBJECTS_H_
#define TENSORFLOW_PYTHON_NATIVE_OBJECTS_H_

#include <Python.h>

#include <exception>
#include <memory>
#include <typeinfo>

#include "tensorflow/c/c_api.h"

namespace headrace::python {

// Thrown once a Python exception has been set.
struct PythonError : std::exception {};

// Sets and throws an exception; the format is PyErr_Format's.
template <typename... Args>
[[noreturn]] void Raise(PyObject* type, const char* format, Args... args) {
  PyErr_Format(type, format, args...);
  throw PythonError();
}

// Makes sure that a Python exception stands for `error`, before control returns to Python.
void SetPythonError(const std::exception& error);

template <auto Delete>
struct Deleter {
  template <typename T>
  void operator()(T* pointer) const {
    Delete(pointer);
  }
};

// A strong reference.
using Ref = std::unique_ptr<PyObject, Deleter<Py_DecRef>>;
using OwnedBuffer = std::unique_ptr<TF_Buffer, Deleter<TF_DeleteBuffer>>;
using OwnedTensor = std::unique_ptr<TF_Tensor, Deleter<TF_DeleteTensor>>;

// Takes the new reference that a call of Python's API returned, or throws if the call failed.
inline Ref Own(PyObject* result) {
  if (result == nullptr) throw PythonError();
  return Ref(result);
}

inline Ref Share(PyObject* borrowed) { return Ref(Py_NewRef(borrowed)); }
inline Ref None() { return Share(Py_None); }

template <typename... Args>
Ref Call(PyObject* function, Args*... args) {
  return Own(PyObject_CallFunctionObjArgs(function, args..., nullptr));
}

Ref Import(const char* module, const char* name);

// Calls `visit` with each item of an iterable.
template <typename Visit>
void ForEach(PyObject* iterable, Visit visit) {
  const Ref iterator = Own(PyObject_GetIter(iterable));
  while (const Ref item{PyIter_Next(iterator.get())}) visit(item.get());
  if (PyErr_Occurred()) throw PythonError();
}

// A TF_Status for one or more calls.
class Status {
 public:
  operator TF_Status*() const { return status_.get(); }

  // Raises the `tf.errors` class of a failure.
  void Check() const;

 private:
  std::unique_ptr<TF_Status, Deleter<TF_DeleteStatus>> status_{TF_NewStatus()};
};

// Lets other Python threads run for as long as it lives.
class GilRelease {
 public:
  GilRelease() : thread_(PyEval_SaveThread()) {}
  GilRelease(const GilRelease&) = delete;
  ~GilRelease() { Reacquire(); }

  // Runs the handlers of pending signals. Returns false once one has raised an exception.
  bool HandleSignals();

  bool interrupted() const { return interrupted_; }

 private:
  void Reacquire();

  PyThreadState* thread_;
  bool interrupted_ = false;
};

// While one lives, this thread's waits in the C API run the handlers of signals, and end if one
// raises an exception. `released` is null if the thread holds the GIL, and then other threads get
// a turn at those times.
class SignalsInterrupt {
 public:
  explicit SignalsInterrupt(GilRelease* released);
  SignalsInterrupt(const SignalsInterrupt&) = delete;
  ~SignalsInterrupt();
};

// A handle is a pointer with its type, which is checked when Python passes it back.
PyObject* HandleType();
Ref NewHandle(const void* pointer, const std::type_info& type);  // None for a null pointer.
void* HandlePointer(PyObject* handle, const std::type_info& type);

}  // namespace headrace::python

#endif  // TENSORFLOW_PYTHON_NATIVE_OBJECTS_H_
