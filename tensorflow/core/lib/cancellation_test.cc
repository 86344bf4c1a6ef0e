#include "tensorflow/core/lib/cancellation.h"

#include "gtest/gtest.h"

namespace headrace {
namespace {

TEST(CancellationTest, TellsSubscribersTheFirstCauseOnce) {
  Cancellation cancellation;
  std::vector<absl::Status> seen;
  const auto record = [&](const absl::Status& reason) { seen.push_back(reason); };
  cancellation.Subscribe(record);
  cancellation.Unsubscribe(*cancellation.Subscribe(record));
  cancellation.Cancel(absl::AbortedError("first"));
  cancellation.Cancel(absl::CancelledError("second"));
  EXPECT_EQ(seen, std::vector{absl::AbortedError("first")});
  EXPECT_EQ(cancellation.reason(), absl::AbortedError("first"));
  EXPECT_FALSE(cancellation.Subscribe(record).has_value());
}

}  // namespace
}  // namespace headrace
