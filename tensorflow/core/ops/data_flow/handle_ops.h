// Declaring an op on a queue, reader or table in both of its forms. In "NameV2" a handle is a
// scalar resource; in the older "Name" it is a Ref(string) that holds a container and a name.
#pragma once

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {

inline absl::Status NewHandleShape(ShapeContext& c) {
  const bool is_old = IsRef(c.node().output_types()[0]);
  c.SetOutput(0, is_old ? PartialShape{2} : PartialShape::Scalar());
  return absl::OkStatus();
}

inline void SharedByName(OpBuilder& op) {
  op.Attr("container: string = ''").Attr("shared_name: string = ''").SetIsStateful();
}

// Passes each call on to both declarations.
class HandleOps {
 public:
  HandleOps(OpBuilder& old_form, OpBuilder& new_form) : old_(&old_form), new_(&new_form) {
    new_->SetIsStateful();
  }

  HandleOps& Makes(std::string_view handle) {
    old_->Output(absl::StrCat(handle, ": Ref(string)")).SetIsStateful();
    new_->Output(absl::StrCat(handle, ": resource"));
    return SetShapeFn(NewHandleShape);
  }
  HandleOps& Takes(std::string_view handle) {
    old_->Input(absl::StrCat(handle, ": Ref(string)"));
    new_->Input(absl::StrCat(handle, ": resource"));
    return SetShapeFn(ScalarShape);
  }

  HandleOps& Input(std::string_view text) { return Both(&OpBuilder::Input, text); }
  HandleOps& Output(std::string_view text) { return Both(&OpBuilder::Output, text); }
  HandleOps& Attr(std::string_view text) { return Both(&OpBuilder::Attr, text); }
  HandleOps& Doc(std::string_view text) { return Both(&OpBuilder::Doc, text); }
  HandleOps& SetShapeFn(ShapeFn rule) { return Both(&OpBuilder::SetShapeFn, rule); }
  HandleOps& With(void (*part)(OpBuilder&)) { return Both(&OpBuilder::With, part); }

  HandleOps& WithInV2(void (*part)(OpBuilder&)) {
    new_->With(part);
    return *this;
  }

 private:
  template <typename Method, typename Argument>
  HandleOps& Both(Method method, Argument argument) {
    (old_->*method)(argument);
    (new_->*method)(argument);
    return *this;
  }

  OpBuilder* old_;
  OpBuilder* new_;
};

#define REGISTER_HANDLE_OPS(name)                                               \
  [[maybe_unused]] static const ::headrace::HandleOps TF_UNIQUE_NAME(tf_ops_) = \
      ::headrace::HandleOps(::headrace::RegisterOp(name, __FILE__),             \
                            ::headrace::RegisterOp(name "V2", __FILE__))

}  // namespace headrace
