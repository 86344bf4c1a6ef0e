#include "tensorflow/core/ops/training/optimizers.h"

#include "absl/strings/str_split.h"
#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/ops/state/update_shapes.h"

namespace headrace {
namespace {

struct OptimizerSignature {
  std::string_view name;
  std::string_view variables;
  std::string_view dense_inputs;
  std::string_view sparse_inputs;  // Empty if there are no sparse ops.
  std::string_view flag = {};      // An attribute that varies the rule.
  bool has_ref_ops = true;
};

constexpr std::string_view kNesterovFlag = "use_nesterov: bool = false";
constexpr OptimizerSignature kOptimizerSignatures[] = {
    {"GradientDescent", "var", "alpha delta", ""},
    {"Momentum", "var accum", "lr grad momentum", "lr grad indices momentum", kNesterovFlag},
    {"KerasMomentum", "var accum", "lr grad momentum", "lr grad indices momentum", kNesterovFlag,
     /*has_ref_ops=*/false},
    {"Adam", "var m v", "beta1_power beta2_power lr beta1 beta2 epsilon grad", "", kNesterovFlag},
    {"AdamWithAmsgrad", "var m v vhat", "beta1_power beta2_power lr beta1 beta2 epsilon grad", "",
     "", /*has_ref_ops=*/false},
    {"AdaMax", "var m v", "beta1_power lr beta1 beta2 epsilon grad", ""},
    {"Adagrad", "var accum", "lr grad", "lr grad indices", "update_slots: bool = true"},
    {"AdagradDA", "var gradient_accumulator gradient_squared_accumulator",
     "grad lr l1 l2 global_step", "grad indices lr l1 l2 global_step"},
    {"Adadelta", "var accum accum_update", "lr rho epsilon grad", "lr rho epsilon grad indices"},
    {"RMSProp", "var ms mom", "lr rho momentum epsilon grad",
     "lr rho momentum epsilon grad indices"},
    {"CenteredRMSProp", "var mg ms mom", "lr rho momentum epsilon grad",
     "lr rho momentum epsilon grad indices"},
    {"Ftrl", "var accum linear", "grad lr l1 l2 lr_power", "grad indices lr l1 l2 lr_power"},
    {"FtrlV2", "var accum linear", "grad lr l1 l2 l2_shrinkage lr_power",
     "grad indices lr l1 l2 l2_shrinkage lr_power"},
    {"ProximalGradientDescent", "var", "alpha l1 l2 delta", "alpha l1 l2 grad indices"},
    {"ProximalAdagrad", "var accum", "lr l1 l2 grad", "lr l1 l2 grad indices"},
    {"AddSign", "var m", "lr alpha sign_decay beta grad", ""},
    {"PowerSign", "var m", "lr logbase sign_decay beta grad", ""},
};

struct OptimizerForm {
  const OptimizerSignature& signature;
  bool resource;
  bool sparse;

  std::string OpName() const {
    return absl::StrCat(resource ? "Resource" : "", sparse ? "Sparse" : "", "Apply",
                        signature.name);
  }
};

std::vector<OptimizerForm> OptimizerForms() {
  std::vector<OptimizerForm> forms;
  for (const OptimizerSignature& signature : kOptimizerSignatures) {
    for (const bool resource : {false, true}) {
      if (!resource && !signature.has_ref_ops) continue;
      forms.push_back({signature, resource, false});
      if (!signature.sparse_inputs.empty()) forms.push_back({signature, resource, true});
    }
  }
  return forms;
}

absl::Status OptimizerShape(ShapeContext& c) {
  const OptimizerInputs inputs(c.node().op());
  PartialShape shape;
  const auto merge_in = [&](int input, const PartialShape& other) -> absl::Status {
    if (!shape.IsCompatibleWith(other)) {
      return errors::InvalidArgument("var and ", c.node().InputName(input),
                                     " do not have the same shape: ", shape, " and ", other);
    }
    shape = *Merge(shape, other);
    return absl::OkStatus();
  };
  for (int i = 0; i < inputs.num_variables; ++i) {
    TF_ASSIGN_OR_RETURN(const PartialShape variable, VariableShape(c, i));
    TF_RETURN_IF_ERROR(merge_in(i, variable));
  }
  for (const int scalar : inputs.scalars) TF_RETURN_IF_ERROR(c.CheckRank(scalar, 0));
  if (inputs.indices < 0) {
    TF_RETURN_IF_ERROR(merge_in(inputs.gradient, c.Input(inputs.gradient)));
  } else {
    TF_ASSIGN_OR_RETURN(const PartialShape indices, c.InputWithRank(inputs.indices, 1));
    TF_RETURN_IF_ERROR(CheckRowsShape(shape, indices, c.Input(inputs.gradient)));
  }
  if (c.num_outputs() > 0) c.SetOutput(0, shape);
  return absl::OkStatus();
}

void DeclareOptimizerOp(const OptimizerForm& form) {
  const OptimizerSignature& signature = form.signature;
  OpBuilder& op = RegisterOp(form.OpName(), __FILE__);
  for (const std::string_view name : absl::StrSplit(signature.variables, ' ')) {
    op.Input(absl::StrCat(name, form.resource ? ": resource" : ": Ref(T)"));
  }
  const std::string_view inputs = form.sparse ? signature.sparse_inputs : signature.dense_inputs;
  for (const std::string_view name : absl::StrSplit(inputs, ' ')) {
    const char* type = name == "indices" ? "Tindices" : name == "global_step" ? "int64" : "T";
    op.Input(absl::StrCat(name, ": ", type));
  }
  if (!form.resource) op.Output("out: Ref(T)");
  op.Attr("T: numbertype");
  if (form.sparse) op.Attr("Tindices: {int32, int64}");
  op.Attr("use_locking: bool = false");
  if (!signature.flag.empty()) op.Attr(signature.flag);
  op.SetShapeFn(OptimizerShape)
      .Doc(absl::StrCat("Takes one step of ", signature.name, " on ",
                        form.sparse ? "the rows `indices` of " : "", "`var` and its slots."));
}

[[maybe_unused]] const bool kOptimizerOpsDeclared = [] {
  for (const OptimizerForm& form : OptimizerForms()) DeclareOptimizerOp(form);
  return true;
}();

}  // namespace

std::vector<OptimizerOp> OptimizerOps() {
  std::vector<OptimizerOp> ops;
  for (const OptimizerForm& form : OptimizerForms()) {
    ops.push_back({form.signature.name, form.OpName()});
  }
  return ops;
}

OptimizerInputs::OptimizerInputs(const OpDef& op) {
  for (int i = 0; i < op.inputs.size(); ++i) {
    const ArgDef& arg = op.inputs[i];
    if (arg.is_ref || arg.type == DataType::kResource) {
      ++num_variables;
    } else if (arg.name == "grad" || arg.name == "delta") {
      gradient = i;
    } else if (arg.name == "indices") {
      indices = i;
    } else {
      scalars.push_back(i);
    }
  }
}

}  // namespace headrace
