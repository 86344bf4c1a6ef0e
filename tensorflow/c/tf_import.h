// Adding the nodes of a serialized GraphDef to a graph.
//
// Names given in the options are the GraphDef's own, without the prefix.

#ifndef TENSORFLOW_C_TF_IMPORT_H_
#define TENSORFLOW_C_TF_IMPORT_H_

#include "tensorflow/c/tf_graph.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Options ----

typedef struct TF_ImportGraphDefOptions TF_ImportGraphDefOptions;

TF_ImportGraphDefOptions* TF_NewImportGraphDefOptions(void);
void TF_DeleteImportGraphDefOptions(TF_ImportGraphDefOptions* options);

// The imported operations are named `prefix/name`.
void TF_ImportGraphDefOptionsSetPrefix(TF_ImportGraphDefOptions* options, const char* prefix);

// The device for nodes that ask for none.
void TF_ImportGraphDefOptionsSetDefaultDevice(TF_ImportGraphDefOptions* options,
                                              const char* device);

// Whether a name, or the prefix, that the graph already uses gets a suffix. If not, it is an error.
void TF_ImportGraphDefOptionsSetUniquifyNames(TF_ImportGraphDefOptions* options,
                                              unsigned char uniquify);
void TF_ImportGraphDefOptionsSetUniquifyPrefix(TF_ImportGraphDefOptions* options,
                                               unsigned char uniquify);

// Imported nodes that read `name:index` read `replacement`, which is in the graph already.
void TF_ImportGraphDefOptionsAddInputMapping(TF_ImportGraphDefOptions* options, const char* name,
                                             int index, TF_Output replacement);

// Imported nodes that wait for `name` wait for `replacement`, which is in the graph already.
void TF_ImportGraphDefOptionsRemapControlDependency(TF_ImportGraphDefOptions* options,
                                                    const char* name, TF_Operation* replacement);

// Every imported node will run after `oper`.
void TF_ImportGraphDefOptionsAddControlDependency(TF_ImportGraphDefOptions* options,
                                                  TF_Operation* oper);

// Asks for outputs and operations to be returned. A mapped output returns its replacement.
void TF_ImportGraphDefOptionsAddReturnOutput(TF_ImportGraphDefOptions* options, const char* name,
                                             int index);
int TF_ImportGraphDefOptionsNumReturnOutputs(const TF_ImportGraphDefOptions* options);
void TF_ImportGraphDefOptionsAddReturnOperation(TF_ImportGraphDefOptions* options,
                                                const char* name);
int TF_ImportGraphDefOptionsNumReturnOperations(const TF_ImportGraphDefOptions* options);

// ---- Results ----
//
// The arrays belong to `results`.

typedef struct TF_ImportGraphDefResults TF_ImportGraphDefResults;

void TF_DeleteImportGraphDefResults(TF_ImportGraphDefResults* results);
void TF_ImportGraphDefResultsReturnOutputs(TF_ImportGraphDefResults* results, int* num_outputs,
                                           TF_Output** outputs);
void TF_ImportGraphDefResultsReturnOperations(TF_ImportGraphDefResults* results, int* num_opers,
                                              TF_Operation*** opers);

// The mapped inputs that the GraphDef neither has nor reads. A control dependency has index -1.
void TF_ImportGraphDefResultsMissingUnusedInputMappings(TF_ImportGraphDefResults* results,
                                                        int* num_mappings, const char*** names,
                                                        int** indexes);

// ---- Importing ----
//
// A failed import leaves the graph as it was.

void TF_GraphImportGraphDef(TF_Graph* graph, const TF_Buffer* graph_def,
                            const TF_ImportGraphDefOptions* options, TF_Status* status);

// The caller deletes the results.
TF_ImportGraphDefResults* TF_GraphImportGraphDefWithResults(TF_Graph* graph,
                                                            const TF_Buffer* graph_def,
                                                            const TF_ImportGraphDefOptions* options,
                                                            TF_Status* status);

// `num_outputs` must be the number of outputs that the options ask for.
void TF_GraphImportGraphDefWithReturnOutputs(TF_Graph* graph, const TF_Buffer* graph_def,
                                             const TF_ImportGraphDefOptions* options,
                                             TF_Output* outputs, int num_outputs,
                                             TF_Status* status);

#ifdef __cplusplus
}
#endif

#endif  // TENSORFLOW_C_TF_IMPORT_H_
