// Running oneDNN on our pool.
#pragma once

#include "oneapi/dnnl/dnnl_threadpool.hpp"
#include "tensorflow/core/platform/thread_pool.h"

namespace headrace::se {

class OneDnnPool final : public dnnl::threadpool_interop::threadpool_iface {
 public:
  explicit OneDnnPool(ThreadPool& pool) : pool_(pool) {}

  int get_num_threads() const override { return pool_.size(); }
  bool get_in_parallel() const override { return ThreadPool::InParallelRegion(); }
  uint64_t get_flags() const override { return 0; }
  void wait() override {}

  void parallel_for(int count, const std::function<void(int, int)>& body) override {
    pool_.ForEach(count, [&](int64_t i) { body(static_cast<int>(i), count); });
  }

 private:
  ThreadPool& pool_;
};

}  // namespace headrace::se
