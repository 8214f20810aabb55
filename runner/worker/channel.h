// Messages between the runner and the processes that it starts from its own executable. User code and
// compilers run only there, since a fault poisons a CUDA context for good and a hung kernel cannot be
// cancelled.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"

namespace runner {

// The first argument that makes the executable a worker.
inline constexpr const char* kWorkerFlag = "--worker";

// A worker, seen from its parent. Destroying it ends the worker and all that it started.
class Child {
 public:
  // `tool` is a command, such as a profiler, to run the worker under.
  explicit Child(const std::vector<std::string>& tool = {});
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  void send(const std::string& message);

  // Throws CaseError where the worker dies or `seconds` pass, and Interrupted on Ctrl-C or once `cancelled`.
  std::string receive(double seconds, const std::function<bool()>& cancelled = {});

  // Lets the worker end by itself, and gives its exit status.
  int finish();
  bool has_tool() const { return has_tool_; }

 private:
  Descriptor socket_;
  pid_t pid_ = 0;
  bool has_tool_;
};

// The parent, seen from a worker. Making one ties the worker's life to the parent's.
class Parent {
 public:
  Parent();
  void send(const std::string& message) const;
  std::optional<std::string> receive() const;  // nothing once the parent has hung up

 private:
  Descriptor socket_;
};

}  // namespace runner
