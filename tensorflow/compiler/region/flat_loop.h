// Running a loop whose condition and body are nothing but small fused loops as bare calls of
// generated code. The variables go to and fro between two sets of buffers.
#pragma once

#include "tensorflow/compiler/region/region.h"

namespace headrace {

// Thread-safe.
class FlatLoop {
 public:
  // The condition yields only the predicate, and the body the variables, which are the first
  // places.
  FlatLoop(Stage condition, Stage body, int num_variables, bool dumps);

  // Given places for which the condition holds, runs as many iterations as it can, which may be
  // none, and returns whether the condition still holds. Asks `is_stopped` now and then.
  bool Run(absl::Span<Value> places, Step& step, absl::FunctionRef<bool()> is_stopped) const;

 private:
  // So many iterations as one program, which yields each one's predicate and the last variables.
  // Values then stay in registers from one to the next. Nothing in it can fail or has an effect, so
  // a turn that passes the loop's end is just discarded.
  struct Turn {
    int iterations;
    ProgramCache programs;
  };

  bool Repeat(Turn& turn, int64_t most_turns, absl::Span<Value> places, Step& step,
              absl::FunctionRef<bool()> is_stopped) const;

  const Stage condition_;
  const Stage body_;
  const int num_variables_;
  mutable Turn single_;
  mutable Turn unrolled_;
};

}  // namespace headrace
