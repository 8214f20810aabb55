// Units and artifacts as bytes, for the cache and between processes.
#pragma once

#include "base/wire.h"
#include "compile/unit.h"

namespace runner {

RUNNER_WIRE(StructQuery, path, fields)
RUNNER_WIRE(Entry, name, variable, structs)
RUNNER_WIRE(Unit, kind, source, defines, options, libraries, entries, cc, portable)
RUNNER_WIRE(Parameter, type, size, alignment, is_enum, fields)
RUNNER_WIRE(Symbol, name, parameters, spill_bytes)
RUNNER_WIRE(Artifact, image, symbols, compiler, options, compile_ms, dependencies)

}  // namespace runner
