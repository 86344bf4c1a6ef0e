#include "tensorflow/core/framework/tensor.h"

#include "gtest/gtest.h"

namespace headrace {
namespace {

TEST(TensorTest, RefusesImpossibleShapes) {
  const auto code = [](const Shape& shape) {
    return Tensor::Allocate(DataType::kDouble, shape).status().code();
  };
  EXPECT_EQ(code({2, -3}), absl::StatusCode::kInvalidArgument);
  EXPECT_EQ(code({0, 1LL << 40, 1LL << 40}), absl::StatusCode::kInvalidArgument);
  EXPECT_EQ(code({1LL << 45}), absl::StatusCode::kResourceExhausted);
  EXPECT_EQ(code({1LL << 62}), absl::StatusCode::kResourceExhausted);
}

TEST(TensorTest, ViewsShareAndClonesDoNot) {
  Tensor words = Tensor::Vector<std::string>({"a", std::string(100, 'b')});
  const Tensor clone = *words.Clone();
  EXPECT_TRUE(words.is_exclusive());
  const Tensor view = words.View(1, {});
  EXPECT_FALSE(words.is_exclusive());
  words.mutable_flat<std::string>()[1] = "c";
  EXPECT_EQ(view.scalar<std::string>(), "c");
  EXPECT_EQ(clone.flat<std::string>()[1], std::string(100, 'b'));
}

TEST(TensorTest, FlatViewsBooleansInPlace) {
  const Tensor flags = Tensor::Vector<bool>({true, false, true});
  EXPECT_EQ(flags.flat<bool>().data(), flags.data<bool>());
  EXPECT_EQ(flags.flat<bool>().size(), 3);
}

TEST(TensorTest, BorrowedMemoryIsNeverExclusiveAndIsReleasedOnce) {
  const float data[] = {1, 2};
  int releases = 0;
  Tensor borrowed = *Tensor::Borrow(DataType::kFloat, {2}, data, [&] { ++releases; });
  EXPECT_FALSE(borrowed.is_exclusive());
  const Tensor kept = *borrowed.Retained();
  borrowed.Clear();
  EXPECT_EQ(releases, 1);
  EXPECT_NE(kept.data<float>(), data);
  EXPECT_EQ(kept.flat<float>()[1], 2);
}

TEST(PartialShapeTest, CombinesWhatIsKnown) {
  EXPECT_EQ(*Merge({2, -1}, {-1, 3}), (PartialShape{2, 3}));
  EXPECT_FALSE(Merge({2}, {3}).ok());
  EXPECT_EQ(Relax({2, 3}, {2, 4}), (PartialShape{2, -1}));
  EXPECT_EQ(*Broadcast({-1, 1, -1}, {5, 1, 1, 3}), (PartialShape{5, -1, 1, 3}));
  EXPECT_FALSE(Broadcast({2}, {3}).ok());
  EXPECT_EQ(absl::StrCat(PartialShape{2, -1}, PartialShape::Unknown()), "[2,?]<unknown>");
}

}  // namespace
}  // namespace headrace
