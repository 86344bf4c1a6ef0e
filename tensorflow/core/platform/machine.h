// What this process may use of the machine.
#pragma once

#include <cstdint>

namespace headrace {

// The cores in the affinity mask, capped by the cgroup's CPU quota. At least 1.
int UsableCores();

// Physical memory, in bytes.
int64_t PhysicalMemory();

}  // namespace headrace
