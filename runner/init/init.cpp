#include "init/init.h"

#include <cstdio>

#include "base/error.h"
#include "base/log.h"
#include "base/outcome.h"
#include "base/text.h"
#include "init/draft.h"
#include "init/problem.h"

namespace runner::init {
namespace {

InputError output_exists(const fs::path& output) {
  return InputError(text("{} exists already", output.string()), "choose another name with -o");
}

void write_new_file(const fs::path& path, const std::string& content) {
  fs::create_directories(fs::absolute(path).parent_path());
  std::FILE* file = std::fopen(path.c_str(), "wx");
  if (file == nullptr && errno == EEXIST) throw output_exists(path);
  if (file == nullptr) throw system_failure(text("cannot write {}", path.string()));
  const bool whole = std::fwrite(content.data(), 1, content.size(), file) == content.size();
  if (std::fclose(file) == 0 && whole) return;
  fs::remove(path);
  throw system_failure(text("cannot write {}", path.string()));
}

bool take_the_same(const std::vector<Slot>& some, const std::vector<Slot>& others) {
  return std::ranges::equal(some, others, [](const Slot& a, const Slot& b) {
    const bool same_data = a.kind != Slot::Kind::kPointer || (a.type == b.type && a.lanes == b.lanes);
    return a.name == b.name && a.kind == b.kind && same_data && take_the_same(a.fields, b.fields);
  });
}

Outline outline_of_file(const fs::path& source, const std::optional<std::string>& wanted) {
  constexpr uintmax_t kLargest = 16 << 20;
  std::error_code absent;
  if (fs::is_regular_file(source, absent) && fs::file_size(source) > kLargest)
    throw InputError(text("{} is larger than 16 MiB", source.string()),
                     "move the kernel to a file of its own");
  Outline outline = outline_of(read_file(source));
  if (outline.kernels.empty()) {
    throw InputError(text("{} defines no __global__ function", source.string()),
                     "name the file that holds the kernel's body; includes are not searched");
  }
  if (!wanted) return outline;
  const auto found = std::ranges::find(outline.kernels, *wanted, &KernelText::name);
  if (found == outline.kernels.end())
    throw InputError(text("{} has no kernel '{}'", source.string(), *wanted),
                     suggest(*wanted, names_of(outline.kernels)));
  std::rotate(outline.kernels.begin(), found, found + 1);
  return outline;
}

std::vector<Signature> read_alike(const fs::path& source, Outline& outline, bool first_or_none) {
  constexpr double kCompileSeconds = 300;
  CompilePool compiles(kCompileSeconds);
  std::vector<Signature> alike;
  std::vector<Line> failures;
  for (const KernelText& kernel : outline.kernels) {
    if (!alike.empty() && kernel.parameters != alike[0].text.parameters) continue;
    try {
      Signature signature = read_signature(source, kernel, outline, compiles);
      if (alike.empty() || take_the_same(signature.slots, alike[0].slots))
        alike.push_back(std::move(signature));
    } catch (const CaseError& error) {
      failures.push_back({kernel.name, error.what()});
      if (alike.empty() && first_or_none) break;
    }
  }
  if (alike.empty())
    throw InputError(text("cannot use the kernel '{}': {}", failures[0].name, failures[0].value));
  for (const Line& failure : failures)
    log::warn(text("'{}' is left out: {}", failure.name, split(failure.value, '\n').at(0)));
  return alike;
}

}  // namespace

Written write_experiment(const fs::path& source, const std::optional<std::string>& wanted,
                         const fs::path& output) {
  if (fs::exists(fs::symlink_status(output))) throw output_exists(output);
  Outline outline = outline_of_file(source, wanted);
  const auto folder_of = [](const fs::path& file) {
    return fs::weakly_canonical(fs::absolute(file).parent_path());
  };
  const fs::path path = folder_of(source) / source.filename();
  const std::vector<Signature> signatures = read_alike(path, outline, wanted.has_value());
  write_new_file(output, draft_experiment(signatures, outline, path.lexically_relative(folder_of(output))));

  Written written{.others = names_of(outline.kernels)};
  for (const Signature& signature : signatures)
    std::erase(written.others, written.kernels.emplace_back(signature.text.name));
  for (const Knob& macro : outline.macros) {
    if (!macro.value) written.guessed_macros.push_back(macro.name);
  }
  return written;
}

}  // namespace runner::init
