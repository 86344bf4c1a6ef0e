#include "tensorflow/python/native/arrays.h"

#include <algorithm>
#include <cstring>

#include "tensorflow/python/native/conversions.h"

namespace headrace::python {
namespace {

struct TypeName {
  TF_DataType type;
  const char* numpy;
  const char* field = nullptr;  // For a type that NumPy lacks: the field of a structured dtype.
};

constexpr TypeName kTypeNames[] = {
    {TF_FLOAT, "f4"},
    {TF_DOUBLE, "f8"},
    {TF_HALF, "f2"},
    {TF_COMPLEX64, "c8"},
    {TF_COMPLEX128, "c16"},
    {TF_INT8, "i1"},
    {TF_INT16, "i2"},
    {TF_INT32, "i4"},
    {TF_INT64, "i8"},
    {TF_UINT8, "u1"},
    {TF_UINT16, "u2"},
    {TF_UINT32, "u4"},
    {TF_UINT64, "u8"},
    {TF_BOOL, "?"},
    {TF_QINT8, "i1", "qint8"},
    {TF_QINT16, "i2", "qint16"},
    {TF_QINT32, "i4", "qint32"},
    {TF_QUINT8, "u1", "quint8"},
    {TF_QUINT16, "u2", "quint16"},
    {TF_BFLOAT16, "u2", "bfloat16"},
};

// What NumPy has for one type of number. All null for other types.
struct NumberType {
  PyObject* dtype;
  PyObject* scalar_class;
  // An array of one element. Writing to it and reading it back is the quickest way to a scalar.
  PyObject* cell;
  void* cell_data;
};

// These references are never released, like the module that holds them.
struct {
  PyObject* ndarray;
  PyObject* dtype_attribute;
  PyObject* type_of_dtype;
  PyObject* memory_class;
  NumberType numbers[TF_UINT64 + 1];
} numpy;

const NumberType& NumberTypeOf(TF_DataType type) {
  return numpy.numbers[type > 0 && type <= TF_UINT64 ? type : 0];
}

// Lends a tensor's memory to the array that is made over it.
struct TensorMemory {
  PyObject base;
  TF_Tensor* tensor;
};

int LendMemory(PyObject* self, Py_buffer* view, int flags) {
  const TF_Tensor* tensor = reinterpret_cast<TensorMemory*>(self)->tensor;
  return PyBuffer_FillInfo(view, self, TF_TensorData(tensor), TF_TensorByteSize(tensor),
                           /*readonly=*/0, flags);
}

void DeleteMemory(PyObject* self) {
  PyTypeObject* type = Py_TYPE(self);
  TF_DeleteTensor(reinterpret_cast<TensorMemory*>(self)->tensor);
  PyObject_Free(self);
  Py_DECREF(type);
}

Ref NewMemoryClass() {
  static PyType_Slot slots[] = {
      {Py_bf_getbuffer, reinterpret_cast<void*>(LendMemory)},
      {Py_tp_dealloc, reinterpret_cast<void*>(DeleteMemory)},
      {0, nullptr},
  };
  static PyType_Spec spec = {"tensorflow.python.pywrap_tensorflow.TensorMemory",
                             sizeof(TensorMemory), 0,
                             Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
  return Own(PyType_FromSpec(&spec));
}

OwnedTensor Allocated(TF_Tensor* tensor) {
  if (tensor == nullptr) throw std::bad_alloc();
  return OwnedTensor(tensor);
}

// The value lives in a bytes object, which is much quicker to get than aligned memory.
template <typename T>
BorrowedTensor ScalarTensor(TF_DataType type, T value) {
  Ref bytes = ToPython(std::string_view(reinterpret_cast<const char*>(&value), sizeof value));
  char* data = PyBytes_AsString(bytes.get());
  return {std::move(bytes),
          Allocated(TF_NewTensor(type, nullptr, 0, data, sizeof value, nullptr, nullptr))};
}

// Holds no tensor unless the elements are aligned and in row-major order.
BorrowedTensor BorrowIfDense(PyObject* array, TF_DataType type) {
  Py_buffer view;
  if (PyObject_GetBuffer(array, &view, PyBUF_STRIDES) != 0) throw PythonError();
  const uintptr_t alignment = std::min<uintptr_t>(TF_DataTypeSize(type), alignof(double));
  OwnedTensor tensor;
  if (PyBuffer_IsContiguous(&view, 'C') &&
      (reinterpret_cast<uintptr_t>(view.buf) & (alignment - 1)) == 0) {
    tensor.reset(TF_NewTensor(type, view.shape, view.ndim, view.buf, view.len, nullptr, nullptr));
  }
  PyBuffer_Release(&view);  // NumPy keeps the memory in place for as long as the array is held.
  return {Share(array), std::move(tensor)};
}

OwnedTensor EncodeStrings(PyObject* array) {
  const Shape shape = ShapeFrom(Own(PyObject_GetAttrString(array, "shape")).get());
  const Ref flat = Own(PyObject_CallMethod(array, "ravel", nullptr));
  const BytesList strings =
      BytesListFrom(Own(PyObject_CallMethod(flat.get(), "tolist", nullptr)).get());
  const size_t count = strings.data.size();
  size_t encoded_size = 0;
  for (const size_t length : strings.lengths) encoded_size += TF_StringEncodedSize(length);

  OwnedTensor tensor = Allocated(TF_AllocateTensor(TF_STRING, shape.dims.data(), shape.rank,
                                                   count * sizeof(uint64_t) + encoded_size));
  auto* offsets = static_cast<uint64_t*>(TF_TensorData(tensor.get()));
  char* encoded = reinterpret_cast<char*>(offsets + count);
  const Status status;
  for (size_t i = 0, offset = 0; i < count; ++i) {
    offsets[i] = offset;
    offset += TF_StringEncode(static_cast<const char*>(strings.data[i]), strings.lengths[i],
                              encoded + offset, encoded_size - offset, status);
  }
  return tensor;
}

Ref DecodeString(const TF_Tensor* tensor, int64_t index, const Status& status) {
  const auto* offsets = static_cast<const uint64_t*>(TF_TensorData(tensor));
  const char* end = reinterpret_cast<const char*>(offsets) + TF_TensorByteSize(tensor);
  const char* encoded =
      reinterpret_cast<const char*>(offsets + TF_TensorElementCount(tensor)) + offsets[index];
  const char* data = nullptr;
  size_t length = 0;
  TF_StringDecode(encoded, end - encoded, &data, &length, status);
  status.Check();
  return ToPython(std::string_view(data, length));
}

Ref ShapeTuple(const TF_Tensor* tensor) {
  const int rank = TF_NumDims(tensor);
  Ref shape = Own(PyTuple_New(rank));
  for (int i = 0; i < rank; ++i) {
    PyTuple_SetItem(shape.get(), i, ToPython(TF_Dim(tensor, i)).release());
  }
  return shape;
}

Ref StringArray(const TF_Tensor* tensor) {
  const Status status;
  const Ref strings = List(TF_TensorElementCount(tensor),
                           [&](int64_t i) { return DecodeString(tensor, i, status); });
  const Ref flat =
      Own(PyObject_CallFunction(Import("numpy", "array").get(), "Os", strings.get(), "O"));
  return Own(PyObject_CallMethod(flat.get(), "reshape", "(O)", ShapeTuple(tensor).get()));
}

}  // namespace

void InitializeArrays() {
  numpy.ndarray = Import("numpy", "ndarray").release();
  numpy.dtype_attribute = Own(PyUnicode_InternFromString("dtype")).release();
  numpy.type_of_dtype = Own(PyDict_New()).release();
  numpy.memory_class = NewMemoryClass().release();
  const Ref new_dtype = Import("numpy", "dtype");
  for (const TypeName& name : kTypeNames) {
    const Ref description = name.field == nullptr
                                ? ToPython(name.numpy)
                                : Own(Py_BuildValue("[(ss)]", name.field, name.numpy));
    NumberType& number = numpy.numbers[name.type];
    number.dtype = Call(new_dtype.get(), description.get()).release();
    if (PyDict_SetItem(numpy.type_of_dtype, number.dtype, ToPython(name.type).get()) != 0) {
      throw PythonError();
    }
    if (name.field != nullptr) continue;  // A structured scalar would be a view of the cell.
    number.scalar_class = Own(PyObject_GetAttrString(number.dtype, "type")).release();
    number.cell = Call(numpy.ndarray, ToPython(1).get(), number.dtype).release();
    number.cell_data = TF_TensorData(BorrowIfDense(number.cell, name.type).tensor.get());
  }
}

BorrowedTensor TensorFrom(PyObject* value) {
  Ref array = reinterpret_cast<PyObject*>(Py_TYPE(value)) == numpy.ndarray
                  ? Share(value)
                  : Call(Import("numpy", "asarray").get(), value);
  const Ref dtype = Own(PyObject_GetAttr(array.get(), numpy.dtype_attribute));
  PyObject* const known_type = PyDict_GetItem(numpy.type_of_dtype, dtype.get());
  if (known_type == nullptr) {
    const Ref kind = Own(PyObject_GetAttrString(dtype.get(), "kind"));
    if (std::strchr("OSU", *TextFrom(kind.get())) == nullptr) {
      Raise(PyExc_TypeError, "No tensor holds elements of %R", dtype.get());
    }
    return {nullptr, EncodeStrings(array.get())};
  }
  const auto type = From<TF_DataType>(known_type);
  BorrowedTensor result = BorrowIfDense(array.get(), type);
  if (result.tensor != nullptr) return result;
  result = BorrowIfDense(Own(PyObject_CallMethod(array.get(), "copy", nullptr)).get(), type);
  if (result.tensor == nullptr) throw std::bad_alloc();
  return result;
}

void TensorList::Add(BorrowedTensor tensor) {
  tensors.push_back(tensor.tensor.get());
  owners.push_back(std::move(tensor));
}

TensorList TensorListFrom(PyObject* arrays) {
  TensorList list;
  ForEach(arrays, [&](PyObject* array) { list.Add(TensorFrom(array)); });
  return list;
}

BorrowedTensor TensorIfReady(PyObject* value, TF_DataType type) {
  const NumberType& number = NumberTypeOf(type);
  PyObject* const value_class = reinterpret_cast<PyObject*>(Py_TYPE(value));
  if (value_class == number.scalar_class) return BorrowIfDense(value, type);
  if (value_class == numpy.ndarray) {
    const bool matches = Own(PyObject_GetAttr(value, numpy.dtype_attribute)).get() == number.dtype;
    return matches ? BorrowIfDense(value, type) : BorrowedTensor();
  }
  if (PyFloat_CheckExact(value)) {
    if (type == TF_FLOAT) return ScalarTensor(type, From<float>(value));
    if (type == TF_DOUBLE) return ScalarTensor(type, PyFloat_AsDouble(value));
  } else if (PyLong_CheckExact(value)) {
    int overflow = 0;
    const int64_t integer = PyLong_AsLongLongAndOverflow(value, &overflow);
    const auto narrow = static_cast<int32_t>(integer);
    if (type == TF_INT64 && !overflow) return ScalarTensor(type, integer);
    if (type == TF_INT32 && !overflow && narrow == integer) return ScalarTensor(type, narrow);
  } else if (PyBool_Check(value) && type == TF_BOOL) {
    return ScalarTensor(type, value == Py_True);
  }
  return {};
}

Ref ToArray(OwnedTensor tensor) {
  if (tensor == nullptr) return None();
  const TF_DataType type = TF_TensorType(tensor.get());
  if (type == TF_STRING) return StringArray(tensor.get());
  PyObject* const dtype = NumberTypeOf(type).dtype;
  if (dtype == nullptr) Raise(PyExc_TypeError, "No array holds elements of DataType %d", type);

  const Ref shape = ShapeTuple(tensor.get());
  if (TF_TensorByteSize(tensor.get()) == 0) return Call(numpy.ndarray, shape.get(), dtype);
  const Ref memory =
      Own(PyType_GenericAlloc(reinterpret_cast<PyTypeObject*>(numpy.memory_class), 0));
  reinterpret_cast<TensorMemory*>(memory.get())->tensor = tensor.release();
  return Call(numpy.ndarray, shape.get(), dtype, memory.get());
}

Ref ToArrayOrScalar(OwnedTensor tensor) {
  if (TF_NumDims(tensor.get()) > 0) return ToArray(std::move(tensor));
  const NumberType& number = NumberTypeOf(TF_TensorType(tensor.get()));
  if (number.cell == nullptr) {
    return Own(PyObject_GetItem(ToArray(std::move(tensor)).get(), Tuple().get()));
  }
  std::memcpy(number.cell_data, TF_TensorData(tensor.get()), TF_TensorByteSize(tensor.get()));
  return Own(PySequence_GetItem(number.cell, 0));
}

}  // namespace headrace::python
