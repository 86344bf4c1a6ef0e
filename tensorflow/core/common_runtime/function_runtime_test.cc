#include "tensorflow/core/common_runtime/test_graph.h"

namespace headrace {
namespace {

class FunctionTest : public GraphTest {
 protected:
  // name<T>(x: T) -> y: T
  void Define(const std::string& name, std::vector<NodeDef> nodes, const std::string& result) {
    FunctionDef function;
    function.signature.name = name;
    function.signature.attrs = {*ParseAttrDef("T: type")};
    function.signature.inputs = {*ParseArgDef("x: T", function.signature)};
    function.signature.outputs = {*ParseArgDef("y: T", function.signature)};
    for (NodeDef& node : nodes) node.attrs["T"] = AttrPlaceholder{"T"};
    function.nodes = std::move(nodes);
    function.returns["y"] = result;
    ASSERT_EQ(graph_.library().Add(std::move(function)), absl::OkStatus());
  }
};

TEST_F(FunctionTest, CallsNestAndRunInLoops) {
  Define("Twice", {{"sum", "Add", {"x", "x"}}}, "sum:z:0");
  Define("Fourfold", {{"b", "Twice", {"a:y"}}, {"a", "Twice", {"x"}}}, "b:y:0");
  const Endpoint power = Loop("loop", Int(0), Int(5), Int(1),
                              [&](Endpoint, Endpoint state) { return Op("Fourfold", {state}); });
  EXPECT_EQ(Run({power}).value(), Ints{1024});
}

TEST_F(FunctionTest, FailuresNameTheirCause) {
  constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;
  Define("One", {{"divide", "FloorDiv", {"x", "x"}}}, "divide:z:0");
  Define("Broken", {}, "nothing:z:0");
  Define("Endless", {{"again", "Endless", {"x"}}}, "again:y:0");
  EXPECT_THAT(Run({Op("One", {Int(0)})}), FailsWith(kInvalid, "[[node divide (FloorDiv)]]"));
  EXPECT_THAT(Run({Op("Broken", {Int(0)})}),
              FailsWith(kInvalid, "'nothing:z:0' in function Broken"));
  EXPECT_THAT(Run({Op("Endless", {Int(0)})}), FailsWith(kInvalid, "Endless is recursive"));
}

}  // namespace
}  // namespace headrace
