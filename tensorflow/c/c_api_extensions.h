// What a full front end needs beyond TensorFlow's C API. The conventions of c_api.h hold.

#ifndef TENSORFLOW_C_C_API_EXTENSIONS_H_
#define TENSORFLOW_C_C_API_EXTENSIONS_H_

#include "tensorflow/c/c_api.h"
#include "tensorflow/c/tf_files.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Versions ----

// Headrace's own release, such as "0.1.0".
const char* TF_HeadraceVersion(void);

// The GraphDef version that is written, and the oldest consumer and producer that are dealt with.
int TF_GraphDefVersion(void);
int TF_GraphDefVersionMinConsumer(void);
int TF_GraphDefVersionMinProducer(void);

// ---- This machine ----

// What fused loops are generated for: "AVX-512", "AVX2", or "SSE" where they are interpreted.
const char* TF_InstructionSet(void);

// How many threads a session has unless it is told otherwise.
int TF_DefaultNumThreads(void);

// ---- Ops ----

// The family that declares an op, such as "array" or "math".
const char* TF_GetOpFamily(const char* op_type, TF_Status* status);

// Fails, saying why, if a registered op's declaration is malformed. TF_GetAllOpList is then NULL.
void TF_CheckOpDeclarations(TF_Status* status);

// Deletes a description without adding its operation.
void TF_AbandonOperation(TF_OperationDescription* description);

// ---- Changing an operation after it was added ----
//
// A callable that was made before the change does not see it. No other thread may be inspecting the
// operation meanwhile.

// Makes `input` read `source`, whose type and shape must fit. This is how a loop is closed.
void TF_UpdateEdge(TF_Graph* graph, TF_Output source, TF_Input input, TF_Status* status);

void TF_OperationAddControlInput(TF_Graph* graph, TF_Operation* oper, TF_Operation* input,
                                 TF_Status* status);
void TF_OperationRemoveAllControlInputs(TF_Graph* graph, TF_Operation* oper, TF_Status* status);
void TF_OperationSetDevice(TF_Graph* graph, TF_Operation* oper, const char* device,
                           TF_Status* status);

// Takes a serialized AttrValue.
void TF_OperationSetAttrValueProto(TF_Graph* graph, TF_Operation* oper, const char* name,
                                   const void* proto, size_t length, TF_Status* status);

// ---- What a resource handle or a variant is known to hold ----

int TF_GraphGetNumHandleShapes(TF_Graph* graph, TF_Output handle, TF_Status* status);

// Stores the type and at most `capacity` sizes of one of them. Returns its rank, or -1.
int TF_GraphGetHandleShape(TF_Graph* graph, TF_Output handle, int index, TF_DataType* type,
                           int64_t* dims, int capacity, TF_Status* status);

// Replaces them all. There is a type for each shape.
void TF_GraphSetHandleShapes(TF_Graph* graph, TF_Output handle, const int64_t* const* dims,
                             const int* num_dims, int num_shapes, const TF_DataType* types,
                             int num_types, TF_Status* status);

// ---- Callables ----

// A run whose inputs, outputs and targets are fixed, so that repeating it looks nothing up.
// Several threads may run it at once. Once its session is closed or deleted, its runs fail.
typedef struct TF_Callable TF_Callable;

TF_Callable* TF_NewCallable(TF_Session* session, const TF_Output* inputs, int num_inputs,
                            const TF_Output* outputs, int num_outputs,
                            const TF_Operation* const* targets, int num_targets, TF_Status* status);

// One whose run is a TF_SessionPRun.
TF_Callable* TF_NewPartialCallable(TF_Session* session, const char* handle, const TF_Output* inputs,
                                   int num_inputs, const TF_Output* outputs, int num_outputs,
                                   TF_Status* status);
void TF_DeleteCallable(TF_Callable* callable);

// Works as TF_SessionRun does. During a long run `should_cancel`, if set, is called on the calling
// thread about every 50 ms; if it returns nonzero, the run ends with TF_CANCELLED.
void TF_CallableRun(TF_Callable* callable, const TF_Buffer* run_options,
                    TF_Tensor* const* input_values, TF_Tensor** output_values,
                    TF_Buffer* run_metadata, int (*should_cancel)(void* arg),
                    void* should_cancel_arg, TF_Status* status);

// What hardware an accelerator is; empty for a CPU. It lasts as long as the list.
const char* TF_DeviceListDescription(const TF_DeviceList* list, int index, TF_Status* status);

// Gives a `should_cancel` to this thread's later calls of TF_SessionListDevices,
// TF_SessionPRunSetup, TF_Reset and TF_ServerJoin, which may wait for other tasks, and to those
// that use a file, which may wait for a pipe. NULL removes it.
void TF_SetShouldCancel(int (*should_cancel)(void* arg), void* arg);

// ---- Answering PyFunc nodes ----
//
// Such a node queues a call and waits for the answer, or for its run to be cancelled. The front end
// answers on threads of its own. Calls may wait for one another, so one of those threads should
// always be free to take the next. A forked child starts with no calls.

typedef struct TF_ScriptCall TF_ScriptCall;

// Until this is called, and whenever `can_answer` returns zero, nodes fail instead of waiting.
// `can_answer` is called from any thread.
void TF_AcceptScriptCalls(int (*can_answer)(void));

// Waits for a call. Returns NULL if there is no memory.
TF_ScriptCall* TF_NextScriptCall(void);

// The node's attribute "token", which names the function.
const char* TF_ScriptCallToken(TF_ScriptCall* call);

// Hands over the arguments, of which none are left afterwards.
int TF_ScriptCallNumArguments(TF_ScriptCall* call);
void TF_ScriptCallTakeArguments(TF_ScriptCall* call, TF_Tensor** arguments, TF_Status* status);

// Each of these answers the call and deletes it. The values are copied.
void TF_ScriptCallReturn(TF_ScriptCall* call, TF_Tensor* const* values, int num_values);
void TF_ScriptCallFail(TF_ScriptCall* call, TF_Code code, const char* message);

#ifdef __cplusplus
}
#endif

#endif  // TENSORFLOW_C_C_API_EXTENSIONS_H_
