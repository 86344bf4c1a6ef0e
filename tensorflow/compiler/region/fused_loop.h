#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "tensorflow/compiler/region/access.h"
#include "tensorflow/core/codegen/lanes/lane_loop.h"
#include "tensorflow/core/framework/kernel.h"

namespace headrace {

// Runs lane code over whole tensors, a tile of rows and columns at a time. How the work is cut up
// depends on the shapes alone, so sums repeat on any number of threads.
class FusedLoop final : public Kernel {
 public:
  enum class Use { kLoad, kStore, kSum };
  static constexpr int kNoPort = -1;

  struct Operand {
    Use use;
    int port;  // Among the kernel's inputs or outputs, unless there is a `constant`.
    DataType dtype;
    Access access;
    Tensor constant = {};
    LaneValue term = kNoLaneValue;  // What a sum adds up.
  };

  struct Spec {
    int64_t size = 0;
    LaneBuilder code;  // All but the sums.
    std::vector<Operand> operands;
  };

  // All of the work, on memory that stays where it is.
  struct Call {
    void operator()() const { entry(operands.data(), rows, loop); }

    LaneLoop::Entry entry;
    const LaneLoop* loop;
    int64_t rows;
    std::vector<void*> operands;
  };

  // The operands' accesses must have SharedAxes.
  static absl::StatusOr<std::shared_ptr<Kernel>> Make(Spec spec);

  absl::Status Compute(KernelContext& ctx) override;

  // Whether it has one tile and no sum, as AsCall needs.
  bool IsOneCall() const;
  Call AsCall(absl::Span<std::byte* const> inputs, absl::Span<std::byte* const> outputs) const;

 private:
  using Pointers = absl::InlinedVector<std::byte*, 32>;

  struct Stream : Operand {
    Dims strides;
    int64_t element_size = 0;
    absl::InlinedVector<int, 2> reusable_inputs = {};

    // For a sum that several tiles add to: its size, and its place among a task's partial sums.
    int64_t shared_size = 0;
    int64_t shared_at = 0;
  };

  void JoinRows();
  bool IsRepeated(const Stream& stream) const;  // Along a row that was joined from several.
  void ChooseTiles(int64_t work_per_element);
  void PlanSums(LaneBuilder& code);
  void FindReusableInputs(const LaneBuilder& code);
  absl::StatusOr<Tensor*> OutputFor(KernelContext& ctx, const Stream& stream) const;
  void RunTile(int64_t tile, const Pointers& bases, float* partial_sums) const;
  absl::Status RunWithSharedSums(KernelContext& ctx, const Pointers& bases) const;

  int64_t rows() const { return sizes_.end()[-2]; }
  int64_t columns() const { return sizes_.back(); }
  int64_t FirstTileOf(int64_t task) const { return task * num_tiles_ / num_tasks_; }

  int64_t size_ = 0;
  Dims sizes_;
  std::vector<Stream> streams_;
  int64_t num_joined_ = 1;
  int64_t tile_rows_ = 0;
  int64_t tile_columns_ = 0;
  int64_t tiles_down_ = 0;
  int64_t tiles_across_ = 0;
  int64_t num_tiles_ = 0;
  int64_t num_tasks_ = 0;
  int64_t num_shared_sums_ = 0;
  std::shared_ptr<const LaneLoop> loop_;
  std::shared_ptr<const LaneLoop> last_loop_;  // For the last tile across.
};

}  // namespace headrace
