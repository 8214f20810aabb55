# Not 3.25: asked for that, Debian 12's CMake fails on every CUDA Toolkit that has no nvToolsExt.
cmake_minimum_required(VERSION 3.24)
project(runner VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Runs, verifies and times CUDA kernels from YAML, into SQLite")

option(RUNNER_TESTS "Build the tests" ON)
option(RUNNER_UNITY "Compile each folder as one unit" ON)
option(RUNNER_WERROR "Treat warnings as errors" OFF)
option(RUNNER_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Without contraction, generated inputs have the same bytes on every processor and GPU.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
# It takes every reference that comes from a call with a temporary argument, such as a key, for a dangling one.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  add_compile_options(-Wno-dangling-reference)
endif()
if(RUNNER_WERROR)
  add_compile_options(-Werror)
endif()
if(RUNNER_SANITIZE)
  add_compile_options(-O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
else()
  add_link_options(-static-libstdc++ -static-libgcc)
endif()

include(cmake/libraries.cmake)
add_subdirectory(runner)
include(cmake/packaging.cmake)
if(RUNNER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
