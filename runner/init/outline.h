// What the text of a source says: names, mostly. Types are left to the compiler, which sees through typedefs.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "init/tokens.h"

namespace runner::init {

// A macro or template parameter to which the experiment gives a value.
struct Knob {
  std::string name;
  bool is_type = false;
  std::optional<int64_t> value;  // the source's own default
  bool is_macro = true;
};

struct KernelText {
  std::string name;  // with its namespaces
  bool is_template = false;
  std::vector<Knob> template_parameters;
  Tokens parameters;  // their names
  std::optional<int64_t> most_threads;
  Tokens body;  // followed by those of the functions and macros that it uses
};

struct StructText {
  Tokens fields, body;
};

struct Outline {
  Tokens code;
  std::vector<KernelText> kernels;
  std::map<std::string, StructText> structs;
  std::map<std::string, int64_t> constants;  // integers that the source fixes
  std::vector<Knob> macros;                  // integers that it leaves open, with #ifndef or in an #if
  Tokens constant_memory;
};

Outline outline_of(std::string_view source);

}  // namespace runner::init
