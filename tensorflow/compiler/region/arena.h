// Memory for the tensors that begin and end within one run of a program.
//
// One run records when each block is taken and given back. Later runs replay that as offsets in one
// block, and check every request against the record; so no kernel has to declare what it aliases,
// keeps or needs for scratch. At the first difference the rest of the run uses the device's memory.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tensorflow/core/framework/allocator.h"

namespace headrace {

struct ArenaLayout {
  static constexpr int64_t kOutside = -1;  // The block outlives the run.

  struct Event {
    int64_t bytes;
    int64_t offset;
    bool is_release;
  };

  std::vector<Event> events;
  int64_t size = 0;
};

// Serves one run. Thread-safe. It deletes itself when the run has ended and its blocks are back.
class Arena final : public Allocator {
 public:
  struct Outcome {
    bool has_diverged = false;
    std::shared_ptr<const ArenaLayout> recorded;
  };

  // Records, if there is no `layout`. That must last until End.
  static Arena& Begin(Allocator& device, const ArenaLayout* layout);
  Outcome End();

  void* Allocate(int64_t bytes) override;
  void Deallocate(void* data, int64_t bytes) override;

 private:
  Arena(Allocator& device, const ArenaLayout* layout);
  ~Arena() override = default;

  bool Follows(const ArenaLayout::Event& event);
  void Settle(std::unique_lock<std::mutex> lock);

  Allocator& device_;
  const ArenaLayout* const layout_;
  const int64_t size_;
  std::mutex mutex_;
  char* memory_ = nullptr;
  size_t next_event_ = 0;
  int64_t num_inside_ = 0;
  int64_t num_outside_ = 0;
  bool has_diverged_ = false;
  bool has_ended_ = false;

  // While recording, a release's offset is the position of its block's other event.
  std::vector<ArenaLayout::Event> record_;
  absl::flat_hash_map<void*, int64_t> recorded_blocks_;
};

}  // namespace headrace
