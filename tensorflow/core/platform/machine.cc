#include "tensorflow/core/platform/machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>

namespace headrace {
namespace {

// An unlimited quota reads "max" in cgroup v2 and -1 in v1.
int64_t CoresInQuota() {
  int64_t quota = 0;
  int64_t period = 0;
  if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)) {
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") >> quota;
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? (quota + period - 1) / period : std::numeric_limits<int>::max();
}

}  // namespace

int UsableCores() {
  cpu_set_t mask;
  const int64_t cores = sched_getaffinity(0, sizeof(mask), &mask) == 0
                            ? CPU_COUNT(&mask)
                            : sysconf(_SC_NPROCESSORS_ONLN);
  return static_cast<int>(std::max<int64_t>(1, std::min(cores, CoresInQuota())));
}

int64_t PhysicalMemory() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

}  // namespace headrace
