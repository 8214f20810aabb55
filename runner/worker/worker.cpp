#include "worker/worker.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "base/text.h"
#include "compile/compilers.h"
#include "device/cpu/cpu_device.h"
#include "device/cuda/cuda_device.h"
#include "worker/channel.h"
#include "worker/protocol.h"

namespace runner {
namespace {

class Server {
 public:
  explicit Server(const Parent& parent) : parent_(parent) {}

  Answer operator()(const request::Compile& asked) {
    ::setenv("TMPDIR", asked.scratch.c_str(), 1);  // so that a killed compiler leaves nothing behind
    return compile(asked.unit, asked.scratch);
  }
  Answer operator()(const request::ListGpus&) { return list_gpus(); }
  Answer operator()(const request::Support&) { throw MachineError("no GPU is being opened"); }

  Answer operator()(const request::OpenDevice& asked) {
    const auto support = [&] {
      return std::get<request::Support>(decode_request(parent_.receive().value())).artifact;
    };
    device_ = asked.device.kind == DeviceKind::kCpu ? open_cpu() : open_gpu(asked.device, support);
    return {};
  }

  Answer operator()(request::OpenSize& asked) {
    session_.reset();
    session_ = std::make_unique<Session>(*device_, std::move(asked.checks), asked.scope, asked.reference);
    return {};
  }

  Answer operator()(const request::Admit& asked) { return session_->admit(asked.id, asked.program); }
  Answer operator()(const request::Collect&) { return session_->collect(); }
  Answer operator()(const request::Energy& asked) { return session_->energy(asked.id, asked.sample_ns); }

  Answer operator()(const request::Sample& asked) {
    session_->sample(asked.order);
    return {};
  }

  Answer operator()(const request::Save& asked) {
    session_->save(asked.id, asked.buffer, asked.file);
    return {};
  }

  Answer operator()(const request::Release& asked) {
    session_->release(asked.id);
    return {};
  }

 private:
  const Parent& parent_;
  std::unique_ptr<Device> device_;
  std::unique_ptr<Session> session_;
};

}  // namespace

void serve() {
  const Parent parent;
  Server server(parent);
  while (auto message = parent.receive()) {
    std::string reply;
    try {
      Request request = decode_request(std::move(*message));
      reply = encode_answer(std::visit(server, request));
    } catch (const std::exception& error) {
      reply = encode_failure(error);
    }
    std::cout.flush();
    std::fflush(nullptr);
    parent.send(reply);
  }
  // A profiler writes its report at exit. Otherwise there is nothing to wait for, least of all users'
  // destructors.
  if (under_tool()) std::exit(0);
  ::_exit(0);
}

}  // namespace runner
