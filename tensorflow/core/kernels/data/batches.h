#pragma once

#include "tensorflow/core/kernels/data/dataset.h"

namespace headrace::data {

// Joins one or more elements along a new first axis. It may empty strings that only they hold.
absl::StatusOr<Element> Stack(Device& device, std::vector<Element>& elements);

// Batches `input` as the node's inputs `batch_size` and, if it has one, `drop_remainder` say.
absl::Status SetBatchDataset(KernelContext& ctx, const DatasetPtr& input);

}  // namespace headrace::data
