// Regular expressions. RE2 takes time linear in the text, whatever the pattern.

#include <memory>
#include <mutex>
#include <string>

#include "re2/re2.h"
#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/string/elements.h"

namespace headrace {
namespace {

// Serves the ops whose pattern is an input, and those for which it is an attribute.
class RegexKernel final : public Kernel {
 public:
  absl::Status Compute(KernelContext& ctx) override {
    const std::shared_ptr<const RE2> regex = Compiled(Argument(ctx, 1, "pattern"));
    if (!regex->ok()) {
      return errors::InvalidArgument("Invalid pattern: ", regex->pattern(),
                                     ", error: ", regex->error());
    }
    if (ctx.output_type(0) == DataType::kBool) {
      return MapStrings<bool>(ctx,
                              [&](std::string_view text) { return RE2::FullMatch(text, *regex); });
    }
    const std::string& rewrite = Argument(ctx, 2, "rewrite");
    if (std::string error; !regex->CheckRewriteString(rewrite, &error)) {
      return errors::InvalidArgument("Invalid rewrite: ", rewrite, ", error: ", error);
    }
    const bool everywhere = ctx.attr<bool>("replace_global");
    return MapStrings<std::string>(ctx, [&](std::string text) {
      if (everywhere) {
        RE2::GlobalReplace(&text, *regex, rewrite);
      } else {
        RE2::Replace(&text, *regex, rewrite);
      }
      return text;
    });
  }

 private:
  static const std::string& Argument(const KernelContext& ctx, int input, std::string_view attr) {
    return input < ctx.num_inputs() ? ctx.input(input).scalar<std::string>()
                                    : ctx.attr<std::string>(attr);
  }

  std::shared_ptr<const RE2> Compiled(const std::string& pattern) {
    const std::lock_guard lock(mutex_);
    if (latest_ == nullptr || latest_->pattern() != pattern) {
      latest_ = std::make_shared<const RE2>(pattern, RE2::Quiet);
    }
    return latest_;
  }

  std::mutex mutex_;
  std::shared_ptr<const RE2> latest_;
};
REGISTER_KERNEL("RegexFullMatch", kCpu, MakeKernel<RegexKernel>);
REGISTER_KERNEL("RegexReplace", kCpu, MakeKernel<RegexKernel>);
REGISTER_KERNEL("StaticRegexFullMatch", kCpu, MakeKernel<RegexKernel>);
REGISTER_KERNEL("StaticRegexReplace", kCpu, MakeKernel<RegexKernel>);

}  // namespace
}  // namespace headrace
