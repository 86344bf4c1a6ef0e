#include "tensorflow/core/common_runtime/partial_run.h"

#include <set>
#include <thread>

#include "absl/strings/str_join.h"
#include "tensorflow/core/common_runtime/waiter.h"
#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/transfers/key.h"
#include "tensorflow/core/graph/traversal.h"

namespace headrace {
namespace {

std::vector<std::string> FeedsNeededBy(const Graph& graph, NodeId end, const Signature& signature) {
  std::vector<std::string> feeds;
  std::vector<bool> seen(graph.num_nodes());
  for (std::vector<NodeId> stack = {end}; !stack.empty();) {
    const Node& node = graph.node(stack.back());
    stack.pop_back();
    if (node.role == Role::kArg)
      feeds.push_back(signature.feeds[node.info->attr<int64_t>("index")]);
    ForEachSource(node, [&](NodeId source) {
      if (!seen[source]) stack.push_back(source);
      seen[source] = true;
    });
  }
  return feeds;
}

class ThreadedPartialRun final : public PartialRun {
 public:
  ThreadedPartialRun(ClientTransfers transfers, std::shared_ptr<LocalRendezvous> rendezvous,
                     std::function<absl::Status()> run)
      : transfers_(std::move(transfers)), rendezvous_(std::move(rendezvous)) {
    thread_ = std::thread([this, run = std::move(run)] {
      absl::Status status = run();
      if (status.ok()) status = rendezvous_->Send(kEnd, Tensor());
      if (!status.ok()) rendezvous_->cancellation().Cancel(status);
    });
  }

  ~ThreadedPartialRun() override {
    rendezvous_->cancellation().Cancel(errors::Cancelled("The partial run was abandoned"));
    thread_.join();
  }

  bool has_ended() const override { return finished_ || rendezvous_->cancellation().cancelled(); }

  absl::Status Continue(const Signature& part, absl::Span<const Tensor> feeds,
                        std::vector<Tensor>& fetches, const RunOptions& options) override {
    TF_RETURN_IF_ERROR(rendezvous_->cancellation().reason());
    TF_ASSIGN_OR_RETURN(const bool is_last, Claim(part, feeds));
    for (size_t i = 0; i < feeds.size(); ++i) {
      TF_ASSIGN_OR_RETURN(Tensor kept, feeds[i].Retained());
      TF_RETURN_IF_ERROR(
          rendezvous_->Send(transfers_.feeds.at(part.feeds[i]).key, std::move(kept)));
    }
    Waiter waiter(options, rendezvous_->cancellation());
    std::map<std::string, Tensor> received;  // By key, as a fetch may be named twice.
    for (const std::string& name : part.fetches) received[transfers_.fetches.at(name).key];
    if (is_last) received[kEnd];
    for (auto& [key, tensor] : received) {
      waiter.Hold();
      rendezvous_->LocalRendezvous::Receive(
          key, [&waiter, &tensor = tensor](absl::StatusOr<Tensor> value) {
            if (value.ok()) tensor = *std::move(value);
            waiter.Release();
          });
    }
    if (const absl::Status status = waiter.Wait(); !status.ok()) {
      if (!absl::IsDeadlineExceeded(status)) return status;
      return errors::Append(status, "; the partial run was fetching [",
                            absl::StrJoin(part.fetches, ", "), "]");
    }
    if (is_last) finished_ = true;
    fetches.clear();
    for (const std::string& name : part.fetches) {
      if (fetches.emplace_back(received[transfers_.fetches.at(name).key]).has_value()) continue;
      return errors::InvalidArgument("The tensor returned for ", name,
                                     " was not valid: it is in a branch that was not taken");
    }
    return absl::OkStatus();
  }

 private:
  static constexpr char kEnd[] = "end";  // No transfer has such a key.

  // Marks a part as done, if it is sound. Returns whether it is the last.
  absl::StatusOr<bool> Claim(const Signature& part, absl::Span<const Tensor> feeds) {
    if (feeds.size() != part.feeds.size())
      return errors::InvalidArgument("Each feed needs a value");
    const std::lock_guard lock(mutex_);
    std::set<std::string> fed = fed_;
    for (size_t i = 0; i < feeds.size(); ++i) {
      const std::string& name = part.feeds[i];
      const auto feed = transfers_.feeds.find(name);
      if (feed == transfers_.feeds.end()) return NotSetUp("feed", name);
      if (!fed.insert(name).second) {
        return errors::InvalidArgument("The feed ", name, " has already been fed.");
      }
      if (feeds[i].dtype() != feed->second.type) {
        return errors::InvalidArgument("The feed for ", name, " must be a ", feed->second.type,
                                       " tensor, but is ", feeds[i].dtype());
      }
    }
    for (const std::string& name : part.fetches) {
      const auto fetch = transfers_.fetches.find(name);
      if (fetch == transfers_.fetches.end()) return NotSetUp("fetch", name);
      if (fetched_.count(name) != 0) {
        return errors::InvalidArgument("The fetch ", name, " has already been fetched.");
      }
      for (const std::string& need : fetch->second.needs) {
        if (fed.count(need) != 0) continue;
        return errors::InvalidArgument("Fetch ", name,
                                       " can't be computed from the feeds that have ",
                                       "been fed so far: it needs ", need);
      }
    }
    fed_ = std::move(fed);
    fetched_.insert(part.fetches.begin(), part.fetches.end());
    return fed_.size() == transfers_.feeds.size() && fetched_.size() == transfers_.fetches.size();
  }

