#include "gmock/gmock.h"
#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/framework/op_registry.h"

// The kernel header is in every kernel's compile time.
#if defined(PROTOBUF_VERSION) || defined(GOOGLE_PROTOBUF_VERSION) || defined(EIGEN_WORLD_VERSION)
#error "kernel.h must include neither protobuf nor Eigen"
#endif

namespace headrace {
namespace {

using ::testing::HasSubstr;

REGISTER_OP("Sample")
    .Input("ref: Ref(T)")
    .Input("values: N * T")
    .Output("outputs: Tout")
    .Attr("T: {float, int32} = float")
    .Attr("N: int >= 2")
    .Attr("Tout: list(type) >= 0 = []")
    .Attr("padding: {'SAME', 'VALID'} = 'SAME'")
    .Attr("strides: list(int) = [1, 2]");
REGISTER_OP("Misdeclared").Input("x: Missing");

absl::StatusOr<std::shared_ptr<const NodeInfo>> MakeSample(AttrMap attrs) {
  return NodeInfo::Make("n", **LookUpOp("Sample"), std::move(attrs));
}

TEST(OpDefTest, FillsDefaultsAndExpandsLists) {
  const auto node = *MakeSample({{"N", int64_t{2}}, {"Tout", DataTypes{DataType::kBool}}});
  EXPECT_EQ(node->input_types(),
            (DataTypes{RefType(DataType::kFloat), DataType::kFloat, DataType::kFloat}));
  EXPECT_EQ(node->output_types(), DataTypes{DataType::kBool});
  EXPECT_EQ(node->attr<std::vector<int64_t>>("strides"), (std::vector<int64_t>{1, 2}));
  EXPECT_EQ(node->InputName(2), "values[1]");
}

TEST(OpDefTest, NamesTheAttributeThatIsWrong) {
  const auto problem = [](const char* name, AttrValue value) {
    AttrMap attrs = {{"N", int64_t{2}}};
    attrs[name] = std::move(value);
    return std::string(MakeSample(attrs).status().message());
  };
  EXPECT_THAT(problem("N", int64_t{1}), HasSubstr("'N' of 1 must be at least minimum 2"));
  EXPECT_THAT(problem("N", int64_t{1} << 40), HasSubstr("the limit is"));
  EXPECT_THAT(problem("N", true), HasSubstr("type bool when int is expected"));
  EXPECT_THAT(problem("T", DataType::kBool), HasSubstr("'T' of bool is not in the list"));
  EXPECT_THAT(problem("padding", std::string("FULL")), HasSubstr("\"FULL\" is not in the list"));
  EXPECT_THAT(problem("other", true), HasSubstr("attr 'other' not in op Sample"));
  EXPECT_THAT(MakeSample({}).status().message(), HasSubstr("missing attr 'N'"));
}

TEST(OpDefTest, ReportsABadDeclarationWhenTheOpIsUsed) {
  EXPECT_THAT(LookUpOp("Misdeclared").status().message(), HasSubstr("Cannot parse 'Missing'"));
}

}  // namespace
}  // namespace headrace
