#pragma once

#include "tensorflow/core/common_runtime/local_session.h"

namespace headrace::fuzz {

// A graph with one feed, for the parsers that are kernels.
class FedGraph {
 public:
  explicit FedGraph(DataType type) : feed_(Add("Placeholder", {}, {{"dtype", type}})) {}

  Endpoint feed() const { return feed_; }

  Endpoint Add(std::string_view op, std::vector<Endpoint> inputs, AttrMap attrs = {}) {
    return {graph_.AddNode(graph_.UnusedName(op), op, attrs, std::move(inputs)).value(), 0};
  }
  Endpoint Constant(const Tensor& value) {
    return Add("Const", {}, {{"dtype", value.dtype()}, {"value", value}});
  }

  absl::Status Run(Endpoint target, const Tensor& value) {
    const Signature signature = {{graph_.NameOf(feed_)}, {}, {graph_.node(target.node).name()}};
    std::vector<Tensor> none;
    return session_->Run(*session_->Prepare(signature).value(), {value}, none, {}, nullptr);
  }

 private:
  Graph graph_;
  std::mutex mutex_;
  const Endpoint feed_;
  const std::unique_ptr<Session> session_ =
      NewLocalSession({"", {{"GPU", 0}}, /*threads=*/1}, graph_, mutex_).value();
};

}  // namespace headrace::fuzz
