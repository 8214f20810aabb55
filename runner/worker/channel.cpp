#include "worker/channel.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "base/error.h"
#include "base/outcome.h"
#include "base/process.h"
#include "base/text.h"

namespace runner {
namespace {

constexpr int kWorkersSocket = 3;

// A peer that is gone shows when its answer is awaited.
void send_message(int socket, const std::string& message) {
  const uint64_t size = message.size();
  const std::string framed = std::string(reinterpret_cast<const char*>(&size), sizeof size) + message;
  for (size_t sent = 0; sent < framed.size();) {
    const ssize_t more = ::send(socket, framed.data() + sent, framed.size() - sent, MSG_NOSIGNAL);
    if (more < 0 && errno != EINTR) return;
    sent += std::max<ssize_t>(more, 0);
  }
}

// `wait` returns once there is something to read.
std::optional<std::string> receive_message(int socket, const std::function<void()>& wait) {
  constexpr uint64_t kLargest = uint64_t{1} << 32;
  const auto read_exactly = [&](char* to, size_t size) {
    while (size > 0) {
      wait();
      const ssize_t got = ::recv(socket, to, size, 0);
      if (got == 0 || (got < 0 && errno != EINTR)) return false;
      to += std::max<ssize_t>(got, 0);
      size -= std::max<ssize_t>(got, 0);
    }
    return true;
  };
  uint64_t size = 0;
  if (!read_exactly(reinterpret_cast<char*>(&size), sizeof size) || size > kLargest) return std::nullopt;
  std::string message(size, '\0');
  return read_exactly(message.data(), size) ? std::optional(std::move(message)) : std::nullopt;
}

}  // namespace

Child::Child(const std::vector<std::string>& tool) : has_tool_(!tool.empty()) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw system_failure("cannot make a socket");
  socket_ = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  std::vector<std::string> command = tool;
  // The link, unlike the path, is still this very program after a rebuild.
  command.insert(command.end(), {tool.empty() ? "/proc/self/exe" : own_executable().string(), kWorkerFlag});
  // What user code prints is no result, though a tool's report is.
  pid_ =
      spawn(command,
            {{ends[1], kWorkersSocket}, {tool.empty() ? STDERR_FILENO : STDOUT_FILENO, STDOUT_FILENO}}, true);
}

Child::~Child() {
  if (pid_ == 0) return;
  ::kill(-pid_, SIGKILL);
  ::waitpid(pid_, nullptr, 0);
}

void Child::send(const std::string& message) { send_message(socket_.get(), message); }

std::string Child::receive(double seconds, const std::function<bool()>& cancelled) {
  constexpr int kSliceMs = 20;
  int64_t slices = 0;  // counted, not clocked, so that time spent suspended with Ctrl-Z is no timeout
  auto message = receive_message(socket_.get(), [&] {
    for (pollfd readable{socket_.get(), POLLIN, 0};; ++slices) {
      throw_if_interrupted();
      if (cancelled && cancelled()) throw Interrupted();
      if (::poll(&readable, 1, kSliceMs) > 0) return;
      if (static_cast<double>(slices * kSliceMs) > seconds * 1000)
        throw CaseError(Status::kTimeout, text("no end after {:.3g} s", seconds));
    }
  });
  if (message) return std::move(*message);
  throw_if_interrupted();
  ::kill(-pid_, SIGKILL);
  const int status = wait_for(std::exchange(pid_, 0));
  throw CaseError(Status::kFault, status > 128 ? text("the process died of signal {} ({})", status - 128,
                                                      ::strsignal(status - 128))
                                               : text("the process exited with status {}", status));
}

int Child::finish() {
  socket_ = Descriptor();
  return pid_ == 0 ? 0 : wait_for(std::exchange(pid_, 0));
}

Parent::Parent() : socket_(::fcntl(kWorkersSocket, F_DUPFD_CLOEXEC, kWorkersSocket + 1)) {
  if (socket_.get() < 0) throw InputError(text("{} is for the runner's own use", kWorkerFlag));
  ::close(kWorkersSocket);
  ::prctl(PR_SET_NAME, "runner-worker");
  // The whole group goes, compilers included.
  std::signal(SIGTERM, [](int) { ::kill(0, SIGKILL); });
  std::signal(SIGTTOU, SIG_IGN);
  ::prctl(PR_SET_PDEATHSIG, SIGTERM);
  // A crashing case should not leave a core file of all its buffers.
  const rlimit no_core{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core);
}

void Parent::send(const std::string& message) const { send_message(socket_.get(), message); }

std::optional<std::string> Parent::receive() const {
  return receive_message(socket_.get(), [] {});
}

}  // namespace runner
