#pragma once

#include <memory>
#include <vector>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/public/session.h"

namespace headrace {

// "`task`/device:GPU:0" and so on, for the GPUs that the options leave; none, if the machine has
// none that works. `host` does their work on the CPU. `incarnation_of` is given each one's index.
absl::StatusOr<std::vector<std::unique_ptr<Device>>> NewGpuDevices(
    const SessionOptions& options, std::string_view task, Device& host,
    absl::FunctionRef<uint64_t(int)> incarnation_of);

// Waits for `device`. The `results` that were in its memory are then on the host.
absl::Status FinishStep(Device& device, absl::Span<Value> results);

// For when a GPU has been asked for. Empty if the process has one, and otherwise a sentence.
std::string WhyNoGpu();

// Prints that sentence, once, if the machine has a GPU that the user could make work.
void WarnOfUnusableGpu();

}  // namespace headrace
