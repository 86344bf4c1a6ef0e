// The calls that PyFunc nodes make to the front end.

#include <memory>
#include <vector>

#include "tensorflow/c/internal.h"
#include "tensorflow/core/kernels/script/script_call.h"

struct TF_ScriptCall {
  std::shared_ptr<headrace::ScriptCall> call;
};

namespace headrace::capi {

extern "C" {

void TF_AcceptScriptCalls(int (*can_answer)()) { ScriptCall::Accept(can_answer); }

TF_ScriptCall* TF_NextScriptCall() {
  // The handle is allocated before the call is taken, so no call is lost.
  return OrNull<TF_ScriptCall>([] { return new TF_ScriptCall{ScriptCall::Next()}; });
}

const char* TF_ScriptCallToken(TF_ScriptCall* call) { return call->call->token().c_str(); }

int TF_ScriptCallNumArguments(TF_ScriptCall* call) {
  return static_cast<int>(call->call->arguments().size());
}

void TF_ScriptCallTakeArguments(TF_ScriptCall* call, TF_Tensor** arguments, TF_Status* status) {
  Guard(status, [&] {
    std::vector<Tensor> taken = std::exchange(call->call->arguments(), {});
    return GiveAway(absl::MakeSpan(taken), arguments);
  });
}

void TF_ScriptCallReturn(TF_ScriptCall* call, TF_Tensor* const* values, int num_values) {
  const std::unique_ptr<TF_ScriptCall> owned(call);
  std::vector<Tensor> results;
  const absl::Status status = Try([&]() -> absl::Status {
    for (const TF_Tensor* value : Items(values, num_values)) {
      TF_ASSIGN_OR_RETURN(const Tensor borrowed, BorrowValue(value));
      TF_ASSIGN_OR_RETURN(results.emplace_back(), borrowed.Retained());
    }
    return absl::OkStatus();
  });
  if (!status.ok()) return call->call->Answer(status);
  call->call->Answer(std::move(results));
}

void TF_ScriptCallFail(TF_ScriptCall* call, TF_Code code, const char* message) {
  const std::unique_ptr<TF_ScriptCall> owned(call);
  TF_Status failure;
  TF_SetStatus(&failure, code == TF_OK ? TF_UNKNOWN : code, message);
  call->call->Answer(failure.status);
}

}  // extern "C"
}  // namespace headrace::capi
