# A project of its own: libFuzzer needs clang, and the parsers need none of CUDA or SQLite.
cmake_minimum_required(VERSION 4.4)
project(runner_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)

set(root ${PROJECT_SOURCE_DIR}/../../runner)
file(GLOB sources CONFIGURE_DEPENDS ${root}/data/*.cpp ${root}/experiment/expression/*.cpp
     ${root}/experiment/document/*.cpp)
foreach(name base/error base/files base/lookalike base/text experiment/document experiment/expression)
  list(APPEND sources ${root}/${name}.cpp)
endforeach()
find_library(yaml-cpp_ARCHIVE NAMES libyaml-cpp.a yaml-cpp REQUIRED)

add_library(parsers STATIC ${sources})
target_include_directories(parsers PUBLIC ${root})
target_compile_definitions(parsers PUBLIC FMT_HEADER_ONLY)
target_link_libraries(parsers PUBLIC ${yaml-cpp_ARCHIVE})

foreach(name expression document formats)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE parsers)
endforeach()

file(GLOB loader CONFIGURE_DEPENDS ${root}/experiment/*.cpp)
list(REMOVE_ITEM loader ${sources})
find_library(xxhash_ARCHIVE NAMES libxxhash.a xxhash REQUIRED)
add_executable(fuzz_experiment experiment.cpp ${loader} ${root}/base/hash.cpp ${root}/base/process.cpp
               ${root}/base/library.cpp ${root}/compile/includes.cpp ${root}/device/facts.cpp)
target_link_libraries(fuzz_experiment PRIVATE parsers ${xxhash_ARCHIVE})
