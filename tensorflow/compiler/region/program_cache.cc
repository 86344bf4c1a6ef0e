#include "tensorflow/compiler/region/program_cache.h"

#include <cstdio>

#include "tensorflow/compiler/region/passes.h"

namespace headrace {

std::shared_ptr<const Program> ProgramCache::Find(
    absl::Span<const Value> inputs, absl::FunctionRef<absl::StatusOr<Listing>()> trace) {
  const std::lock_guard lock(mutex_);
  for (auto program = programs_.begin(); program != programs_.end(); ++program) {
    if (!(*program)->Accepts(inputs)) continue;
    programs_.splice(programs_.begin(), programs_, program);
    credit_ = std::min(credit_ + 1, kMostCredit);
    return programs_.front();
  }
  if (credit_ < kPriceOfProgram) {
    ++credit_;  // So that shapes that settle down are noticed in the end.
    return nullptr;
  }
  credit_ -= kPriceOfProgram;
  absl::StatusOr<std::shared_ptr<const Program>> program = Compile(trace());
  if (!title_.empty()) {
    const std::string text =
        program.ok() ? (*program)->ToString() : program.status().ToString() + "\n";
    std::fprintf(stderr, "%s:\n%s", title_.c_str(), text.c_str());
  }
  if (!program.ok()) return nullptr;
  if (programs_.size() == kMostPrograms) programs_.pop_back();
  return programs_.emplace_front(*std::move(program));
}

absl::StatusOr<std::shared_ptr<const Program>> ProgramCache::Compile(
    absl::StatusOr<Listing> listing) const {
  TF_RETURN_IF_ERROR(listing.status());
  RemoveUnused(*listing);
  FuseProducts(*listing);
  TF_RETURN_IF_ERROR(FuseLoops(*listing, device_.memory()));
  return std::make_shared<const Program>(*std::move(listing), device_);
}

}  // namespace headrace
