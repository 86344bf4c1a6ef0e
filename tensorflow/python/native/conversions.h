// Between the C API's arguments and Python's values. pywrap_tensorflow.pyi shows the result.

#ifndef TENSORFLOW_PYTHON_NATIVE_CONVERSIONS_H_
#define TENSORFLOW_PYTHON_NATIVE_CONVERSIONS_H_

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

#include "tensorflow/python/native/objects.h"

namespace headrace::python {

// A shape as the C API passes it: an unknown rank or size is -1.
struct Shape {
  int rank = -1;
  std::vector<int64_t> dims;
};

// ---- From Python ----

int64_t Int64From(PyObject* object);

// These point into `object`, which is bytes or a str.
std::string_view BytesFrom(PyObject* object);
const char* TextFrom(PyObject* object);

Shape ShapeFrom(PyObject* object);

template <typename T>
T From(PyObject* object) {
  if constexpr (std::is_same_v<T, const char*>) {
    return TextFrom(object);
  } else if constexpr (std::is_same_v<T, Shape>) {
    return ShapeFrom(object);
  } else if constexpr (std::is_pointer_v<T>) {
    using Mutable = std::remove_const_t<std::remove_pointer_t<T>>*;
    return static_cast<T>(HandlePointer(object, typeid(Mutable)));
  } else if constexpr (std::is_same_v<T, TF_Output> || std::is_same_v<T, TF_Input>) {
    if (!PyTuple_Check(object) || PyTuple_Size(object) != 2) {
      Raise(PyExc_TypeError, "Expected (operation, index), but got %R", object);
    }
    return {From<TF_Operation*>(PyTuple_GetItem(object, 0)), From<int>(PyTuple_GetItem(object, 1))};
  } else if constexpr (std::is_same_v<T, float>) {
    const double value = PyFloat_AsDouble(object);
    if (value == -1 && PyErr_Occurred()) throw PythonError();
    return static_cast<float>(value);
  } else if constexpr (std::is_same_v<T, unsigned char>) {
    const int truth = PyObject_IsTrue(object);
    if (truth < 0) throw PythonError();
    return truth;
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<T>(From<int>(object));
  } else {
    const int64_t value = Int64From(object);
    if (static_cast<T>(value) != value) Raise(PyExc_OverflowError, "%R is out of range", object);
    return static_cast<T>(value);
  }
}

template <typename T>
std::vector<T> ListFrom(PyObject* iterable) {
  std::vector<T> items;
  ForEach(iterable, [&](PyObject* item) { items.push_back(From<T>(item)); });
  return items;
}

// Strings as the parallel arrays that the C API takes.
struct BytesList {
  std::vector<Ref> owners;
  std::vector<const void*> data;
  std::vector<size_t> lengths;
};
BytesList BytesListFrom(PyObject* iterable);

// Shapes likewise.
struct ShapeList {
  std::vector<Shape> owners;
  std::vector<const int64_t*> dims;
  std::vector<int> ranks;
};
ShapeList ShapeListFrom(PyObject* iterable);

// ---- To Python ----

Ref ToPython(const char* text);  // None for a null pointer.
Ref ToPython(std::string_view bytes);
Ref ToPython(const OwnedBuffer& buffer);
Ref ToPython(const Shape& shape);

template <typename... Items>
Ref Tuple(const Items&... items) {
  return Own(PyTuple_Pack(sizeof...(items), items.get()...));
}

template <typename T>
Ref ToPython(const T& value) {
  if constexpr (std::is_pointer_v<T>) {
    return NewHandle(value, typeid(T));
  } else if constexpr (std::is_same_v<T, TF_Output> || std::is_same_v<T, TF_Input>) {
    return Tuple(ToPython(value.oper), ToPython(value.index));
  } else if constexpr (std::is_same_v<T, TF_AttrMetadata>) {
    return Tuple(ToPython(value.is_list), ToPython(value.list_size), ToPython(value.type),
                 ToPython(value.total_size));
  } else if constexpr (std::is_same_v<T, float>) {
    return Own(PyFloat_FromDouble(value));
  } else if constexpr (std::is_same_v<T, unsigned char>) {
    return Own(PyBool_FromLong(value));
  } else if constexpr (std::is_unsigned_v<T>) {
    return Own(PyLong_FromUnsignedLongLong(value));
  } else {
    return Own(PyLong_FromLongLong(value));
  }
}

// The list of `make_item(0)` to `make_item(size - 1)`.
template <typename MakeItem>
Ref List(int64_t size, MakeItem make_item) {
  Ref list = Own(PyList_New(size));
  for (int64_t i = 0; i < size; ++i) PyList_SetItem(list.get(), i, make_item(i).release());
  return list;
}

template <typename T>
Ref ToPython(const std::vector<T>& items) {
  return List(items.size(), [&](int64_t i) { return ToPython(items[i]); });
}

}  // namespace headrace::python

#endif  // TENSORFLOW_PYTHON_NATIVE_CONVERSIONS_H_
