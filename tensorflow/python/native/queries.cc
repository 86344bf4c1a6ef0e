#include "tensorflow/python/native/queries.h"

#include <algorithm>
#include <string>

#include "tensorflow/c/c_api_extensions.h"
#include "tensorflow/python/native/arrays.h"
#include "tensorflow/python/native/conversions.h"

namespace headrace::python {
namespace {

template <typename Key, typename T>
Ref ReadEdges(int (*get)(Key, T*, int), Key key) {
  std::vector<T> items(get(key, nullptr, 0));
  get(key, items.data(), items.size());
  return ToPython(items);
}

// How much room an attribute needs: for its items, and for their bytes or sizes.
struct AttrSize {
  AttrSize(TF_Operation* oper, const char* name, const Status& status) {
    const TF_AttrMetadata metadata = TF_OperationGetAttrMetadata(oper, name, status);
    status.Check();
    items = std::max<int64_t>(metadata.list_size, 0);
    storage = std::max<int64_t>(metadata.total_size, 0);
    unknown_rank = metadata.total_size < 0;
  }

  int items;
  size_t storage;
  bool unknown_rank;
};

template <typename T>
std::vector<T> ReadAttrList(void (*get)(TF_Operation*, const char*, T*, int, TF_Status*),
                            TF_Operation* oper, const char* name) {
  const Status status;
  std::vector<T> values(AttrSize(oper, name, status).items);
  get(oper, name, values.data(), values.size(), status);
  status.Check();
  return values;
}

}  // namespace

Ref GraphNextOperation(TF_Graph* graph, size_t position) {
  TF_Operation* oper = TF_GraphNextOperation(graph, &position);
  return Tuple(ToPython(oper), ToPython(position));
}

Ref GraphGetTensorShape(TF_Graph* graph, TF_Output output) {
  const Status status;
  const int rank = TF_GraphGetTensorNumDims(graph, output, status);
  status.Check();
  if (rank < 0) return None();
  std::vector<int64_t> dims(rank);
  TF_GraphGetTensorShape(graph, output, dims.data(), rank, status);
  status.Check();
  return ToPython(dims);
}

Ref GraphGetHandleShapes(TF_Graph* graph, TF_Output handle) {
  const Status status;
  const int count = TF_GraphGetNumHandleShapes(graph, handle, status);
  status.Check();
  return List(count, [&](int i) {
    TF_DataType type;
    Shape shape{TF_GraphGetHandleShape(graph, handle, i, &type, nullptr, 0, status), {}};
    shape.dims.resize(std::max(shape.rank, 0));
    TF_GraphGetHandleShape(graph, handle, i, &type, shape.dims.data(), shape.rank, status);
    status.Check();
    return Tuple(ToPython(shape), ToPython(type));
  });
}

Ref TryEvaluateConstant(TF_Graph* graph, TF_Output output) {
  const Status status;
  TF_Tensor* value = nullptr;
  TF_TryEvaluateConstant(graph, output, &value, status);
  status.Check();
  return ToArray(OwnedTensor(value));
}

Ref OperationOutputConsumers(TF_Output output) {
  return ReadEdges(TF_OperationOutputConsumers, output);
}

Ref OperationGetControlInputs(TF_Operation* oper) {
  return ReadEdges(TF_OperationGetControlInputs, oper);
}

Ref OperationGetControlOutputs(TF_Operation* oper) {
  return ReadEdges(TF_OperationGetControlOutputs, oper);
}

Ref OperationGetAttrString(TF_Operation* oper, const char* name) {
  const Status status;
  std::string value(AttrSize(oper, name, status).storage, '\0');
  TF_OperationGetAttrString(oper, name, value.data(), value.size(), status);
  status.Check();
  return ToPython(std::string_view(value));
}

Ref OperationGetAttrStringList(TF_Operation* oper, const char* name) {
  const Status status;
  const AttrSize size(oper, name, status);
  std::vector<void*> values(size.items);
  std::vector<size_t> lengths(size.items);
  std::string storage(size.storage, '\0');
  TF_OperationGetAttrStringList(oper, name, values.data(), lengths.data(), size.items,
                                storage.data(), size.storage, status);
  status.Check();
  return List(size.items, [&](int64_t i) {
    return ToPython(std::string_view(static_cast<const char*>(values[i]), lengths[i]));
  });
}

Ref OperationGetAttrIntList(TF_Operation* oper, const char* name) {
  return ToPython(ReadAttrList(TF_OperationGetAttrIntList, oper, name));
}

Ref OperationGetAttrFloatList(TF_Operation* oper, const char* name) {
  return ToPython(ReadAttrList(TF_OperationGetAttrFloatList, oper, name));
}

Ref OperationGetAttrBoolList(TF_Operation* oper, const char* name) {
  return ToPython(ReadAttrList(TF_OperationGetAttrBoolList, oper, name));
}

Ref OperationGetAttrTypeList(TF_Operation* oper, const char* name) {
  return ToPython(ReadAttrList(TF_OperationGetAttrTypeList, oper, name));
}

Ref OperationGetAttrShape(TF_Operation* oper, const char* name) {
  const Status status;
  const AttrSize size(oper, name, status);
  std::vector<int64_t> dims(size.storage);
  TF_OperationGetAttrShape(oper, name, dims.data(), dims.size(), status);
  status.Check();
  return size.unknown_rank ? None() : ToPython(dims);
}

Ref OperationGetAttrShapeList(TF_Operation* oper, const char* name) {
  const Status status;
  const AttrSize size(oper, name, status);
  std::vector<int64_t*> dims(size.items);
  std::vector<int> ranks(size.items);
  std::vector<int64_t> storage(size.storage);
  TF_OperationGetAttrShapeList(oper, name, dims.data(), ranks.data(), size.items, storage.data(),
                               size.storage, status);
  status.Check();
  return List(size.items, [&](int64_t i) {
    return ranks[i] < 0 ? None() : ToPython(std::vector<int64_t>(dims[i], dims[i] + ranks[i]));
  });
}

Ref OperationGetAttrTensor(TF_Operation* oper, const char* name) {
  const Status status;
  TF_Tensor* value = nullptr;
  TF_OperationGetAttrTensor(oper, name, &value, status);
  status.Check();
  return ToArray(OwnedTensor(value));
}

Ref OperationGetAttrTensorList(TF_Operation* oper, const char* name) {
  const std::vector<TF_Tensor*> values = ReadAttrList(TF_OperationGetAttrTensorList, oper, name);
  std::vector<OwnedTensor> owned(values.begin(), values.end());
  return List(owned.size(), [&](int64_t i) { return ToArray(std::move(owned[i])); });
}

Ref ImportGraphDefResultsReturnOutputs(TF_ImportGraphDefResults* results) {
  int count = 0;
  TF_Output* outputs = nullptr;
  TF_ImportGraphDefResultsReturnOutputs(results, &count, &outputs);
  return List(count, [&](int64_t i) { return ToPython(outputs[i]); });
}

Ref ImportGraphDefResultsReturnOperations(TF_ImportGraphDefResults* results) {
  int count = 0;
  TF_Operation** opers = nullptr;
  TF_ImportGraphDefResultsReturnOperations(results, &count, &opers);
  return List(count, [&](int64_t i) { return ToPython(opers[i]); });
}

Ref ImportGraphDefResultsMissingUnusedInputMappings(TF_ImportGraphDefResults* results) {
  int count = 0;
  const char** names = nullptr;
  int* indexes = nullptr;
  TF_ImportGraphDefResultsMissingUnusedInputMappings(results, &count, &names, &indexes);
  return List(count, [&](int64_t i) { return Tuple(ToPython(names[i]), ToPython(indexes[i])); });
}

}  // namespace headrace::python
