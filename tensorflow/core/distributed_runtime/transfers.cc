#include "tensorflow/core/distributed_runtime/transfers.h"

#include "absl/algorithm/container.h"
#include "tensorflow/core/framework/transfers/key.h"
#include "tensorflow/core/graph/device_name.h"

namespace headrace {
namespace {

// Below this, a tensor arrives sooner within the reply than by a read after it.
constexpr int64_t kMinBytesForRdma = 64 << 10;

// Bounds what gRPC buffers for one tensor.
constexpr int64_t kChunkBytes = 32 << 20;

absl::StatusOr<Tensor> RoomFor(const tensorflow::TensorProto& form, Allocator& allocator) {
  const auto type = static_cast<DataType>(form.dtype());
  TF_ASSIGN_OR_RETURN(const PartialShape shape, FromProto(form.tensor_shape()));
  if (!IsValid(type) || IsRef(type) || !IsPlain(type) || !shape.IsFullyDefined()) {
    return errors::Internal("A parked tensor has type ", type, " and shape ", shape);
  }
  return Tensor::Allocate(type, shape.ToShape(), allocator);
}

}  // namespace

// ---- Sending ----

std::shared_ptr<TaskRendezvous> Transfers::ForStep(int64_t step_id) {
  const std::lock_guard lock(mutex_);
  std::weak_ptr<TaskRendezvous>& known = steps_[step_id];
  std::shared_ptr<TaskRendezvous> step = known.lock();
  if (step == nullptr) known = step = std::make_shared<TaskRendezvous>(shared_from_this(), step_id);
  return step;
}

void Transfers::AddHandlers(rpc::Handlers& handlers) {
  handlers[TF_WORKER_METHOD(RecvTensor)] = [this](const auto& call) { return RecvTensor(call); };
  handlers[TF_OWN_METHOD(ReadChunk)] = [this](const auto& call) { return ReadChunk(*call); };
}

absl::Status Transfers::RecvTensor(const std::shared_ptr<rpc::IncomingCall>& call) {
  tensorflow::RecvTensorRequest request;
  TF_RETURN_IF_ERROR(call->request().Decode(request).status());
  TF_RETURN_IF_ERROR(requests_.Admit(request.request_id()));
  TF_ASSIGN_OR_RETURN(const TransferSource source, TransferSource::Of(request.rendezvous_key()));
  if (absl::c_none_of(devices_->all(), [&](const auto& device) {
        return device->attributes().incarnation == source.incarnation;
      })) {
    return errors::Aborted("RecvTensor expects a different device incarnation of ", source.device,
                           ": the task has been restarted");
  }
  const std::shared_ptr<TaskRendezvous> step = ForStep(request.step_id());
  {
    const std::lock_guard lock(step->mutex_);
    for (const int64_t ticket : request.finished_tickets()) step->parked_.erase(ticket);
  }
  // The call holds the step until it ends, so a step that never runs here is not kept for ever.
  if (!call->ended().Subscribe([step](const absl::Status&) {})) return absl::OkStatus();
  const auto reply = [call, request, sender = step.get()](const absl::StatusOr<Tensor>& value) {
    call->Reply(value.ok() ? sender->ReplyWith(*value, request) : value.status());
  };
  step->LocalRendezvous::Receive(request.rendezvous_key(), reply);
  return absl::OkStatus();
}

absl::Status Transfers::ReadChunk(rpc::IncomingCall& call) {
  tensorflow::ReadChunkRequest request;
  TF_RETURN_IF_ERROR(call.request().Decode(request).status());
  const std::shared_ptr<TaskRendezvous> step = ForStep(request.step_id());
  std::unique_lock lock(step->mutex_);
  const auto found = step->parked_.find(request.ticket());
  if (found == step->parked_.end()) return errors::Aborted("The step of that tensor has ended");
  const Tensor tensor = found->second.tensor;
  lock.unlock();
  if (request.offset() < 0 || request.length() < 0 || request.length() > kChunkBytes ||
      request.offset() > tensor.num_bytes() - request.length()) {
    return errors::InvalidArgument("Cannot read ", request.length(), " bytes at ", request.offset(),
                                   " of a tensor of ", tensor.num_bytes());
  }
  call.Reply(rpc::Payload::OfBytes(tensor, request.offset(), request.length()));
  return absl::OkStatus();
}

TaskRendezvous::~TaskRendezvous() {
  const std::lock_guard lock(owner_->mutex_);
  const auto entry = owner_->steps_.find(step_id_);
  if (entry != owner_->steps_.end() && entry->second.expired()) owner_->steps_.erase(entry);
}

// A reply may still be on its way when a failed run gives the user's feeds back.
absl::Status TaskRendezvous::Send(const std::string& key, Tensor value) {
  TF_ASSIGN_OR_RETURN(Tensor kept, value.Retained(owner_->devices_->host().allocator()));
  return LocalRendezvous::Send(key, std::move(kept));
}

absl::StatusOr<rpc::Payload> TaskRendezvous::ReplyWith(
    const Tensor& sent, const tensorflow::RecvTensorRequest& request) {
  TF_ASSIGN_OR_RETURN(const Tensor value, sent.OnHost());
  tensorflow::RecvTensorResponse reply;
  if (!value.has_value()) {
    reply.set_is_dead(true);
    return rpc::Payload::Encode(reply, kReceivedTensor, {{"", Tensor::Vector<float>({})}});
  }
  const int64_t plain_bytes = IsPlain(value.dtype()) ? value.num_bytes() : 0;
  const bool by_rdma =
      request.can_read_memory() && owner_->memory_ != nullptr && plain_bytes >= kMinBytesForRdma;
  if (!by_rdma && !(request.can_read_chunks() && plain_bytes > kChunkBytes)) {
    return rpc::Payload::Encode(reply, kReceivedTensor, {{"", value}});
  }
  Parked parked = {value};
  tensorflow::ParkedTensor& notice = *reply.mutable_parked();
  notice.mutable_form()->set_dtype(static_cast<tensorflow::DataType>(value.dtype()));
  TF_RETURN_IF_ERROR(ToProto(value.shape(), *notice.mutable_form()->mutable_tensor_shape()));
  if (by_rdma) {
    TF_ASSIGN_OR_RETURN(parked.location, owner_->memory_->Expose(value));
    notice.set_worker_address(parked.location->worker);
    notice.set_memory_key(parked.location->key);
    notice.set_memory_address(parked.location->address);
  }
  const std::lock_guard lock(mutex_);
  notice.set_ticket(++last_ticket_);
  parked_[last_ticket_] = std::move(parked);
  return rpc::Payload::Encode(reply);
}

// ---- Receiving ----

void TaskRendezvous::Join(std::shared_ptr<Peers> peers) {
  const std::lock_guard lock(mutex_);
  if (peers_ == nullptr) peers_ = std::move(peers);
}

void TaskRendezvous::Receive(const std::string& key, Receiver receiver) {
  // The step ends with the other task's failure as it stands, not as one of our _Recv.
  const Receiver relay = [self = shared_from_this(), receiver](absl::StatusOr<Tensor> value) {
    if (!value.ok()) self->cancellation().Cancel(value.status());
    receiver(std::move(value));
  };
  if (TaskOf(std::string_view(key).substr(0, key.find(';'))) == peers_->own_task()) {
    LocalRendezvous::Receive(key, std::move(receiver));
  } else if (const absl::Status status = Fetch(key, relay); !status.ok()) {
    relay(status);
  }
}

absl::Status TaskRendezvous::Fetch(const std::string& key, const Receiver& receiver) {
  TF_ASSIGN_OR_RETURN(const TransferSource source, TransferSource::Of(key));
  TF_ASSIGN_OR_RETURN(const auto channel, peers_->ChannelTo(TaskOf(source.device)));
  tensorflow::RecvTensorRequest request;
  request.set_step_id(step_id_);
  request.set_rendezvous_key(key);
  request.set_can_read_chunks(true);
  request.set_can_read_memory(owner_->memory_ != nullptr);
  {
    const std::lock_guard lock(mutex_);
    for (const int64_t ticket : std::exchange(finished_[channel.get()], {})) {
      request.add_finished_tickets(ticket);
    }
  }
  channel->Call(TF_WORKER_METHOD(RecvTensor), rpc::Payload::Encode(request), {&cancellation()},
                [this, channel, receiver](const absl::StatusOr<rpc::Payload>& reply) {
                  absl::Status status = reply.status();
                  if (reply.ok()) status = Accept(channel, *reply, receiver);
                  if (!status.ok()) receiver(status);
                });
  return absl::OkStatus();
}

absl::Status TaskRendezvous::Accept(const std::shared_ptr<rpc::Channel>& channel,
                                    const rpc::Payload& payload, const Receiver& receiver) {
  Allocator& allocator = owner_->devices_->host().allocator();
  tensorflow::RecvTensorResponse reply;
  TF_ASSIGN_OR_RETURN(auto tensors, payload.Decode(reply, kReceivedTensor, allocator));
  if (reply.is_dead() || !tensors.empty()) {
    receiver(reply.is_dead() ? Tensor() : std::move(tensors.back().tensor));
    return absl::OkStatus();
  }
  const tensorflow::ParkedTensor& parked = reply.parked();
  TF_ASSIGN_OR_RETURN(Tensor tensor, RoomFor(parked.form(), allocator));
  auto finish = [this, channel, receiver, tensor,
                 ticket = parked.ticket()](const absl::Status& status) mutable {
    if (!status.ok()) return receiver(channel->Blame(status.raw_code(), status.message()));
    {
      const std::lock_guard lock(mutex_);
      finished_[channel.get()].push_back(ticket);
    }
    receiver(std::move(tensor));
  };
  if (owner_->memory_ != nullptr && !parked.worker_address().empty()) {
    ReadMemory(parked, std::move(tensor), std::move(finish));
  } else {
    finish(ReadChunks(channel, parked.ticket(), tensor));
  }
  return absl::OkStatus();
}

// A read cannot be called off, so a cancelled step leaves it behind.
void TaskRendezvous::ReadMemory(const tensorflow::ParkedTensor& parked, Tensor into,
                                std::function<void(absl::Status)> done) {
  const auto once = [done = std::make_shared<decltype(done)>(std::move(done)),
                     flag = std::make_shared<std::atomic<bool>>()](const absl::Status& status) {
    if (!flag->exchange(true)) std::exchange(*done, nullptr)(status);
  };
  const std::optional<Cancellation::Token> token = cancellation().Subscribe(once);
  if (!token) return once(cancellation().reason());
  owner_->memory_->Read({parked.worker_address(), parked.memory_key(), parked.memory_address()},
                        std::move(into),
                        [self = shared_from_this(), once, token](const absl::Status& status) {
                          self->cancellation().Unsubscribe(*token);
                          once(status);
                        });
}

absl::Status TaskRendezvous::ReadChunks(const std::shared_ptr<rpc::Channel>& channel,
                                        int64_t ticket, Tensor& into) {
  RunOptions options;
  options.cancellation = &cancellation();
  tensorflow::ReadChunkRequest request;
  request.set_step_id(step_id_);
  request.set_ticket(ticket);
  for (int64_t offset = 0; offset < into.num_bytes(); offset += kChunkBytes) {
    request.set_offset(offset);
    request.set_length(std::min(kChunkBytes, into.num_bytes() - offset));
    TF_ASSIGN_OR_RETURN(
        const rpc::Payload chunk,
        CallOne(TF_OWN_METHOD(ReadChunk), {channel, rpc::Payload::Encode(request)}, options));
    if (chunk.size() != request.length()) return errors::DataLoss("A chunk has the wrong size");
    chunk.CopyTo(into.mutable_bytes() + offset);
  }
  return absl::OkStatus();
}

}  // namespace headrace
