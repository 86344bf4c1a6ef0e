#include "tensorflow/compiler/region/passes.h"

namespace headrace {
namespace {

constexpr int kUnread = -1;
constexpr int kShared = -2;

// By value: the one instruction that reads it, once.
std::vector<int> FindSoleReaders(const Listing& listing) {
  std::vector<int> readers(listing.values.size(), kUnread);
  for (int i = 0; i < listing.instructions.size(); ++i) {
    for (const Use& operand : listing.instructions[i].operands) {
      readers[operand.value] = readers[operand.value] == kUnread ? i : kShared;
    }
  }
  for (const Use& output : listing.outputs) readers[output.value] = kShared;
  return readers;
}

// Adds the work of `reader` to the epilogue of `instruction`, if that has room for it.
bool Absorb(const Listing& listing, const Instruction& reader, int64_t columns,
            Instruction& instruction) {
  auto& product = std::get<Product>(instruction.form);
  const ValueId result = instruction.results[0];
  const auto* loop = std::get_if<Elementwise>(&reader.form);
  if (loop == nullptr || loop->sums_into || product.low == 0 || !product.TakesEpilogue())
    return false;
  const int ours = reader.operands[0].value == result ? 0 : 1;
  const std::string_view function = loop->function->name();
  if (reader.operands.size() > 2 || !listing.IsDense(result, loop->accesses[ours], loop->size)) {
    return false;
  }
  if (function == "Relu" || function == "Relu6") {
    product.low = 0;
    if (function == "Relu6") product.high = 6;
    return true;
  }
  if (function != "Add" && function != "Mul") return false;
  const Use& other = reader.operands[1 - ours];
  const Access& access = loop->accesses[1 - ours];
  const bool is_row = listing.SizeOf(other.value) == columns &&
                      access == Access::Broadcast({columns}, {loop->size / columns, columns});
  int* field = nullptr;
  if (function == "Mul") {
    if (is_row && instruction.operands.size() == 2) field = &product.scale;
  } else if (is_row && product.bias == Product::kAbsent) {
    field = &product.bias;
  } else if (listing.IsDense(other.value, access, loop->size) &&
             product.addend == Product::kAbsent) {
    field = &product.addend;
  }
  if (field == nullptr) return false;
  *field = static_cast<int>(instruction.operands.size());
  instruction.operands.push_back(other);
  return true;
}

}  // namespace

void FuseProducts(Listing& listing) {
  const std::vector<int> readers = FindSoleReaders(listing);
  for (int start = 0; start < listing.instructions.size(); ++start) {
    if (!std::holds_alternative<Product>(listing.instructions[start].form)) continue;
    Instruction instruction = std::exchange(listing.instructions[start], {});
    const int64_t columns = listing.values[instruction.results[0]].shape.dim(-1);
    std::string label = instruction.node->op().name;
    int position = start;  // That of the last instruction absorbed, by when all operands exist.
    for (int next; (next = readers[instruction.results[0]]) >= 0; position = next) {
      Instruction& reader = listing.instructions[next];
      if (!Absorb(listing, reader, columns, instruction)) break;
      absl::StrAppend(&label, " ", std::get<Elementwise>(reader.form).function->name());
      instruction.results = std::exchange(reader, {}).results;
    }
    instruction.form =
        KernelCall{NewProductKernel(std::get<Product>(instruction.form)), false, label};
    listing.instructions[position] = std::move(instruction);
  }
}

}  // namespace headrace
