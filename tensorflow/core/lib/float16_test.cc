#include "tensorflow/core/lib/float16.h"

#include <cmath>

#include "gtest/gtest.h"

namespace headrace {
namespace {

TEST(Float16Test, RoundsToNearestEven) {
  EXPECT_EQ(Half(2049), 2048.0f);
  EXPECT_EQ(Half(2051), 2052.0f);
  EXPECT_EQ(BFloat16(257), 256.0f);
  EXPECT_EQ(BFloat16(259), 260.0f);
}

TEST(Float16Test, KeepsInfinityAndNan) {
  EXPECT_EQ(Half(1e6), INFINITY);
  EXPECT_EQ(BFloat16(-INFINITY), -INFINITY);
  EXPECT_TRUE(std::isnan(BFloat16(absl::bit_cast<float>(0x7f800001u))));
}

}  // namespace
}  // namespace headrace
