#include "compile/compilers.h"

#include <cstdlib>
#include <fstream>

#include "base/clock.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/library.h"
#include "base/outcome.h"
#include "base/process.h"
#include "base/text.h"
#include "compile/includes.h"
#include "compile/probe.h"

namespace runner {
namespace {

using Words = std::vector<std::string>;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Words host_compiler() {
  Words words = split(variable("CXX"), ' ');
  std::erase(words, "");
  if (words.empty()) words.emplace_back(find_program("g++") ? "g++" : "c++");
  const auto program = find_program(words[0]);
  if (!program) throw MachineError(text("there is no C++ compiler '{}': install g++, or set CXX", words[0]));
  words[0] = *program;
  return words;
}

Words nvcc() {
  const auto toolkit = toolkit_folder();
  if (!toolkit)
    throw MachineError("there is no CUDA Toolkit: install one, and put its nvcc on PATH or set CUDA_HOME");
  return {*toolkit / "bin/nvcc"};
}

std::string version_of(Words compiler) {
  compiler.emplace_back("--version");
  const std::vector<std::string> lines = split(run_program(compiler).output, '\n');
  for (const std::string& line : lines) {
    if (line.starts_with("Cuda compilation tools")) return "nvcc " + line.substr(line.rfind('V') + 1);
  }
  return lines.at(0);
}

std::string stamp_of(const fs::path& file) {
  return text("{} {} {}\n", fs::canonical(file).string(), fs::file_size(file),
              fs::last_write_time(file).time_since_epoch().count());
}

// What -march=native compiles for.
std::string processor_identity() {
  std::ifstream file("/proc/cpuinfo");
  std::string identity;
  for (std::string line; std::getline(file, line) && !line.empty();) {
    if (line.starts_with("model name") || line.starts_with("flags") || line.starts_with("Features"))
      identity += line;
  }
  return identity;
}

// The prerequisites in a Makefile rule.
Words prerequisites_in(const std::string& rule) {
  Words paths(1);
  for (size_t i = rule.find(": ") + 1; i < rule.size(); ++i) {
    const char next = i + 1 < rule.size() ? rule[i + 1] : '\0';
    if ((rule[i] == '\\' && (next == ' ' || next == '#')) || (rule[i] == '$' && next == '$')) {
      paths.back() += rule[++i];
    } else if (rule[i] == ' ' || rule[i] == '\n' || (rule[i] == '\\' && next == '\n')) {
      paths.emplace_back();
    } else {
      paths.back() += rule[i];
    }
  }
  std::erase(paths, "");
  return paths;
}

[[noreturn]] void refuse(const Unit& unit, const std::string& log, const fs::path& scratch) {
  constexpr size_t kMostLines = 30;
  Words lines = split(trim(log), '\n');
  for (const std::string& line : lines) {
    // A limit of the device, not a mistake in the source.
    if (line.contains("uses too much shared data")) {
      throw CaseError(Status::kSkipped, "too much static shared memory, beyond the limit of 48 KiB " +
                                            line.substr(line.rfind('(')));
    }
  }
  std::erase_if(lines, [&](const std::string& line) {
    return line.starts_with("ptxas info") || line.contains("bytes stack frame") || trim(line).empty() ||
           (line.contains(scratch.string()) &&
            (line.contains("included from") || line.contains("detected in the compilation")));
  });
  if (lines.size() > kMostLines) lines.resize(kMostLines);
  for (const Entry& entry : unit.entries) {
    if (log.contains("`" + entry.name + "' not defined")) {
      lines = {
          text("{} has no extern \"C\" int {}(void* const* args, void* stream)", unit.source, entry.name)};
    } else if (log.contains("\nsteps(") || log.starts_with("steps(")) {
      if (log.contains("(&" + entry.name + ")")) {
        lines.insert(lines.begin(),
                     text("{} has no single '{}' as a step names it", unit.source, entry.name));
        break;
      }
    }
  }
  throw CaseError(Status::kCompileError, join(lines, "\n"));
}

Words options_for(const Unit& unit) {
  Words options = unit.kind == Unit::Kind::kHostLibrary
                      ? Words{"-std=c++23", "-O3", "-march=native", "-fopenmp"}
                      : default_cuda_options(unit);
  if (unit.kind == Unit::Kind::kCudaLibrary &&
      std::ranges::none_of(unit.options, [](auto& word) { return word.starts_with("-O"); })) {
    options.emplace_back("-O3");
  }
  options.append_range(unit.options);
  for (const std::string& library : unit.libraries) options.push_back("-l" + library);
  return options;
}

Words linker_options(const Unit& unit) {
  // Each case loads a copy of its own, whose symbols must not bind to another copy's.
  Words options = {"-shared", "-Xlinker", "-Bsymbolic"};
  for (const Entry& entry : unit.entries)
    options.append_range(Words{"-Xlinker", "--require-defined=" + entry.name});
  for (const std::string& option : unit.options) {
    if (option.starts_with("-L")) options.append_range(Words{"-Xlinker", "-rpath=" + option.substr(2)});
  }
  if (unit.kind == Unit::Kind::kHostLibrary) {
    options.append_range(Words{"-fPIC", "-pthread"});
    return options;
  }
  options.append_range(Words{"-Xcompiler", "-fPIC,-pthread"});
  if (const auto runtime = toolkit_library("libcudart.so")) {
    const std::string folder = runtime->parent_path();
    options.append_range(Words{"-L" + folder, "-L" + folder + "/stubs", "-Xlinker", "-rpath=" + folder});
  }
  return options;
}

Artifact compile_with_program(const Unit& unit, const fs::path& scratch) {
  const bool host = unit.kind == Unit::Kind::kHostLibrary;
  const bool module = unit.kind == Unit::Kind::kModule;
  const fs::path wrapper = scratch / (host ? "wrapper.cpp" : "wrapper.cu");
  const Words compiler = host ? host_compiler() : nvcc();
  Artifact artifact{.compiler = version_of(compiler), .options = join(options_for(unit), " ")};
  // Hashed first: an edit during the compile must not pass for what was compiled.
  artifact.dependencies[unit.source] = hash_file(unit.source);
  for (const fs::path& library : files_linked_by(unit.options, unit.libraries))
    artifact.dependencies[library] = hash_file(library);
  replace_file(wrapper, wrapper_source(unit));

  const fs::path image = scratch / (module && unit.portable ? "wrapper.ptx" : "image");
  Words command = compiler;
  command.append_range(Words{wrapper, "-o", image, "-MD", "-MF", scratch / "rule"});
  command.append_range(
      module ? Words{unit.portable ? "-ptx" : "-cubin", "--keep", "--keep-dir", scratch, "-Xptxas", "-v"}
             : linker_options(unit));
  command.append_range(options_for(unit));
  if (host && !artifact.compiler.contains("clang")) command.emplace_back("-fno-gnu-unique");
  if (unit.kind == Unit::Kind::kCudaLibrary) command.append_range(Words{"-Xcompiler", "-fno-gnu-unique"});
  const Finished finished = run_program(command);
  if (finished.status != 0) refuse(unit, finished.output, scratch);

  artifact.image = read_file(image);
  if (module) artifact.symbols = read_symbols(unit, read_file(scratch / "wrapper.ptx"), finished.output);
  for (const fs::path path : prerequisites_in(read_file(scratch / "rule"))) {
    if (path == "steps") continue;  // the probes' name in messages
    const fs::path plain = fs::absolute(path).lexically_normal();
    const fs::path header = fs::exists(plain) ? plain : fs::canonical(path);
    if (path != wrapper) artifact.dependencies.emplace(header, hash_file(header));
  }
  return artifact;
}

}  // namespace

std::vector<std::string> default_cuda_options(const Unit& unit) {
  const auto unset = [&](std::initializer_list<const char*> spellings) {
    return std::ranges::none_of(unit.options, [&](const std::string& option) {
      return std::ranges::any_of(spellings,
                                 [&](const char* spelling) { return option.starts_with(spelling); });
    });
  };
  Words options;
  if (unit.cc > 0 && unset({"-arch", "--gpu-architecture", "-gencode", "--generate-code"})) {
    options.push_back(text("-arch={}_{}", unit.portable ? "compute" : "sm", unit.cc));
  }
  if (unset({"-std", "--std"})) options.emplace_back("-std=c++20");
  return options;
}

Artifact compile(const Unit& unit, const fs::path& scratch) {
  const Stopwatch watch;
  std::optional<Artifact> artifact;
  if (unit.kind == Unit::Kind::kModule) artifact = compile_with_nvrtc(unit, scratch);
  if (!artifact) artifact = compile_with_program(unit, scratch);
  artifact->compile_ms = watch.seconds() * 1e3;
  return *artifact;
}

std::string toolchain_identity(Unit::Kind kind) {
  std::string identity;
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "NVCC_PREPEND_FLAGS",
                           "NVCC_APPEND_FLAGS", "NVCC_CCBIN"}) {
    identity += variable(name) + '\n';
  }
  if (kind != Unit::Kind::kHostLibrary) {
    identity += stamp_of(nvcc()[0]);
    if (const auto nvrtc = toolkit_library("libnvrtc.so")) identity += stamp_of(*nvrtc);
    if (const auto gcc = find_program("gcc")) identity += stamp_of(*gcc);
  }
  if (kind == Unit::Kind::kHostLibrary)
    identity += join(host_compiler(), " ") + stamp_of(host_compiler()[0]) + version_of(host_compiler());
  if (kind != Unit::Kind::kModule) identity += processor_identity();
  return identity;
}

}  // namespace runner
