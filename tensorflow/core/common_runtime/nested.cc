#include "tensorflow/core/common_runtime/nested.h"

#include "tensorflow/compiler/region/flat_loop.h"

namespace headrace {
namespace {

class RegionKernel final : public NestedKernel {
 public:
  explicit RegionKernel(std::unique_ptr<const Subgraph> region) : region_(std::move(region)) {}

  // No input is a constant, which would have to stay: a region has copies of those.
  absl::Status Compute(KernelContext& ctx) override {
    return region_->Run(static_cast<LocalStep&>(ctx.step()),
                        absl::MakeSpan(&ctx.input_value(0), ctx.num_inputs()),
                        absl::MakeSpan(&ctx.output_value(0), ctx.num_outputs()));
  }

 private:
  const std::unique_ptr<const Subgraph> region_;
};

struct LoopPart {
  LoopPart(const OutlinedLoop::Part& part, std::unique_ptr<const Subgraph> compiled)
      : subgraph(std::move(compiled)),
        arguments(part.arguments),
        first_result(part.first_result),
        num_results(part.num_results) {}

  std::unique_ptr<const Subgraph> subgraph;
  std::vector<int> arguments;
  int first_result;
  int num_results;
};

class LoopKernel final : public NestedKernel {
 public:
  LoopKernel(LoopPart condition, LoopPart prelude, LoopPart body)
      : condition_(std::move(condition)), prelude_(std::move(prelude)), body_(std::move(body)) {
    const Region* const test = condition_.subgraph->region();
    const Region* const work = body_.subgraph->region();
    if (test == nullptr || work == nullptr || condition_.num_results > 1) return;
    if (work->source().device->memory() != nullptr) return;
    flat_.emplace(Stage{&test->source(), condition_.arguments, condition_.first_result},
                  Stage{&work->source(), body_.arguments, body_.first_result}, body_.num_results,
                  work->dumps());
  }

  absl::Status Compute(KernelContext& ctx) override {
    constexpr int64_t kWorthFlattening = 8;
    const DataTypes& types = ctx.node().input_types();
    State state = {static_cast<LocalStep&>(ctx.step()),
                   std::vector<Value>(prelude_.first_result + prelude_.num_results)};
    std::vector<Value>& places = state.places;
    for (int i = 0; i < ctx.num_inputs(); ++i)
      ReadThrough(types[i], places[i] = ctx.input_value(i));
    for (int64_t iteration = 0;; ++iteration) {
      if (iteration % 64 == 63) state.step.CheckClock();
      TF_RETURN_IF_ERROR(state.step.cancellation().reason());
      TF_RETURN_IF_ERROR(Run(condition_, state));
      TF_ASSIGN_OR_RETURN(const bool goes_on, ReadPredicate(places[condition_.first_result]));
      if (!goes_on) break;
      if (iteration == 0) TF_RETURN_IF_ERROR(Run(prelude_, state));
      if (iteration == kWorthFlattening && flat_ && !RunFlat(state)) break;
      TF_RETURN_IF_ERROR(Run(body_, state));
      for (int i = 0; i < body_.num_results; ++i) ReadThrough(types[i], places[i]);
    }
    for (int i = 0; i < body_.num_results; ++i) ctx.output_value(i) = std::move(places[i]);
    return absl::OkStatus();
  }

 private:
  struct State {
    LocalStep& step;
    std::vector<Value> places;
    std::vector<Value> arguments = {};
  };

  static absl::Span<Value> ArgumentsOf(const LoopPart& part, State& state) {
    state.arguments.resize(part.arguments.size());
    for (size_t i = 0; i < part.arguments.size(); ++i)
      state.arguments[i] = state.places[part.arguments[i]];
    return absl::MakeSpan(state.arguments);
  }

  static absl::Status Run(const LoopPart& part, State& state) {
    const absl::Span<Value> arguments = ArgumentsOf(part, state);
    const absl::Span<Value> results =
        absl::MakeSpan(state.places).subspan(part.first_result, part.num_results);
    for (Value& result : results) result.Clear();  // So the body can reuse its variables' memory.
    TF_RETURN_IF_ERROR(part.subgraph->Run(state.step, arguments, results));
    for (Value& argument : arguments) argument.Clear();
    const auto is_live = [](const Value& result) { return result.is_live(); };
    if (std::all_of(results.begin(), results.end(), is_live)) return absl::OkStatus();
    return errors::InvalidArgument("The loop needs a value from a branch that was not taken");
  }

  // Runs what it can of the remaining iterations, and returns whether any are left.
  bool RunFlat(State& state) const {
    for (const LoopPart* part : {&condition_, &body_}) {
      const auto program = part->subgraph->ProgramFor(state.step, ArgumentsOf(*part, state));
      if (program == nullptr || !program->HasOnlySmallLoops()) return true;
    }
    return flat_->Run(absl::MakeSpan(state.places), state.step, [&] {
      state.step.CheckClock();
      return state.step.cancellation().cancelled();
    });
  }

  const LoopPart condition_;
  const LoopPart prelude_;
  const LoopPart body_;
  std::optional<FlatLoop> flat_;
};

}  // namespace

std::shared_ptr<const Program> Subgraph::ProgramFor(LocalStep& step,
                                                    absl::Span<Value> inputs) const {
  if (region_ == nullptr) return nullptr;
  for (Value& input : inputs) {
    if (input.variable != nullptr) input.tensor = input.variable->value();
    if (!input.tensor.has_value()) return nullptr;
  }
  return region_->ProgramFor(inputs, step);
}

absl::Status Subgraph::Run(LocalStep& step, absl::Span<Value> inputs,
                           absl::Span<Value> outputs) const {
  if (const std::shared_ptr<const Program> program = ProgramFor(step, inputs)) {
    absl::Status status = program->Run(step, inputs, outputs, [&] { step.CheckClock(); });
    if (!status.ok()) step.cancellation().Cancel(status);
    return status;
  }
  if (region_ != nullptr) {
    std::call_once(planned_, [&] {
      const RegionSource& source = region_->source();
      const auto kernel_for = [&](const Node& node) {
        return source.kernels[source.graph.FindNode(node.name())];
      };
      // It is part of a graph that has been checked, so this cannot fail.
      executor_.emplace(*Plan::Build(source.graph, *source.device, kernel_for));
    });
  }
  return Execution::RunNested(*executor_, step, inputs, outputs);
}

std::shared_ptr<Kernel> NewRegionKernel(std::unique_ptr<const Subgraph> region) {
  return std::make_shared<RegionKernel>(std::move(region));
}

std::shared_ptr<Kernel> NewLoopKernel(const OutlinedLoop& loop,
                                      std::unique_ptr<const Subgraph> condition,
                                      std::unique_ptr<const Subgraph> prelude,
                                      std::unique_ptr<const Subgraph> body) {
  return std::make_shared<LoopKernel>(LoopPart(loop.condition, std::move(condition)),
                                      LoopPart(loop.prelude, std::move(prelude)),
                                      LoopPart(loop.body, std::move(body)));
}

}  // namespace headrace
