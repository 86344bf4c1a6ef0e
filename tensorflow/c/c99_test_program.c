// A client in plain C99, which c_api_test.cc calls. That it compiles is half the test.

#include "tensorflow/c/c_api.h"
#include "tensorflow/c/c_api_extensions.h"

// Feeds `value` through an Identity. Returns what came out, and leaves any failure in `status`.
float EchoFromC(float value, TF_Status* status) {
  TF_Graph* graph = TF_NewGraph();
  TF_OperationDescription* description = TF_NewOperation(graph, "Placeholder", "x");
  TF_SetAttrType(description, "dtype", TF_FLOAT);
  const TF_Output x = {TF_FinishOperation(description, status), 0};
  description = TF_NewOperation(graph, "Identity", "y");
  TF_AddInput(description, x);
  const TF_Output y = {TF_FinishOperation(description, status), 0};

  TF_SessionOptions* options = TF_NewSessionOptions();
  TF_Session* session = TF_NewSession(graph, options, status);
  TF_DeleteSessionOptions(options);
  TF_DeleteGraph(graph);  // The session keeps it alive.
  if (session == NULL) return 0;

  TF_Tensor* input = TF_NewTensor(TF_FLOAT, NULL, 0, &value, sizeof value, NULL, NULL);
  TF_Tensor* output = NULL;
  TF_SessionRun(session, NULL, &x, &input, 1, &y, &output, 1, NULL, 0, NULL, status);
  const float result = output == NULL ? 0 : *(const float*)TF_TensorData(output);
  TF_DeleteTensor(output);
  TF_DeleteTensor(input);

  TF_Status* ignored = TF_NewStatus();
  TF_DeleteSession(session, ignored);
  TF_DeleteStatus(ignored);
  return result;
}
