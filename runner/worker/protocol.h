// What a worker can be asked. Each request names the type of its answer.
#pragma once

#include <exception>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "measure/session.h"

namespace runner {
namespace request {

struct Compile {
  using Answer = Artifact;
  Unit unit;
  std::string scratch;
};

struct ListGpus {
  using Answer = std::vector<DeviceFacts>;
};

// For a GPU, a Support follows before the answer comes, so that the context is made while that compiles.
struct OpenDevice {
  using Answer = std::monostate;
  DeviceFacts device;
};

struct Support {
  using Answer = std::monostate;
  Artifact artifact;
};

struct OpenSize {
  using Answer = std::monostate;
  std::vector<Check> checks;
  Scope scope;
  std::optional<Program> reference;
};

struct Admit {
  using Answer = Admission;
  int64_t id = 0;
  Program program;
};

struct Sample {
  using Answer = std::monostate;
  RoundOrder order;
};

struct Collect {
  using Answer = std::vector<Round>;
};

struct Energy {
  using Answer = std::optional<double>;
  int64_t id = 0, sample_ns = 0;
};

struct Save {
  using Answer = std::monostate;
  int64_t id = 0;
  std::string buffer;
  DataFile file;
};

struct Release {
  using Answer = std::monostate;
  int64_t id = 0;
};

}  // namespace request

using Request = std::variant<request::Compile, request::ListGpus, request::OpenDevice, request::Support,
                             request::OpenSize, request::Admit, request::Sample, request::Collect,
                             request::Energy, request::Save, request::Release>;
using Answer = std::variant<std::monostate, Artifact, std::vector<DeviceFacts>, Admission, std::vector<Round>,
                            std::optional<double>>;

std::string encode_request(const Request& request);
Request decode_request(std::string message);

std::string encode_answer(const Answer& answer);
std::string encode_failure(const std::exception& error);
// Throws the exception that encode_failure was given, as the same type.
Answer decode_answer(std::string message);

}  // namespace runner
