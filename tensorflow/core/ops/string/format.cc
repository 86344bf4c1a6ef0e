#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

absl::Status StringFormatShape(ShapeContext& c) {
  const auto& text = c.attr<std::string>("template");
  const auto& placeholder = c.attr<std::string>("placeholder");
  if (placeholder.empty()) return errors::InvalidArgument("placeholder must not be empty");
  int count = 0;
  for (size_t at = 0; (at = text.find(placeholder, at)) != std::string::npos; ++count) {
    at += placeholder.size();
  }
  if (count != c.num_inputs()) {
    return errors::InvalidArgument(
        "num placeholders in template and num inputs must match: ", count, " vs. ", c.num_inputs());
  }
  return ScalarShape(c);
}
REGISTER_OP("StringFormat")
    .Input("inputs: T")
    .Output("output: string")
    .Attr("T: list(type) >= 0")
    .Attr("template: string = '%s'")
    .Attr("placeholder: string = '%s'")
    .Attr("summarize: int = 3")
    .SetShapeFn(StringFormatShape)
    .Doc(R"(Replaces each `placeholder` in `template` with the next of `inputs`.
summarize: How many elements to show at each end of each axis; all if negative.)");

}  // namespace
}  // namespace headrace
