# Everything links statically, so that one binary can be copied to a GPU machine. The distributions'
# CMake targets name shared libraries, hence the search for archives. The CUDA libraries are loaded
# at run time; only their headers are needed here.
find_package(Threads REQUIRED)
find_package(CUDAToolkit 12.0 REQUIRED)
cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH RUNNER_TOOLKIT)
find_path(CUPTI_INCLUDE_DIR cupti_activity.h REQUIRED
          HINTS ${CUDAToolkit_INCLUDE_DIRS} ${RUNNER_TOOLKIT}/extras/CUPTI/include)

add_library(libraries INTERFACE)
foreach(name yaml-cpp SQLiteCpp sqlite3 zstd xxhash)
  find_library(${name}_ARCHIVE lib${name}.a REQUIRED)
  target_link_libraries(libraries INTERFACE ${${name}_ARCHIVE})
endforeach()
target_link_libraries(libraries INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(libraries SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS} ${CUPTI_INCLUDE_DIR})
target_compile_definitions(libraries INTERFACE FMT_HEADER_ONLY SPDLOG_FMT_EXTERNAL)
