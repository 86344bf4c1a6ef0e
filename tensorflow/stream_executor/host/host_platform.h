#pragma once

#include "tensorflow/stream_executor/platform.h"

namespace headrace::se {

// This machine's processors and memory, as one device. Its streams do their work before returning.
Platform& HostPlatform();

}  // namespace headrace::se