  static absl::Status NotSetUp(std::string_view kind, const std::string& name) {
    return errors::InvalidArgument("The ", kind, " ", name,
                                   " was not specified in partial_run_setup.");
  }

  const ClientTransfers transfers_;
  const std::shared_ptr<LocalRendezvous> rendezvous_;
  std::mutex mutex_;
  std::set<std::string> fed_;
  std::set<std::string> fetched_;
  std::atomic<bool> finished_ = false;
  std::thread thread_;
};

}  // namespace

absl::StatusOr<ClientTransfers> ClientTransfers::Replace(Graph& graph, const Signature& signature,
                                                         const DeviceAttributes& host) {
  ClientTransfers transfers;
  Graph replaced(graph.library());
  for (NodeId id = 0; id < graph.num_nodes(); ++id) {
    const Node& node = graph.node(id);
    std::shared_ptr<const NodeInfo> info = node.info;
    if (node.role == Role::kArg || node.role == Role::kRetval) {
      const bool is_feed = node.role == Role::kArg;
      const int64_t index = info->attr<int64_t>("index");
      const DataType type = info->attr<DataType>("T");
      const std::string key =
          TransferKey(host.name, host.incarnation, host.name, node.name()) + "0:0";
      if (is_feed) {
        transfers.feeds[signature.feeds[index]] = {key, type};
      } else {
        transfers.fetches[signature.fetches[index]] = {key, FeedsNeededBy(graph, id, signature)};
      }
      const AttrMap attrs = {{is_feed ? "tensor_type" : "T", type},
                             {"tensor_name", node.name()},
                             {"send_device", host.name},
                             {"send_device_incarnation", static_cast<int64_t>(host.incarnation)},
                             {"recv_device", host.name},
                             {"client_terminated", true}};
      TF_ASSIGN_OR_RETURN(const OpDef* op, LookUpOp(is_feed ? "_Recv" : "_Send"));
      TF_ASSIGN_OR_RETURN(info, NodeInfo::Make(node.name(), *op, attrs));
    }
    const std::vector<Endpoint> unjoined(node.inputs.size());
    TF_RETURN_IF_ERROR(replaced.AddNode(info, unjoined, node.control_inputs, node.device).status());
  }
  for (NodeId id = 0; id < graph.num_nodes(); ++id) {
    for (int i = 0; i < graph.node(id).inputs.size(); ++i) {
      TF_RETURN_IF_ERROR(replaced.SetInput(id, i, graph.node(id).inputs[i]));
    }
  }
  graph = std::move(replaced);
  return transfers;
}

std::unique_ptr<PartialRun> NewPartialRun(ClientTransfers transfers,
                                          std::shared_ptr<LocalRendezvous> rendezvous,
                                          std::function<absl::Status()> run) {
  return std::make_unique<ThreadedPartialRun>(std::move(transfers), std::move(rendezvous),
                                              std::move(run));
}

std::string PartialRuns::Add(std::unique_ptr<PartialRun> run) {
  const std::lock_guard lock(mutex_);
  return runs_.emplace(absl::StrCat("partial run ", ++count_), std::move(run)).first->first;
}

absl::Status PartialRuns::Continue(const std::string& handle, const Signature& part,
                                   absl::Span<const Tensor> feeds, std::vector<Tensor>& fetches,
                                   const RunOptions& options) {
  std::unique_lock lock(mutex_);
  const auto found = runs_.find(handle);
  if (found == runs_.end()) {
    return errors::InvalidArgument("Must run 'setup' before performing partial runs! The handle '",
                                   handle, "' is unknown, or its run has ended");
  }
  const std::shared_ptr<PartialRun> run = found->second;
  lock.unlock();
  absl::Status status = run->Continue(part, feeds, fetches, options);
  if (run->has_ended()) {
    const std::lock_guard forgetting(mutex_);
    runs_.erase(handle);
  }
  return status;
}

}  // namespace headrace
