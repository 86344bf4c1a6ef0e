#include "tensorflow/core/distributed_runtime/worker.h"

#include <thread>

#include "tensorflow/core/common_runtime/task_runtime.h"
#include "tensorflow/core/distributed_runtime/unfuse.h"
#include "tensorflow/core/graph/legacy/upgrade.h"
#include "tensorflow/core/graph/partition.h"
#include "tensorflow/core/graph/prune.h"
#include "tensorflow/core/graph/serialization/append.h"

namespace headrace {
namespace {

// Sent within a partial run once its kernels have ended. No transfer has such a key.
constexpr char kEndOfRun[] = "end";

absl::StatusOr<std::map<std::string, Graph>> GraphsByDevice(const tensorflow::GraphDef& proto,
                                                            const LocalDevices& devices) {
  TF_ASSIGN_OR_RETURN(GraphDef stored, FromProto(proto));
  TF_RETURN_IF_ERROR(UpgradeLegacyOps(stored));
  TF_RETURN_IF_ERROR(Unfuse(stored));
  for (const NodeDef& node : stored.nodes) {
    if (devices.Find(node.device) != nullptr) continue;
    return errors::InvalidArgument("Node '", node.name, "' is on the device '", node.device,
                                   "', which ", devices.host().name(), "'s task does not have");
  }
  Graph graph;
  TF_RETURN_IF_ERROR(AppendNodes(stored, graph));
  for (const Node& node : graph.nodes()) TF_RETURN_IF_ERROR(RefuseBoundary(node));
  return Partition(std::move(graph), [&](const std::string& name) {
    return devices.Find(name)->attributes().incarnation;
  });
}

}  // namespace

struct Worker::Piece {
  std::shared_ptr<TaskRuntime> runtime;  // Before the graphs, which it must outlive.
  TaskRuntime::Pieces graphs;
};

// Guarded by the worker's mutex.
struct Worker::Session {
  Task task;
  std::shared_ptr<TaskRuntime> runtime;  // Made with the options of the first graph.
  std::map<std::string, std::shared_ptr<const Piece>> pieces;
};

struct Worker::Step {
  std::string session;
  std::shared_ptr<const Piece> piece;
  std::shared_ptr<TaskRendezvous> rendezvous;
  std::atomic<bool> has_started = false;
};

void Worker::AddHandlers(rpc::Handlers& handlers) {
  handlers[TF_WORKER_METHOD(GetStatus)] = Unary(this, &Worker::GetStatus);
  handlers[TF_WORKER_METHOD(CreateWorkerSession)] = Unary(this, &Worker::CreateSession);
  handlers[TF_WORKER_METHOD(DeleteWorkerSession)] = Unary(this, &Worker::DeleteSession);
  handlers[TF_WORKER_METHOD(RegisterGraph)] = Unary(this, &Worker::RegisterGraph);
  handlers[TF_WORKER_METHOD(DeregisterGraph)] = Unary(this, &Worker::DeregisterGraph);
  handlers[TF_WORKER_METHOD(RunGraph)] = [this](const auto& call) { return RunGraph(*call); };
  handlers[TF_WORKER_METHOD(CleanupGraph)] = Unary(this, &Worker::CleanupGraph);
  handlers[TF_WORKER_METHOD(CleanupAll)] = Unary(this, &Worker::CleanupAll);
  handlers[TF_OWN_METHOD(LeaseWorkerSession)] =
      LeaseHandler([self = weak_from_this()](const std::string& handle) {
        const std::shared_ptr<Worker> worker = self.lock();
        if (worker) worker->EndSession(handle, errors::Aborted("The session's master is gone"));
      });
  task_.transfers->AddHandlers(handlers);
}

void Worker::Stop(const absl::Status& reason) {
  std::unique_lock lock(mutex_);
  stopped_ = reason;
  const auto sessions = sessions_;
  lock.unlock();
  for (const auto& [handle, session] : sessions) EndSession(handle, reason);
}

absl::Status Worker::GetStatus(const Empty&, tensorflow::ListDevicesResponse& reply,
                               const RunOptions&) {
  for (const DeviceAttributes& device : task_.devices->attributes()) {
    ToProto(device, *reply.add_local_device());
  }
  return absl::OkStatus();
}

absl::Status Worker::CreateSession(const tensorflow::CreateWorkerSessionRequest& request, Empty&,
                                   const RunOptions&) {
  TF_ASSIGN_OR_RETURN(Task task, task_.ForSession(request));
  const auto session = std::make_shared<Session>(Session{std::move(task)});
  const std::lock_guard lock(mutex_);
  TF_RETURN_IF_ERROR(stopped_);
  if (sessions_.emplace(request.session_handle(), session).second) return absl::OkStatus();
  return errors::AlreadyExists("There is a session ", request.session_handle(), " already");
}

absl::Status Worker::DeleteSession(const tensorflow::SessionRequest& request, Empty&,
                                   const RunOptions&) {
  EndSession(request.session_handle(), errors::Cancelled("Session has been closed"));
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<Worker::Session>> Worker::FindSession(const std::string& handle) {
  TF_RETURN_IF_ERROR(stopped_);
  if (const auto found = sessions_.find(handle); found != sessions_.end()) return found->second;
  return errors::Aborted("Session handle is not found: ", handle,
                         ". The task has been restarted, or has lost touch with the master");
}

absl::Status Worker::RegisterGraph(const tensorflow::RegisterGraphRequest& request,
                                   tensorflow::RegisterGraphResponse& reply, const RunOptions&) {
  if (request.debug_options().debug_tensor_watch_opts_size() > 0) {
    return errors::Unimplemented("RegisterGraphRequest.debug_options is not supported: tensors of ",
                                 task_.peers->own_task(),
                                 " can be watched only from a Headrace master");
  }
  tensorflow::ConfigProto config = task_.config;
  config.clear_operation_timeout_in_ms();  // The master keeps the time.
  *config.mutable_graph_options()->mutable_optimizer_options() =
      request.graph_options().optimizer_options();
  TF_ASSIGN_OR_RETURN(const SessionOptions options, FromProto(config));

  const auto piece = std::make_shared<Piece>();
  std::shared_ptr<Session> session;
  std::unique_lock lock(mutex_);
  if (!request.create_worker_session_called() && stopped_.ok()) {  // A master from before 1.8.
    sessions_.emplace(request.session_handle(), std::make_shared<Session>(Session{task_}));
  }
  TF_ASSIGN_OR_RETURN(session, FindSession(request.session_handle()));
  if (session->runtime == nullptr) {
    TF_ASSIGN_OR_RETURN(session->runtime, TaskRuntime::Make(options, session->task.devices));
  }
  piece->runtime = session->runtime;
  lock.unlock();
  TF_ASSIGN_OR_RETURN(auto graphs, GraphsByDevice(request.graph_def(), *session->task.devices));
  TF_ASSIGN_OR_RETURN(piece->graphs, piece->runtime->Compile(std::move(graphs)));
  reply.set_graph_handle(NewHandle());
  lock.lock();
  session->pieces[reply.graph_handle()] = piece;
  return absl::OkStatus();
}

absl::Status Worker::DeregisterGraph(const tensorflow::DeregisterGraphRequest& request, Empty&,
                                     const RunOptions&) {
  std::shared_ptr<const Piece> piece;  // Destroyed after the lock is released.
  const std::lock_guard lock(mutex_);
  TF_ASSIGN_OR_RETURN(const auto session, FindSession(request.session_handle()));
  piece = std::move(session->pieces[request.graph_handle()]);
  session->pieces.erase(request.graph_handle());
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<Worker::Step>> Worker::FindOrAddStep(
    const tensorflow::RunGraphRequest& request) {
  const std::lock_guard lock(mutex_);
  TF_ASSIGN_OR_RETURN(const auto session, FindSession(request.session_handle()));
  const auto piece = session->pieces.find(request.graph_handle());
  if (piece == session->pieces.end()) {
    return errors::Aborted("Graph handle is not found: ", request.graph_handle());
  }
  std::shared_ptr<Step>& step = steps_[request.step_id()];
  if (step == nullptr) {
    step.reset(new Step{request.session_handle(), piece->second,
                        task_.transfers->ForStep(request.step_id())});
    step->rendezvous->Join(session->task.peers);
  } else if (!request.is_partial()) {
    return errors::Aborted("Step ", request.step_id(), " has been run already");
  }
  return step;
}

absl::Status Worker::RunGraph(rpc::IncomingCall& call) {
  tensorflow::RunGraphRequest request;
  TF_ASSIGN_OR_RETURN(auto sends, call.request().Decode(request, kRunGraphSends));
  TF_RETURN_IF_ERROR(requests_.Admit(request.request_id()));
  tensorflow::RunGraphResponse reply;
  const auto receipts = Run(request, std::move(sends), call.ended(), reply);
  // Its CleanupGraph may have overtaken a call that the master has given up.
  if (call.ended().cancelled()) EndStep(request.step_id(), call.ended().reason());
  return ReplyToRun(call, request.store_errors_in_response_body(), reply, kRunGraphReceipts,
                    receipts);
}

absl::StatusOr<std::vector<rpc::NamedTensor>> Worker::Run(
    const tensorflow::RunGraphRequest& request, std::vector<rpc::NamedTensor> sends,
    Cancellation& call_ended, tensorflow::RunGraphResponse& reply) {
  if (request.exec_opts().record_costs()) {
    return errors::Unimplemented("ExecutorOpts.record_costs is not supported: the master's ",
                                 "GraphOptions.build_cost_model asks for it");
  }
  TF_ASSIGN_OR_RETURN(const std::shared_ptr<Step> step, FindOrAddStep(request));
  TaskRendezvous& rendezvous = *step->rendezvous;
  RunOptions options;
  options.cancellation = &call_ended;
  options.trace = request.exec_opts().record_timeline();
  options.explains_oom = request.exec_opts().report_tensor_allocations_upon_oom();
  options.output_partition_graphs = request.exec_opts().record_partition_graphs();
  for (auto& [key, tensor] : sends) TF_RETURN_IF_ERROR(rendezvous.Send(key, std::move(tensor)));

  const auto run = [step](const RunOptions& how, RunMetadata* metadata) {
    const absl::Status status = step->piece->runtime->Run(
        step->piece->graphs, {{}, {}, step->rendezvous.get()}, how, metadata);
    if (!status.ok()) step->rendezvous->cancellation().Cancel(status);
    return status;
  };
  if (!request.is_partial()) {
    RunMetadata metadata;
    TF_RETURN_IF_ERROR(run(options, &metadata));
    tensorflow::RunMetadata proto;
    TF_RETURN_IF_ERROR(ToProto(metadata, proto));
    if (options.trace) reply.mutable_step_stats()->Swap(proto.mutable_step_stats());
    reply.mutable_partition_graph()->Swap(proto.mutable_partition_graphs());
  } else if (!step->has_started.exchange(true)) {
    std::thread([run, step] {
      if (run({}, nullptr).ok()) step->rendezvous->Send(kEndOfRun, Tensor()).IgnoreError();
    }).detach();
  }

  std::vector<rpc::NamedTensor> receipts;
  for (const std::string& key : request.recv_key()) receipts.push_back({key});
  if (request.is_partial() && request.is_last_partial_run()) receipts.push_back({kEndOfRun});
  Waiter waiter(options, rendezvous.cancellation());
  std::atomic<size_t> num_arrived = 0;
  for (rpc::NamedTensor& receipt : receipts) {
    waiter.Hold();
    rendezvous.LocalRendezvous::Receive(receipt.name, [&](absl::StatusOr<Tensor> value) {
      if (value.ok()) receipt.tensor = *std::move(value);
      ++num_arrived;
      waiter.Release();
    });
  }
  if (!request.is_partial() && num_arrived < receipts.size()) {
    rendezvous.cancellation().Cancel(errors::InvalidArgument("The graph did not send a recv_key"));
  }
  TF_RETURN_IF_ERROR(waiter.Wait());
  receipts.resize(request.recv_key_size());
  for (const auto& [key, tensor] : receipts) {
    if (!tensor.has_value()) return errors::InvalidArgument("The tensor ", key, " was not valid");
  }
  return receipts;
}

absl::Status Worker::CleanupGraph(const tensorflow::CleanupGraphRequest& request, Empty&,
                                  const RunOptions&) {
  EndStep(request.step_id(), errors::Aborted("The step has ended"));
  return absl::OkStatus();
}

absl::Status Worker::CleanupAll(const tensorflow::ResetRequest& request, Empty&,
                                const RunOptions&) {
  task_.devices->Reset({request.container().begin(), request.container().end()});
  return absl::OkStatus();
}

void Worker::EndStep(int64_t id, const absl::Status& reason) {
  std::unique_lock lock(mutex_);
  const auto step = steps_.extract(id);
  lock.unlock();
  if (step) step.mapped()->rendezvous->cancellation().Cancel(reason);
}

void Worker::EndSession(const std::string& handle, const absl::Status& reason) {
  std::vector<int64_t> steps;
  std::unique_lock lock(mutex_);
  const auto session = sessions_.extract(handle);
  for (const auto& [id, step] : steps_) {
    if (step->session == handle) steps.push_back(id);
  }
  lock.unlock();
  for (const int64_t id : steps) EndStep(id, reason);
}

}  // namespace headrace
