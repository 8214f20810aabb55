// What goes into a compile and what comes out.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace runner {

// A struct passed by value whose fields are wanted: the way to it from the parameter list, and how many it
// has.
struct StructQuery {
  std::vector<size_t> path;
  size_t fields = 0;

  auto operator<=>(const StructQuery&) const = default;
};

// A kernel, a device variable or a C function that a unit must have, named as in C++.
struct Entry {
  std::string name;
  bool variable = false;
  std::vector<StructQuery> structs;  // outer ones first

  auto operator<=>(const Entry&) const = default;
};

struct Unit {
  enum class Kind {
    kModule,       // device code to launch
    kCudaLibrary,  // functions to call, with the CUDA runtime
    kHostLibrary,
  };

  Kind kind = Kind::kModule;
  std::string source;  // an absolute path
  std::map<std::string, std::string> defines;
  std::vector<std::string> options, libraries;
  std::vector<Entry> entries;
  int64_t cc = 0;
  bool portable = false;  // PTX, for the driver to finish

  auto operator<=>(const Unit&) const = default;
};

struct Parameter {
  std::string type;  // "float const*"
  size_t size = 0, alignment = 0;
  bool is_enum = false;
  std::vector<Parameter> fields;  // where a StructQuery asked for them
};

struct Symbol {
  std::string name;  // in the image
  std::vector<Parameter> parameters;
  int64_t spill_bytes = 0;
};

struct Artifact {
  std::string image;            // a cubin, PTX or a shared library
  std::vector<Symbol> symbols;  // one for each entry
  std::string compiler, options;
  double compile_ms = 0;
  std::map<std::string, std::string> dependencies;  // the content hash of each file that was read, by path
};

}  // namespace runner
