#include "tensorflow/compiler/region/builder.h"

namespace headrace {
namespace {

void AppendAccess(std::string& key, const Access& access) {
  AppendToKey(key, access.offset, access.axes.size());
  for (const Access::Axis axis : access.axes) AppendToKey(key, axis);
}

}  // namespace

Use ListingBuilder::Fail() {
  has_failed_ = true;
  return Scalar(0);
}

const Instruction* ListingBuilder::ProducerOf(const Use& use) const {
  const int producer = listing_.values[use.value].producer;
  return producer == kNoInstruction ? nullptr : &listing_.instructions[producer];
}

Use ListingBuilder::Constant(const Tensor& tensor) {
  constexpr int64_t kMostComparedBytes = 256;
  std::string key;
  AppendToKey(key, tensor.dtype(), tensor.num_elements());
  if (tensor.num_bytes() <= kMostComparedBytes) {
    key.append(tensor.data<char>(), tensor.num_bytes());
  } else {
    AppendToKey(key, tensor.bytes());
  }
  const auto [found, is_new] = constants_.try_emplace(key, listing_.values.size());
  if (is_new) listing_.values.push_back({tensor.dtype(), tensor.shape(), kNoInstruction, tensor});
  return {found->second, tensor.shape()};
}

std::optional<float> ListingBuilder::UniformValue(const Use& use) const {
  const Elementwise* loop = listing_.LoopThatMakes(use.value);
  if (loop != nullptr && loop->IsCopy()) return UniformValue(ProducerOf(use)->operands[0]);
  const Tensor& constant = listing_.values[use.value].constant;
  if (!constant.has_value() || constant.dtype() != DataType::kFloat) return std::nullopt;
  const absl::Span<const float> elements = constant.flat<float>();
  const auto differs = [&](float x) { return x != elements[0]; };
  if (elements.empty() || std::any_of(elements.begin(), elements.end(), differs))
    return std::nullopt;
  return elements[0];
}

Use ListingBuilder::Map(std::string_view function, const std::vector<Use>& operands,
                        std::optional<DataType> result) {
  const DataType type = (*this)[operands.back()].dtype;
  const LaneFunction* found = LaneFunction::Find(function, type, result.value_or(type));
  if (found == nullptr || has_failed_) return Fail();
  PartialShape shape = PartialShape::Scalar();
  for (const Use& operand : operands) {
    const absl::StatusOr<PartialShape> wider = Broadcast(shape, operand.shape);
    if (!wider.ok()) return Fail();
    shape = *wider;
  }
  Elementwise loop = {shape.ToShape().num_elements(), found, {}};
  for (const Use& operand : operands) {
    loop.accesses.push_back(Access::Broadcast(operand.shape.dims(), shape.dims()));
  }
  return AddLoop(std::move(loop), operands, result.value_or(type), shape.dims());
}

Use ListingBuilder::View(const Use& source, const Dims& shape, const Access& access) {
  const int64_t size = Shape(shape).num_elements();
  const DataType type = (*this)[source].dtype;
  if (listing_.IsDense(source.value, access, size) && !(*this)[source].may_be_input) {
    return {source.value, PartialShape(shape)};
  }
  const LaneFunction* copy = LaneFunction::Find("Copy", type, type);
  return copy == nullptr ? Fail() : AddLoop({size, copy, {access}}, {source}, type, shape);
}

Use ListingBuilder::BroadcastTo(const Use& source, const Dims& shape) {
  return has_failed_ ? Fail() : View(source, shape, Access::Broadcast(source.shape.dims(), shape));
}

Use ListingBuilder::Sum(const Use& x, const Dims& kept) {
  constexpr int64_t kFewestTerms = 16;  // Fewer do not repay keeping partial sums.
  if (has_failed_) return Fail();
  const int64_t terms = x.size() / Shape(kept).num_elements();
  if (terms == 1) return View(x, kept, Access::Dense(x.size()));
  const Access target = Access::Broadcast(kept, x.shape.dims());
  const bool sums_rows = target.axes.size() <= 2 && target.axes.back().stride == 0;
  if ((*this)[x].dtype != DataType::kFloat || (terms < kFewestTerms && !sums_rows)) return Fail();
  const LaneFunction* copy = LaneFunction::Find("Copy", DataType::kFloat, DataType::kFloat);
  return AddLoop({x.size(), copy, {Access::Dense(x.size())}, target}, {x}, DataType::kFloat, kept);
}

Use ListingBuilder::Original(const Use& source) const {
  const Elementwise* loop = listing_.LoopThatMakes(source.value);
  if (loop == nullptr || !loop->IsCopy()) return source;
  const ValueId copied = ProducerOf(source)->operands[0].value;
  return listing_.IsDense(copied, loop->accesses[0], loop->size) ? Use{copied, source.shape}
                                                                 : source;
}

Use ListingBuilder::AddLoop(Elementwise loop, std::vector<Use> operands, DataType dtype,
                            const Dims& shape) {
  // A loop needs no memory for a view, so it would toil for hours where a kernel refuses at once.
  constexpr int64_t kMostElements = int64_t{1} << 33;
  if (loop.size > kMostElements) return Fail();
  SharedAxes axes;
  if (loop.sums_into && !axes.Add(*loop.sums_into)) return Fail();
  for (const Access& access : loop.accesses) {
    if (!axes.Add(access)) return Fail();
  }
  std::string key;
  AppendToKey(key, loop.function, loop.size);
  if (loop.sums_into) AppendAccess(key, *loop.sums_into);
  for (size_t i = 0; i < operands.size(); ++i) {
    // Rather than read a view, read what it views.
    operands[i] = Original(operands[i]);
    const Elementwise* view = listing_.LoopThatMakes(operands[i].value);
    if (view != nullptr && view->IsCopy()) {
      Access through = view->accesses[0];
      const bool is_uniform = through.IsUniform();
      if (is_uniform) through = Access::Strided({loop.size}, {0}, through.offset);
      SharedAxes wider = axes;
      if ((is_uniform || listing_.IsDense(operands[i].value, loop.accesses[i], loop.size)) &&
          wider.Add(through)) {
        axes = wider;
        loop.accesses[i] = through;
        operands[i] = ProducerOf(operands[i])->operands[0];
      }
    }
    operands[i].shape = (*this)[operands[i]].shape;
    AppendAccess(key, loop.accesses[i]);
  }
  const PartialShape result(shape);
  return {Add({std::move(loop), node_, std::move(operands)}, {{dtype, result}}, key)[0].value,
          result};
}

std::vector<Use> ListingBuilder::Add(Instruction instruction,
                                     const std::vector<Definition>& results,
                                     std::optional<std::string> key) {
  int position = static_cast<int>(listing_.instructions.size());
  if (key) {
    AppendToKey(*key, instruction.form.index());
    for (const Use& operand : instruction.operands) {
      AppendToKey(*key, operand.value, operand.shape.rank());
      for (const int64_t size : operand.shape.dims()) AppendToKey(*key, size);
    }
    position = instructions_.try_emplace(*std::move(key), position).first->second;
  }
  const bool is_kept = instruction.is_kept;
  if (position == listing_.instructions.size()) {
    for (const Definition& result : results) {
      instruction.results.push_back(static_cast<ValueId>(listing_.values.size()));
      listing_.values.emplace_back(result).producer = position;
    }
    listing_.instructions.push_back(std::move(instruction));
  }
  listing_.instructions[position].is_kept |= is_kept;
  std::vector<Use> uses;
  for (const ValueId value : listing_.instructions[position].results) {
    uses.push_back({value, listing_.values[value].shape});
  }
  return uses;
}

}  // namespace headrace
