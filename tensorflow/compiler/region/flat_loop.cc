#include "tensorflow/compiler/region/flat_loop.h"

#include <algorithm>
#include <array>

namespace headrace {
namespace {

constexpr int kUnrolledIterations = 8;
constexpr int64_t kIterationsBeforeUnrolling = 256;

ProgramCache CacheOfTurns(const Stage& body, int iterations, bool dumps) {
  return {*body.region->device, dumps ? absl::StrCat("A loop, ", iterations, " at a time") : ""};
}

}  // namespace

FlatLoop::FlatLoop(Stage condition, Stage body, int num_variables, bool dumps)
    : condition_(std::move(condition)),
      body_(std::move(body)),
      num_variables_(num_variables),
      single_{1, CacheOfTurns(body_, 1, dumps)},
      unrolled_{kUnrolledIterations, CacheOfTurns(body_, kUnrolledIterations, dumps)} {}

bool FlatLoop::Run(absl::Span<Value> places, Step& step,
                   absl::FunctionRef<bool()> is_stopped) const {
  const auto has_tensor = [](const Value& place) { return place.tensor.has_value(); };
  if (!std::all_of(places.begin(), places.end(), has_tensor)) return true;
  return Repeat(single_, kIterationsBeforeUnrolling, places, step, is_stopped) &&
         Repeat(unrolled_, INT64_MAX, places, step, is_stopped) &&
         Repeat(single_, INT64_MAX, places, step, is_stopped);
}

bool FlatLoop::Repeat(Turn& turn, int64_t most_turns, absl::Span<Value> places, Step& step,
                      absl::FunctionRef<bool()> is_stopped) const {
  const std::shared_ptr<const Program> program = turn.programs.Find(places, [&] {
    std::vector<Stage> stages;
    for (int i = 1; i <= turn.iterations; ++i) {
      stages.emplace_back(body_).is_output = i == turn.iterations;
      stages.emplace_back(condition_).is_output = true;
    }
    return Trace(stages, places, step);
  });
  if (program == nullptr) return true;

  // The outputs are the earlier predicates, the variables, and the last predicate.
  const int num_earlier = turn.iterations - 1;
  std::array<std::vector<Tensor>, 2> inputs;
  for (std::vector<Tensor>& tensors : inputs) {
    for (int i = 0; i < places.size(); ++i) {
      const bool changes = i < num_variables_ && program->InputBehind(num_earlier + i) != i;
      const Tensor& tensor = places[i].tensor;
      tensors.push_back(changes ? tensor.Clone().value_or(Tensor()) : tensor);
      if (!tensors.back().has_value()) return true;
    }
  }
  std::vector<Tensor> predicates(turn.iterations);
  std::vector<const bool*> holds;
  for (Tensor& predicate : predicates)
    holds.push_back((predicate = Tensor::Scalar(false)).data<bool>());
  std::array<std::optional<Program::Flat>, 2> sides;
  for (const int side : {0, 1}) {
    std::vector<Tensor> outputs = predicates;
    const auto variables = inputs[1 - side].begin();
    outputs.insert(outputs.begin() + num_earlier, variables, variables + num_variables_);
    sides[side] = program->Flatten(inputs[side], outputs);
    if (!sides[side]) return true;
  }

  bool goes_on = true;
  int64_t count = 0;
  while (goes_on && count < most_turns && (count % 1024 != 0 || !is_stopped())) {
    (*sides[count % 2])();
    if (!std::all_of(holds.begin(), holds.end() - 1, [](const bool* is) { return *is; })) break;
    goes_on = *holds.back();
    ++count;
  }
  for (int i = 0; i < num_variables_; ++i) places[i].tensor = inputs[count % 2][i];
  return goes_on;
}

}  // namespace headrace
