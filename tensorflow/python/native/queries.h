// The C API's functions whose results take more than one call, or storage from the caller.
// Each is named after its TF_ function, and replaces it in the module.

#ifndef TENSORFLOW_PYTHON_NATIVE_QUERIES_H_
#define TENSORFLOW_PYTHON_NATIVE_QUERIES_H_

#include "tensorflow/python/native/objects.h"

namespace headrace::python {

Ref GraphNextOperation(TF_Graph* graph, size_t position);
Ref GraphGetTensorShape(TF_Graph* graph, TF_Output output);
Ref GraphGetHandleShapes(TF_Graph* graph, TF_Output handle);
Ref TryEvaluateConstant(TF_Graph* graph, TF_Output output);

Ref OperationOutputConsumers(TF_Output output);
Ref OperationGetControlInputs(TF_Operation* oper);
Ref OperationGetControlOutputs(TF_Operation* oper);

Ref OperationGetAttrString(TF_Operation* oper, const char* name);
Ref OperationGetAttrStringList(TF_Operation* oper, const char* name);
Ref OperationGetAttrIntList(TF_Operation* oper, const char* name);
Ref OperationGetAttrFloatList(TF_Operation* oper, const char* name);
Ref OperationGetAttrBoolList(TF_Operation* oper, const char* name);
Ref OperationGetAttrTypeList(TF_Operation* oper, const char* name);
Ref OperationGetAttrShape(TF_Operation* oper, const char* name);
Ref OperationGetAttrShapeList(TF_Operation* oper, const char* name);
Ref OperationGetAttrTensor(TF_Operation* oper, const char* name);
Ref OperationGetAttrTensorList(TF_Operation* oper, const char* name);

Ref ImportGraphDefResultsReturnOutputs(TF_ImportGraphDefResults* results);
Ref ImportGraphDefResultsReturnOperations(TF_ImportGraphDefResults* results);
Ref ImportGraphDefResultsMissingUnusedInputMappings(TF_ImportGraphDefResults* results);

}  // namespace headrace::python

#endif  // TENSORFLOW_PYTHON_NATIVE_QUERIES_H_
