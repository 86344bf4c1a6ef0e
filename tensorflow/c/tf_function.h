// Functions: pieces of graph that an operation calls by using the function's name as its op.

#ifndef TENSORFLOW_C_TF_FUNCTION_H_
#define TENSORFLOW_C_TF_FUNCTION_H_

#include "tensorflow/c/tf_graph.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TF_Function TF_Function;
typedef struct TF_FunctionOptions TF_FunctionOptions;  // There are none: pass NULL.

// Makes a function of `opers`, which may read only one another and `inputs`. If `num_opers` is -1,
// it takes every operation except those that give `inputs`, which must then have one output each.
// No input or output may be a ref. `output_names` has one for each output; it and `description` may
// be NULL. With `append_hash`, the name ends in a hash of the definition.
TF_Function* TF_GraphToFunction(const TF_Graph* body, const char* name, unsigned char append_hash,
                                int num_opers, const TF_Operation* const* opers, int num_inputs,
                                const TF_Output* inputs, int num_outputs, const TF_Output* outputs,
                                const char* const* output_names, const TF_FunctionOptions* options,
                                const char* description, TF_Status* status);

// Also lists operations of the body that must run in every call. `control_names` may be NULL.
TF_Function* TF_GraphToFunctionWithControlOutputs(
    const TF_Graph* body, const char* name, unsigned char append_hash, int num_opers,
    const TF_Operation* const* opers, int num_inputs, const TF_Output* inputs, int num_outputs,
    const TF_Output* outputs, const char* const* output_names, int num_controls,
    const TF_Operation* const* controls, const char* const* control_names,
    const TF_FunctionOptions* options, const char* description, TF_Status* status);

// From and to a serialized FunctionDef.
TF_Function* TF_FunctionImportFunctionDef(const void* proto, size_t length, TF_Status* status);
void TF_FunctionToFunctionDef(TF_Function* function, TF_Buffer* function_def, TF_Status* status);

void TF_DeleteFunction(TF_Function* function);

// Valid as long as `function` is.
const char* TF_FunctionName(TF_Function* function);

// The function's own attributes, as serialized AttrValues.
void TF_FunctionSetAttrValueProto(TF_Function* function, const char* name, const void* proto,
                                  size_t length, TF_Status* status);
void TF_FunctionGetAttrValueProto(TF_Function* function, const char* name, TF_Buffer* attr_value,
                                  TF_Status* status);

// Adds `function` to the graph's library, and `gradient`, unless it is NULL, as its gradient.
// Adding the same again does nothing; another definition or gradient for a name is a failure.
void TF_GraphCopyFunction(TF_Graph* graph, const TF_Function* function, const TF_Function* gradient,
                          TF_Status* status);

int TF_GraphNumFunctions(TF_Graph* graph);

// Stores copies of at most `capacity` functions, for the caller to delete, and returns how many.
int TF_GraphGetFunctions(TF_Graph* graph, TF_Function** functions, int capacity, TF_Status* status);

#ifdef __cplusplus
}
#endif

#endif  // TENSORFLOW_C_TF_FUNCTION_H_
