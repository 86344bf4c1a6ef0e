#include "tensorflow/core/graph/serialization/import.h"

#include <algorithm>
#include <random>

#include "absl/strings/str_join.h"
#include "gtest/gtest.h"
#include "tensorflow/core/graph/serialization/export.h"

namespace headrace {
namespace {

NodeDef Source(std::string name) {
  return {std::move(name), "Placeholder", {}, "", {{"dtype", DataType::kFloat}}};
}

NodeDef Reader(std::string name, std::vector<std::string> inputs, std::string op = "Identity",
               AttrMap attrs = {}) {
  attrs["T"] = DataType::kFloat;
  return {std::move(name), std::move(op), std::move(inputs), "", std::move(attrs)};
}

std::vector<NodeDef> Loop() {
  return {Source("x"), Reader("enter", {"x"}, "Enter", {{"frame_name", std::string("loop")}}),
          Reader("merge", {"enter", "next"}, "Merge", {{"N", int64_t{2}}}),
          Reader("next", {"merge"}, "NextIteration")};
}

class Import : public testing::Test {
 protected:
  // Returns the failure's message, if there is one.
  std::string Add(std::vector<NodeDef> nodes, VersionDef versions = {}) {
    const auto accept = [](NodeId, absl::Span<const PartialShape>) { return absl::OkStatus(); };
    auto results = ImportGraph({std::move(nodes), library_, versions}, options_, graph_, accept);
    if (results.ok()) results_ = *results;
    return std::string(results.status().message());
  }

  // "x() y(x)"
  std::string Edges() const {
    return absl::StrJoin(ExportGraph(graph_).nodes, " ", [](std::string* out, const NodeDef& node) {
      absl::StrAppend(out, node.name, "(", absl::StrJoin(node.inputs, ","), ")");
    });
  }

  template <typename T>
  const T& Attr(std::string_view node, std::string_view name) const {
    return graph_.node(graph_.FindNode(node)).info->attr<T>(name);
  }

  Graph graph_;
  FunctionLibrary library_;
  ImportOptions options_;
  ImportResults results_;
};

TEST_F(Import, ClosesLoopsStoredInAnyOrder) {
  std::mt19937 random(1);
  std::vector<NodeDef> nodes = Loop();
  for (int round = 0; round < 20; ++round) {
    graph_ = Graph();
    std::shuffle(nodes.begin(), nodes.end(), random);
    ASSERT_EQ(Add(nodes), "");
    EXPECT_EQ(Edges(), "x() enter(x) merge(enter,next) next(merge)");
  }
}

TEST_F(Import, KeepsCopiesOfALoopApart) {
  options_.uniquify_names = true;
  ASSERT_EQ(Add(Loop()), "");
  ASSERT_EQ(Add(Loop()), "");
  options_.prefix = "p";
  ASSERT_EQ(Add(Loop()), "");
  EXPECT_EQ(Attr<std::string>("enter_1", "frame_name"), "loop_1");
  EXPECT_EQ(Attr<std::string>("p/enter", "frame_name"), "p/loop");
}

TEST_F(Import, UniquifiesNamesAndWhatRefersToThem) {
  ASSERT_EQ(Add({Source("a/b")}), "");
  EXPECT_EQ(Add({Source("a/b")}), "Node name 'a/b' already exists in the Graph");
  options_.uniquify_names = true;
  const std::vector<std::string> group = {"loc:@a"};
  ASSERT_EQ(Add({Source("a"), Reader("a_1", {"a"}, "Identity", {{"_class", group}})}), "");
  EXPECT_EQ(Attr<std::vector<std::string>>("a_1", "_class")[0], "loc:@a_2");
  options_.prefix = "a/";
  options_.uniquify_prefix = true;
  ASSERT_EQ(Add({Source("b")}), "");
  EXPECT_EQ(Edges(), "a/b() a_2() a_1(a_2) a_3/b()");
}

TEST_F(Import, MapsInputsAndAddsControlDependencies) {
  ASSERT_EQ(Add({Source("data"), Source("gate"), Source("first")}), "");
  options_.input_map = {{{"x", 0}, {0, 0}}, {{"c", kControlIndex}, {1, 0}}, {{"spare", 0}, {0, 0}}};
  options_.control_dependencies = {2};
  options_.return_outputs = {{"x", 0}, {"z", 0}};
  options_.return_nodes = {"y"};
  ASSERT_EQ(Add({Reader("y", {"x", "^c"}), Reader("z", {"y:0"})}), "");
  EXPECT_EQ(Edges(), "data() gate() first() y(data,^gate,^first) z(y)");
  EXPECT_EQ(results_.outputs, (std::vector<Endpoint>{{0, 0}, {4, 0}}));
  EXPECT_EQ(results_.nodes, std::vector<NodeId>{3});
  ASSERT_EQ(results_.unused_mappings.size(), 1);
  EXPECT_EQ(results_.unused_mappings[0].node, "spare");
}

TEST_F(Import, ReadsAnOldPlaceholdersEmptyShapeAsUnknown) {
  NodeDef node = Source("old");
  node.attrs["shape"] = PartialShape::Scalar();
  ASSERT_EQ(Add({node}, {21, 0, {}}), "");
  node.name = "new";
  ASSERT_EQ(Add({node}), "");
  EXPECT_FALSE(Attr<PartialShape>("old", "shape").has_rank());
  EXPECT_TRUE(Attr<PartialShape>("new", "shape").has_rank());
}

TEST_F(Import, TakesAFunctionTwiceOnlyIfItIsTheSame) {
  FunctionDef function;
  function.signature.name = "F";
  ASSERT_TRUE(library_.Add(function).ok());
  ASSERT_EQ(Add({{"a", "F", {}, "", {}}}), "");
  ASSERT_EQ(Add({{"b", "F", {}, "", {}}}), "");
  function.signature.is_stateful = true;
  library_ = FunctionLibrary();
  ASSERT_TRUE(library_.Add(function).ok());
  EXPECT_NE(Add({}), "");
}

TEST_F(Import, AFailureNamesItsCauseAndChangesNothing) {
  FunctionDef function;
  function.signature.name = "F";
  ASSERT_TRUE(library_.Add(function).ok());
  const std::pair<std::vector<NodeDef>, std::string> cases[] = {
      {{Source("x")}, "Node 'x' is not unique"},
      {{Source("a b")}, "invalid characters"},
      {{Reader("y", {"x"}, "Missing")}, "Missing"},
      {{Reader("y", {"w"})}, "Unknown input node 'w'"},
      {{Reader("y", {"x:2"})}, "invalid output 2"},
      {{Reader("y", {"^x", "x"})}, "must come after"},
      {{Reader("y", {"x", "x"})}, "was given 2"},
      {{Reader("after", {"b"}), Reader("a", {"b"}), Reader("b", {"a"})}, "cycle includes 'b'"},
  };
  for (auto [nodes, phrase] : cases) {
    nodes.insert(nodes.begin(), Source("x"));
    const std::string message = Add(nodes);
    EXPECT_NE(message.find(phrase), message.npos) << message;
  }
  EXPECT_NE(Add({}, {0, 9999, {}}).find("min consumer version 9999"), std::string::npos);
  options_.return_nodes = {"y"};
  EXPECT_EQ(Add({Source("x")}), "Requested return node 'y' not found in graph def");
  EXPECT_EQ(graph_.num_nodes(), 0);
  EXPECT_EQ(graph_.library().Find("F"), nullptr);
}

}  // namespace
}  // namespace headrace
