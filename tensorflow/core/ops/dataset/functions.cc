// Datasets that call functions, each on an element and then on the tensors that it captured.
#include "tensorflow/core/ops/dataset/rules.h"

namespace headrace {
namespace {

REGISTER_OP("MapDataset")
    .Input("input_dataset: variant")
    .Input("other_arguments: Targuments")
    .Attr("f: func")
    .Attr("Targuments: list(type) >= 0")
    .With(YieldsDataset)
    .Attr("use_inter_op_parallelism: bool = true")
    .Attr("preserve_cardinality: bool = false")
    .Doc(R"(Applies `f` to each element.
use_inter_op_parallelism: Ignored: a hint about speed.)");

REGISTER_OP("ParallelMapDataset")
    .Input("input_dataset: variant")
    .Input("other_arguments: Targuments")
    .Input("num_parallel_calls: int32")
    .Attr("f: func")
    .Attr("Targuments: list(type) >= 0")
    .With(YieldsDataset)
    .Attr("use_inter_op_parallelism: bool = true")
    .Attr("sloppy: bool = false")
    .Attr("preserve_cardinality: bool = false")
    .Doc(R"(Applies `f` to several elements at once.
use_inter_op_parallelism: Ignored: a hint about speed.)");

REGISTER_OP("ExperimentalMapAndBatchDataset")
    .Input("input_dataset: variant")
    .Input("other_arguments: Targuments")
    .Input("batch_size: int64")
    .Input("num_parallel_calls: int64")
    .Input("drop_remainder: bool")
    .Attr("f: func")
    .Attr("Targuments: list(type) >= 0")
    .With(YieldsDataset)
    .Attr("preserve_cardinality: bool = false")
    .Doc("Applies `f` to several elements at once, and stacks the results.");

REGISTER_OP("FilterDataset")
    .Input("input_dataset: variant")
    .Input("other_arguments: Targuments")
    .Attr("predicate: func")
    .Attr("Targuments: list(type) >= 0")
    .With(YieldsDataset)
    .Doc("Has the elements for which `predicate` holds.");

REGISTER_OP("ExperimentalTakeWhileDataset")
    .Input("input_dataset: variant")
    .Input("other_arguments: Targuments")
    .Attr("predicate: func")
    .Attr("Targuments: list(type) >= 0")
    .With(YieldsDataset)
    .Doc("Ends at the first element for which `predicate` fails to hold.");

REGISTER_OP("ExperimentalScanDataset")
    .Input("input_dataset: variant")
    .Input("initial_state: Tstate")
    .Input("other_arguments: Targuments")
    .Attr("f: func")
    .Attr("Tstate: list(type) >= 1")
    .Attr("Targuments: list(type) >= 0")
    .With(YieldsDataset)
    .Attr("preserve_cardinality: bool = false")
    .Doc("Maps with state: `f` turns a state and an element into the next of each.");

REGISTER_OP("FlatMapDataset")
    .Input("input_dataset: variant")
    .Input("other_arguments: Targuments")
    .Attr("f: func")
    .Attr("Targuments: list(type) >= 0")
    .With(YieldsDataset)
    .Doc("Concatenates the datasets that `f` makes of the elements.");

REGISTER_OP("InterleaveDataset")
    .Input("input_dataset: variant")
    .Input("other_arguments: Targuments")
    .Input("cycle_length: int64")
    .Input("block_length: int64")
    .Attr("f: func")
    .Attr("Targuments: list(type) >= 0")
    .With(YieldsDataset)
    .Doc("Takes blocks in turn from several of the datasets that `f` makes.");

REGISTER_OP("ParallelInterleaveDatasetV2")
    .Input("input_dataset: variant")
    .Input("other_arguments: Targuments")
    .Input("cycle_length: int64")
    .Input("block_length: int64")
    .Input("num_parallel_calls: int64")
    .Attr("f: func")
    .Attr("Targuments: list(type) >= 0")
    .With(YieldsDataset)
    .Attr("sloppy: bool = false")
    .Doc("Like InterleaveDataset, but reads the datasets at once.");

REGISTER_OP("ExperimentalParallelInterleaveDataset")
    .Input("input_dataset: variant")
    .Input("other_arguments: Targuments")
    .Input("cycle_length: int64")
    .Input("block_length: int64")
    .Input("sloppy: bool")
    .Input("buffer_output_elements: int64")
    .Input("prefetch_input_elements: int64")
    .Attr("f: func")
    .Attr("Targuments: list(type) >= 0")
    .With(YieldsDataset)
    .Doc("Like InterleaveDataset, but reads the datasets at once.");

REGISTER_OP("ExperimentalGroupByWindowDataset")
    .Input("input_dataset: variant")
    .Input("key_func_other_arguments: Tkey_func_other_arguments")
    .Input("reduce_func_other_arguments: Treduce_func_other_arguments")
    .Input("window_size_func_other_arguments: Twindow_size_func_other_arguments")
    .Attr("key_func: func")
    .Attr("reduce_func: func")
    .Attr("window_size_func: func")
    .Attr("Tkey_func_other_arguments: list(type) >= 0")
    .Attr("Treduce_func_other_arguments: list(type) >= 0")
    .Attr("Twindow_size_func_other_arguments: list(type) >= 0")
    .With(YieldsDataset)
    .Doc("Gathers elements by key, and passes each full window to `reduce_func`.");

REGISTER_OP("ExperimentalGroupByReducerDataset")
    .Input("input_dataset: variant")
    .Input("key_func_other_arguments: Tkey_func_other_arguments")
    .Input("init_func_other_arguments: Tinit_func_other_arguments")
    .Input("reduce_func_other_arguments: Treduce_func_other_arguments")
    .Input("finalize_func_other_arguments: Tfinalize_func_other_arguments")
    .Attr("key_func: func")
    .Attr("init_func: func")
    .Attr("reduce_func: func")
    .Attr("finalize_func: func")
    .Attr("Tkey_func_other_arguments: list(type) >= 0")
    .Attr("Tinit_func_other_arguments: list(type) >= 0")
    .Attr("Treduce_func_other_arguments: list(type) >= 0")
    .Attr("Tfinalize_func_other_arguments: list(type) >= 0")
    .With(YieldsDataset)
    .SetIsStateful()
    .Doc("Reduces the elements of each key to one.");

}  // namespace
}  // namespace headrace
