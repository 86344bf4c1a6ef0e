#pragma once

#include <memory>

#include "tensorflow/core/framework/device.h"

namespace headrace {

// "/job:localhost/replica:0/task:0/device:CPU:`index`". CPU devices have their own resources, but
// share memory and threads.
absl::StatusOr<std::unique_ptr<Device>> NewCpuDevice(int index, ThreadPool& pool);

// Returns the memory that CPU devices have cached to the system.
void TrimCpuMemory();

}  // namespace headrace
