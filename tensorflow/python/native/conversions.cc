#include "tensorflow/python/native/conversions.h"

#include <cstring>

namespace headrace::python {

int64_t Int64From(PyObject* object) {
  const int64_t value = PyLong_AsLongLong(object);
  if (value == -1 && PyErr_Occurred()) throw PythonError();
  return value;
}

std::string_view BytesFrom(PyObject* object) {
  Py_ssize_t size = 0;
  if (PyBytes_Check(object)) {
    char* data = nullptr;
    PyBytes_AsStringAndSize(object, &data, &size);
    return {data, static_cast<size_t>(size)};
  }
  if (!PyUnicode_Check(object)) {
    Raise(PyExc_TypeError, "Expected binary or unicode string, got %R", object);
  }
  const char* data = PyUnicode_AsUTF8AndSize(object, &size);
  if (data == nullptr) throw PythonError();
  return {data, static_cast<size_t>(size)};
}

const char* TextFrom(PyObject* object) {
  const std::string_view text = BytesFrom(object);
  if (text.find('\0') != text.npos) Raise(PyExc_ValueError, "%R holds a NUL character", object);
  return text.data();
}

Shape ShapeFrom(PyObject* object) {
  if (object == Py_None) return {};
  std::vector<int64_t> dims = ListFrom<int64_t>(object);
  return {static_cast<int>(dims.size()), std::move(dims)};
}

BytesList BytesListFrom(PyObject* iterable) {
  BytesList list;
  ForEach(iterable, [&](PyObject* item) {
    const std::string_view bytes = BytesFrom(item);
    list.owners.push_back(Share(item));
    list.data.push_back(bytes.data());
    list.lengths.push_back(bytes.size());
  });
  return list;
}

ShapeList ShapeListFrom(PyObject* iterable) {
  ShapeList list{ListFrom<Shape>(iterable), {}, {}};
  for (const Shape& shape : list.owners) {
    list.dims.push_back(shape.dims.data());
    list.ranks.push_back(shape.rank);
  }
  return list;
}

Ref ToPython(const char* text) {
  if (text == nullptr) return None();
  return Own(PyUnicode_DecodeUTF8(text, std::strlen(text), "backslashreplace"));
}

Ref ToPython(std::string_view bytes) {
  return Own(PyBytes_FromStringAndSize(bytes.data(), bytes.size()));
}

Ref ToPython(const OwnedBuffer& buffer) {
  if (buffer == nullptr) throw std::bad_alloc();
  return ToPython(std::string_view(static_cast<const char*>(buffer->data), buffer->length));
}

Ref ToPython(const Shape& shape) { return shape.rank < 0 ? None() : ToPython(shape.dims); }

}  // namespace headrace::python
