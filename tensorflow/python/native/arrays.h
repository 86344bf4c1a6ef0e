// Between NumPy arrays and tensors, by the buffer protocol, so that one build suits every NumPy.

#ifndef TENSORFLOW_PYTHON_NATIVE_ARRAYS_H_
#define TENSORFLOW_PYTHON_NATIVE_ARRAYS_H_

#include <vector>

#include "tensorflow/python/native/objects.h"

namespace headrace::python {

// Imports NumPy. Call it once, before anything else here.
void InitializeArrays();

// A tensor with the object whose memory it uses, if any.
struct BorrowedTensor {
  Ref owner;
  OwnedTensor tensor;
};

// Takes any array or NumPy scalar. Copies only strings, and numbers that are not laid out densely.
BorrowedTensor TensorFrom(PyObject* array);

// Tensors as the array that the C API takes.
struct TensorList {
  void Add(BorrowedTensor tensor);

  std::vector<BorrowedTensor> owners;
  std::vector<TF_Tensor*> tensors;
};
TensorList TensorListFrom(PyObject* arrays);

// The quick way for a dense array or NumPy scalar of exactly `type`, and for a Python number that
// suits it. For any other value the result holds no tensor.
BorrowedTensor TensorIfReady(PyObject* value, TF_DataType type);

// A writable array that keeps the tensor's memory; None for a null tensor.
Ref ToArray(OwnedTensor tensor);

// The same, but a tensor of rank 0 becomes a NumPy scalar, or bytes.
Ref ToArrayOrScalar(OwnedTensor tensor);

}  // namespace headrace::python

#endif  // TENSORFLOW_PYTHON_NATIVE_ARRAYS_H_
