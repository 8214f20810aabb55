#include <nlohmann/json.hpp>
#include <nvrtc.h>

#include "base/hash.h"
#include "base/library.h"
#include "base/text.h"
#include "compile/compilers.h"
#include "compile/probe.h"

namespace runner {
namespace {

struct Nvrtc {
  explicit Nvrtc(const fs::path& path) : library(path) {
    // NVRTC opens this by name, which fails where the toolkit is not on the loader's path.
    if (const auto builtins = toolkit_library("libnvrtc-builtins.so")) {
      const Library preloaded(*builtins);
    }
  }

  Library library;
  RUNNER_IMPORT(nvrtcVersion);
  RUNNER_IMPORT(nvrtcCreateProgram);
  RUNNER_IMPORT(nvrtcDestroyProgram);
  RUNNER_IMPORT(nvrtcCompileProgram);
  RUNNER_IMPORT(nvrtcGetProgramLogSize);
  RUNNER_IMPORT(nvrtcGetProgramLog);
  RUNNER_IMPORT(nvrtcGetPTXSize);
  RUNNER_IMPORT(nvrtcGetPTX);
  RUNNER_IMPORT(nvrtcGetCUBINSize);
  RUNNER_IMPORT(nvrtcGetCUBIN);
};

class Compilation {
 public:
  Compilation(const Nvrtc& nvrtc, const std::string& source) : nvrtc_(nvrtc) {
    nvrtc.nvrtcCreateProgram(&program_, source.c_str(), "wrapper.cu", 0, nullptr, nullptr);
  }
  ~Compilation() { nvrtc_.nvrtcDestroyProgram(&program_); }
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;

  bool run(const std::vector<std::string>& options) {
    std::vector<const char*> words;
    words.reserve(options.size());
    for (const std::string& option : options) words.push_back(option.c_str());
    return nvrtc_.nvrtcCompileProgram(program_, static_cast<int>(words.size()), words.data()) ==
           NVRTC_SUCCESS;
  }

  template <class Size, class Get>
  std::string fetch(Size size_of, Get get) const {
    size_t size = 0;
    size_of(program_, &size);
    std::string content(size, '\0');
    if (size > 0) get(program_, content.data());
    return content;
  }

 private:
  const Nvrtc& nvrtc_;
  nvrtcProgram program_ = nullptr;
};

std::vector<std::string> include_options() {
  std::vector<std::string> options;
  for (const char* include : {"include", "targets/x86_64-linux/include", "targets/sbsa-linux/include"}) {
    const fs::path folder = *toolkit_folder() / include;
    if (!fs::exists(folder / "cuda_fp16.h")) continue;
    options = {"-I" + folder.string(), "-I" + (folder / "cccl").string()};
  }
  return options;
}

// NVRTC has no -M, but its time trace names each header that it opened.
std::vector<std::string> headers_in(const fs::path& trace) {
  std::vector<std::string> headers;
  const auto parsed = nlohmann::json::parse(read_file(trace), nullptr, false);
  for (const auto& event : parsed.at("traceEvents")) {
    if (event.value("name", "") != "Processing Header File") continue;
    const fs::path header = event.at("args").at("detail").get<std::string>();
    if (fs::is_regular_file(header)) headers.push_back(fs::absolute(header).lexically_normal());
  }
  return headers;
}

}  // namespace

std::optional<Artifact> compile_with_nvrtc(const Unit& unit, const fs::path& scratch) {
  static const auto path = toolkit_library("libnvrtc.so");
  if (!path) return std::nullopt;
  static const Nvrtc nvrtc(*path);
  static const std::vector<std::string> includes = include_options();

  std::vector<std::string> options = default_cuda_options(unit);
  options.append_range(unit.options);
  Artifact artifact{.options = join(options, " ")};
  options.append_range(includes);
  // Without --no-cache NVRTC starts the driver.
  options.insert(options.end(), {"--no-cache", "--ptxas-options=-v"});
  const std::string source = read_file(unit.source);
  const bool traced = source.contains("include") || artifact.options.contains("include");
  if (traced) options.push_back("--fdevice-time-trace=" + (scratch / "trace").string());

  Compilation compilation(nvrtc, wrapper_source(unit));
  if (!compilation.run(options)) return std::nullopt;
  const std::string ptx = compilation.fetch(nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX);
  artifact.image = unit.portable ? ptx : compilation.fetch(nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN);
  artifact.symbols =
      read_symbols(unit, ptx, compilation.fetch(nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog));

  int major = 0;
  int minor = 0;
  nvrtc.nvrtcVersion(&major, &minor);
  artifact.compiler = text("nvrtc {}.{}", major, minor);
  artifact.dependencies[unit.source] = hash_text(source);
  if (traced) {
    for (const std::string& header : headers_in(scratch / "trace.json"))
      artifact.dependencies.emplace(header, hash_file(header));
  }
  return artifact;
}

}  // namespace runner
