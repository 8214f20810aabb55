# Script: writes OUTPUT, a source that holds FILES (relative to ROOT) and the commit being built.
set(arrays "")
set(entries "")
set(index 0)
foreach(name IN LISTS FILES)
  file(READ ${ROOT}/${name} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND arrays "const char kFile${index}[] = \"${escaped}\";\n")
  string(APPEND entries "  {\"${name}\", {kFile${index}, sizeof kFile${index} - 1}},\n")
  math(EXPR index "${index} + 1")
endforeach()
execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=* WORKING_DIRECTORY ${ROOT}
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
file(WRITE ${OUTPUT}.new "#include \"base/embedded.h\"
namespace runner {
namespace {
${arrays}const EmbeddedFile kFiles[] = {\n${entries}};
}
std::span<const EmbeddedFile> embedded_files() { return kFiles; }
BuildFacts build_facts() { return {\"${VERSION}\", \"${commit}\", \"${TOOLKIT}\"}; }
}
")
file(COPY_FILE ${OUTPUT}.new ${OUTPUT} ONLY_IF_DIFFERENT)
