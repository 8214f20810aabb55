// Each kind of exception stands for one exit status. A case that fails is a result, not an error.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

namespace runner {

enum ExitStatus { kDone = 0, kFailed = 1, kBadInput = 2, kMachineCannot = 3, kInterrupted = 130 };

// A file's name and the part of its text that messages may quote.
struct SourceText {
  std::string name;
  std::string text;
  long long first_line = 1;  // the number of the line with which `text` starts
};

// Lines and columns (in bytes) count from 1; 0 is unknown.
struct Location {
  std::shared_ptr<const SourceText> source;
  long long line = 0;
  long long column = 0;
};

// Bad input or usage. what() is the whole report: place, problem, the line with a caret, and the mend.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& problem, const std::string& mend = "");
  InputError(const Location& at, const std::string& problem, const std::string& mend = "");
  // The error whose report was written in another process.
  explicit InputError(const std::runtime_error& reported) : std::runtime_error(reported) {}
};

// The input is fine but this machine cannot do the work.
class MachineError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

// `what` followed by errno's description.
MachineError system_failure(const std::string& what);

}  // namespace runner
