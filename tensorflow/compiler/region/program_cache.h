#pragma once

#include <list>
#include <mutex>

#include "tensorflow/compiler/region/program.h"

namespace headrace {

// The programs that one piece of work has been specialised to. Thread-safe.
class ProgramCache {
 public:
  static constexpr size_t kMostPrograms = 64;

  // Unless `title` is empty, each new program is printed to stderr under it.
  ProgramCache(Device& device, std::string title) : device_(device), title_(std::move(title)) {}

  // Null if new shapes keep coming, or if `trace` fails. That is called by one thread at a time.
  std::shared_ptr<const Program> Find(absl::Span<const Value> inputs,
                                      absl::FunctionRef<absl::StatusOr<Listing>()> trace);

 private:
  absl::StatusOr<std::shared_ptr<const Program>> Compile(absl::StatusOr<Listing> listing) const;

  Device& device_;
  const std::string title_;

  std::mutex mutex_;
  std::list<std::shared_ptr<const Program>> programs_;  // The last used first.

  // Specialising spends this, and using a program earns it back.
  static constexpr int64_t kPriceOfProgram = 32;
  static constexpr int64_t kMostCredit = kMostPrograms * kPriceOfProgram;
  int64_t credit_ = kMostCredit;
};

}  // namespace headrace
