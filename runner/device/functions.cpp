#include "device/functions.h"

#include <dlfcn.h>
#include <link.h>

#include <memory>

#include "base/error.h"
#include "base/outcome.h"
#include "base/text.h"

namespace runner {
namespace {

constexpr std::string_view kCopyName = "runner-case.so";

// What a library brought in, such as OpenMP or cuBLAS, has threads and state that must outlast the case.
void pin_dependencies() {
  std::vector<std::string> names;
  ::dl_iterate_phdr(
      [](dl_phdr_info* object, size_t, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(object->dlpi_name);
        return 0;
      },
      &names);
  for (const std::string& name : names) {
    if (!name.empty() && !name.ends_with(kCopyName))
      ::dlopen(name.c_str(), RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
  }
}

// The loader shares a file that is open already, and with it the statics that another case has set up.
Library private_copy(const Artifact& artifact) {
  const TemporaryFolder folder(cache_folder() / "scratch");
  replace_file(folder.path() / kCopyName, artifact.image);
  try {
    Library library(folder.path() / kCopyName, Library::Lifetime::kOwner);
    pin_dependencies();
    return library;
  } catch (const MachineError& error) {
    const std::string reason = error.what();
    const size_t name = reason.find(kCopyName);
    throw CaseError(Status::kCompileError,
                    text("the library does not load{}; is one missing from 'libraries'?",
                         name == std::string::npos ? ": " + reason : reason.substr(name + kCopyName.size())));
  }
}

}  // namespace

std::function<void()> Functions::prepare(const Call& call, const Artifact& library, void* stream) {
  if (!libraries_.contains(call.unit)) libraries_.emplace(call.unit, private_copy(library));
  auto* function = libraries_.at(call.unit).find<int(void* const*, void*)>(call.function.c_str());
  if (function == nullptr)
    throw CaseError(Status::kCompileError, text("'{}' is hidden in its library", call.function));

  const auto kept = std::make_shared<Call>(call);
  std::vector<void*> pointers;
  for (auto& argument : kept->arguments) {
    pointers.push_back(std::visit(
        Overloaded{[](void* buffer) { return buffer; }, [](auto& number) -> void* { return &number; }},
        argument));
  }
  return [function, kept, pointers, stream] {
    int result = 0;
    try {
      result = function(pointers.data(), stream);
    } catch (...) {
      throw CaseError(Status::kFault, text("{} threw an exception", kept->function));
    }
    if (result != 0) throw CaseError(Status::kFault, text("{} returned {}", kept->function, result));
  };
}

}  // namespace runner
