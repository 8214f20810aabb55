// How a case ended and what was measured: the vocabulary that the worker, the store and the reports share.
#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace runner {

enum class Status { kOk, kWrong, kFault, kTimeout, kCompileError, kSkipped };

inline constexpr std::array<std::string_view, 6> kStatusNames = {"ok",      "wrong",         "fault",
                                                                 "timeout", "compile_error", "skipped"};

constexpr std::string_view name_of(Status status) { return kStatusNames[std::to_underlying(status)]; }
constexpr bool is_failure(Status status) { return status != Status::kOk && status != Status::kSkipped; }

// Ends one case; the run goes on.
class CaseError : public std::runtime_error {
 public:
  CaseError(Status status, const std::string& message) : std::runtime_error(message), status(status) {}
  Status status;
};

// The case may fit once others have given their memory back.
class OutOfMemory : public CaseError {
 public:
  explicit OutOfMemory(const std::string& message) : CaseError(Status::kSkipped, message) {}
};

// The case wrote where it must not, so nothing in its process can be trusted.
class Damage : public CaseError {
 public:
  explicit Damage(const std::string& message) : CaseError(Status::kWrong, message) {}
};

struct Sample {
  int64_t time_ns = 0;
  int round = 0;  // never reused within a case
  bool warmup = false;
  int final = 0;           // 0, or which measuring of the finalists the sample belongs to, from 1
  bool disturbed = false;  // the GPU was throttled or shared
};

}  // namespace runner
