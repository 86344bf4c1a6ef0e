// A fixture that builds graphs of int32 scalars and runs them in a local session.
#pragma once

#include "gmock/gmock.h"
#include "tensorflow/core/common_runtime/local_session.h"

namespace headrace {

MATCHER_P2(FailsWith, code, text, "") {
  *result_listener << arg.status();
  return arg.status().code() == code && arg.status().message().find(text) != std::string::npos;
}

class GraphTest : public ::testing::Test {
 protected:
  using Ints = std::vector<int32_t>;

  // Attributes T and dtype default to int32. The node asks for `device_`.
  Endpoint Op(std::string_view op, std::vector<Endpoint> inputs, AttrMap attrs = {},
              const std::vector<Endpoint>& after = {}) {
    const OpDef& def = *graph_.library().LookUpOp(op).value();
    for (const char* name : {"T", "dtype"}) {
      if (def.FindAttr(name) != nullptr) attrs.try_emplace(name, DataType::kInt32);
    }
    std::vector<NodeId> controls;
    for (const Endpoint source : after) controls.push_back(source.node);
    return {graph_.AddNode(graph_.UnusedName(op), op, attrs, inputs, controls, device_).value(), 0};
  }

  Endpoint Int(int32_t value, const std::vector<Endpoint>& after = {}) {
    return Op("Const", {}, {{"value", Tensor::Scalar(value)}}, after);
  }
  Endpoint Variable() { return Op("VariableV2", {}, {{"shape", PartialShape::Scalar()}}); }
  Endpoint Merge(Endpoint a, Endpoint b) { return Op("Merge", {a, b}, {{"N", int64_t{2}}}); }
  static Endpoint WhenTrue(Endpoint a_switch) { return {a_switch.node, 1}; }

  Endpoint Enter(Endpoint value, std::string frame, bool is_constant) {
    return Op("Enter", {value},
              {{"frame_name", frame},
               {"is_constant", is_constant},
               {"parallel_iterations", parallel_iterations_}});
  }

  // for (i = 0; i < count; ++i) state = body(i, state). `body` runs inside the frame.
  Endpoint Loop(const std::string& frame, Endpoint zero, Endpoint count, Endpoint state,
                const std::function<Endpoint(Endpoint i, Endpoint state)>& body) {
    const Endpoint i = Merge(Enter(zero, frame, false), {});
    state = Merge(Enter(state, frame, false), {});
    const Endpoint goes_on = Op("LoopCond", {Op("Less", {i, Enter(count, frame, true)})});
    const Endpoint index = Op("Identity", {WhenTrue(Op("Switch", {i, goes_on}))});
    const Endpoint branch = Op("Switch", {state, goes_on});
    const Endpoint next_i = Op("NextIteration", {Op("Add", {index, Int(1, {index})})});
    const Endpoint next_state = Op("NextIteration", {body(index, WhenTrue(branch))});
    EXPECT_TRUE(graph_.SetInput(i.node, 1, next_i).ok());
    EXPECT_TRUE(graph_.SetInput(state.node, 1, next_state).ok());
    return Op("Exit", {branch});
  }

  Session& session() {
    if (session_ == nullptr) session_ = NewLocalSession(options_, graph_, mutex_).value();
    return *session_;
  }

  absl::StatusOr<Ints> Run(const std::vector<Endpoint>& fetches,
                           const std::vector<std::pair<Endpoint, int32_t>>& feeds = {},
                           const RunOptions& run_options = {}, RunMetadata* metadata = nullptr) {
    Signature signature;
    std::vector<Tensor> inputs;
    std::vector<Tensor> outputs;
    for (const Endpoint fetch : fetches) signature.fetches.push_back(graph_.NameOf(fetch));
    for (const auto& [feed, value] : feeds) {
      signature.feeds.push_back(graph_.NameOf(feed));
      inputs.push_back(Tensor::Scalar(value));
    }
    TF_ASSIGN_OR_RETURN(const auto callable, session().Prepare(signature));
    TF_RETURN_IF_ERROR(session().Run(*callable, inputs, outputs, run_options, metadata));
    Ints values;
    for (const Tensor& output : outputs) values.push_back(output.scalar<int32_t>());
    return values;
  }

  Graph graph_;
  std::mutex mutex_;
  SessionOptions options_ = {"", {{"CPU", 3}}, /*threads=*/3};
  std::string device_;
  int64_t parallel_iterations_ = 10;
  std::unique_ptr<Session> session_;
};

}  // namespace headrace
