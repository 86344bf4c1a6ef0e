#pragma once

#include <mutex>

#include "tensorflow/compiler/region/arena.h"
#include "tensorflow/compiler/region/fused_loop.h"
#include "tensorflow/compiler/region/listing.h"
#include "tensorflow/core/framework/shape_memo.h"

namespace headrace {

// A region's kernels in the order of their running, for inputs of certain shapes. Thread-safe.
class Program {
 public:
  // Calls of generated code, bound to memory, which do the work with no tensor made or counted.
  struct Flat {
    void operator()() const {
      for (const FusedLoop::Call& call : calls) call();
    }

    std::vector<FusedLoop::Call> calls;
    std::vector<Tensor> memory;
  };

  // The listing must hold only kernel calls.
  Program(Listing listing, Device& device);

  bool Accepts(absl::Span<const Value> inputs) const;

  // Takes the inputs' tensors. Calls `pause` after each kernel that may have been slow.
  absl::Status Run(Step& step, absl::Span<Value> inputs, absl::Span<Value> outputs,
                   absl::FunctionRef<void()> pause) const;

  bool HasOnlySmallLoops() const;

  // The program as calls that read `inputs` and write `outputs`, if it has only small fused loops,
  // makes outputs of those shapes, and accepts its inputs whatever their values. An output that is
  // just an input must be given as that same tensor.
  std::optional<Flat> Flatten(absl::Span<const Tensor> inputs,
                              absl::Span<const Tensor> outputs) const;

  // The input that an output merely passes on, if any.
  std::optional<int> InputBehind(int output) const;

  // A line for each kernel.
  std::string ToString() const;

 private:
  struct Read {
    ValueId slot;
    bool is_last;
    std::optional<Shape> shape;  // If it is not the slot's.
  };

  struct Call {
    KernelCall form;
    std::shared_ptr<const NodeInfo> node;
    std::vector<Read> inputs;
    std::vector<ValueId> outputs;  // kUnused where nothing reads them.
    std::vector<std::optional<Shape>> output_shapes;
    DataTypes output_types;
    int memo = 0;
    bool may_be_slow = false;
  };
  static constexpr ValueId kUnused = -1;

  // What one run at a time uses. Between runs, only the constants' slots are full.
  struct Workspace {
    std::vector<Tensor> slots;
    std::vector<Value> inputs;
    std::vector<Value> outputs;
    std::vector<ShapeMemo> memos;
    std::shared_ptr<const ArenaLayout> layout;
    int num_recordings = 0;
  };

  std::unique_ptr<Workspace> Lease() const;
  absl::Status RunCall(const Call& call, Workspace& workspace, KernelContext::Params& params) const;
  void Learn(const Arena::Outcome& outcome, Workspace& workspace) const;

  Device& device_;
  std::vector<Shape> input_shapes_;
  std::vector<std::pair<int, Tensor>> input_values_;
  std::vector<bool> reads_input_;
  std::vector<Tensor> initial_slots_;
  std::vector<Call> calls_;
  std::vector<Read> outputs_;
  size_t most_operands_ = 0;
  int num_memos_ = 0;

  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Workspace>> idle_;
};

}  // namespace headrace
