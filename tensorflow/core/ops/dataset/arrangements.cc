// Datasets that select, reorder or regroup the elements of others.
#include "tensorflow/core/ops/dataset/rules.h"

namespace headrace {
namespace {

REGISTER_OP("TakeDataset")
    .Input("input_dataset: variant")
    .Input("count: int64")
    .With(YieldsDataset)
    .Doc("Has the first `count` elements, or all if that is negative.");

REGISTER_OP("SkipDataset")
    .Input("input_dataset: variant")
    .Input("count: int64")
    .With(YieldsDataset)
    .Doc("Has all but the first `count` elements, or none if that is negative.");

REGISTER_OP("RepeatDataset")
    .Input("input_dataset: variant")
    .Input("count: int64")
    .With(YieldsDataset)
    .Doc("Goes through its input `count` times, or for ever if that is negative.");

REGISTER_OP("ShardDataset")
    .Input("input_dataset: variant")
    .Input("num_shards: int64")
    .Input("index: int64")
    .Attr("require_non_empty: bool = false")
    .With(YieldsDataset)
    .Doc("Has every `num_shards`-th element, from number `index`.");

REGISTER_OP("ConcatenateDataset")
    .Input("input_dataset: variant")
    .Input("another_dataset: variant")
    .With(YieldsDataset)
    .Doc("Has one dataset's elements, then another's.");

REGISTER_OP("ZipDataset")
    .Input("input_datasets: N * variant")
    .With(YieldsDataset)
    .Attr("N: int >= 1")
    .Doc("Joins an element of each input, until one ends.");

REGISTER_OP("ExperimentalDirectedInterleaveDataset")
    .Input("selector_input_dataset: variant")
    .Input("data_input_datasets: N * variant")
    .With(YieldsDataset)
    .Attr("N: int >= 1")
    .Doc("Takes each element from the input that the selector names.");

REGISTER_OP("ExperimentalIgnoreErrorsDataset")
    .Input("input_dataset: variant")
    .With(YieldsDataset)
    .Doc("Leaves out the elements that fail.");

REGISTER_OP("ExperimentalUniqueDataset")
    .Input("input_dataset: variant")
    .With(YieldsDataset)
    .Doc("Leaves out the scalars that came before.");

REGISTER_OP("ShuffleDataset")
    .Input("input_dataset: variant")
    .Input("buffer_size: int64")
    .Input("seed: int64")
    .Input("seed2: int64")
    .Attr("reshuffle_each_iteration: bool = true")
    .With(YieldsDataset)
    .Doc("Draws each element at random from the next `buffer_size`.");

REGISTER_OP("ShuffleAndRepeatDataset")
    .Input("input_dataset: variant")
    .Input("buffer_size: int64")
    .Input("seed: int64")
    .Input("seed2: int64")
    .Input("count: int64")
    .With(YieldsDataset)
    .Doc("Shuffles its input `count` times over, or for ever if that is negative.");

REGISTER_OP("CacheDataset")
    .Input("input_dataset: variant")
    .Input("filename: string")
    .With(YieldsDataset)
    .Doc("Keeps the first whole pass: in files, or in memory if `filename` is empty.");

REGISTER_OP("BatchDataset")
    .Input("input_dataset: variant")
    .Input("batch_size: int64")
    .With(YieldsDataset)
    .Doc("Stacks consecutive elements.");

REGISTER_OP("BatchDatasetV2")
    .Input("input_dataset: variant")
    .Input("batch_size: int64")
    .Input("drop_remainder: bool")
    .Attr("parallel_copy: bool = false")
    .With(YieldsDataset)
    .Doc(R"(Stacks consecutive elements, and can leave out a last, short batch.
parallel_copy: Ignored: a hint about speed.)");

REGISTER_OP("PaddedBatchDataset")
    .Input("input_dataset: variant")
    .Input("batch_size: int64")
    .Input("padded_shapes: N * int64")
    .Input("padding_values: Toutput_types")
    .Attr("Toutput_types: list(type) >= 1")
    .Attr("output_shapes: list(shape) >= 1")
    .Attr("N: int >= 1")
    .With(YieldsHandle)
    .Doc("Pads consecutive elements and stacks them. A size of -1 pads to the longest.");

REGISTER_OP("PaddedBatchDatasetV2")
    .Input("input_dataset: variant")
    .Input("batch_size: int64")
    .Input("padded_shapes: N * int64")
    .Input("padding_values: Toutput_types")
    .Input("drop_remainder: bool")
    .Attr("parallel_copy: bool = false")
    .Attr("Toutput_types: list(type) >= 1")
    .Attr("output_shapes: list(shape) >= 1")
    .Attr("N: int >= 1")
    .With(YieldsHandle)
    .Doc(R"(Like PaddedBatchDataset, and can leave out a last, short batch.
parallel_copy: Ignored: a hint about speed.)");

REGISTER_OP("ExperimentalUnbatchDataset")
    .Input("input_dataset: variant")
    .With(YieldsDataset)
    .Doc("Has the rows of each element.");

REGISTER_OP("WindowDataset")
    .Input("input_dataset: variant")
    .Input("size: int64")
    .Input("shift: int64")
    .Input("stride: int64")
    .Input("drop_remainder: bool")
    .With(YieldsDataset)
    .Doc("Has, for each window of elements, a dataset per component.");

REGISTER_OP("ExperimentalSlidingWindowDataset")
    .Input("input_dataset: variant")
    .Input("window_size: int64")
    .Input("window_shift: int64")
    .Input("window_stride: int64")
    .With(YieldsDataset)
    .Doc("Stacks each whole window of elements.");

REGISTER_OP("PrefetchDataset")
    .Input("input_dataset: variant")
    .Input("buffer_size: int64")
    .With(YieldsDataset)
    .Attr("slack_period: int = 0")
    .Doc(R"(Makes elements ahead of their use. A size of -1 is tuned while it runs.
slack_period: Ignored: a hint about speed.)");

REGISTER_OP("OptimizeDataset")
    .Input("input_dataset: variant")
    .Input("optimizations: string")
    .With(YieldsDataset)
    .Attr("optimization_configs: list(string) = []")
    .Doc(R"(Has the same elements; in any order, if `make_sloppy` is listed.
optimization_configs: Ignored: a hint about speed.)");

REGISTER_OP("ModelDataset")
    .Input("input_dataset: variant")
    .Attr("cpu_budget: int = 0")
    .With(YieldsDataset)
    .Doc(R"(Has the same elements. Stored graphs carry it.
cpu_budget: Ignored: a hint about speed.)");

REGISTER_OP("ExperimentalMaxIntraOpParallelismDataset")
    .Input("input_dataset: variant")
    .Input("max_intra_op_parallelism: int64")
    .With(YieldsDataset)
    .Doc("Has the same elements. Stored graphs carry it.");

REGISTER_OP("ExperimentalPrivateThreadPoolDataset")
    .Input("input_dataset: variant")
    .Input("num_threads: int64")
    .With(YieldsDataset)
    .Doc("Limits the threads of each parallel map before it.");

}  // namespace
}  // namespace headrace
