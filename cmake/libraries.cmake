# Everything links statically, so that one binary can be copied to a GPU machine. The distributions'
# CMake targets name shared libraries, hence the search for archives. The CUDA libraries are loaded
# at run time; only their headers are needed here.
find_package(Threads REQUIRED)

# scripts/install-toolkit makes .toolkit only where the machine has no toolkit of its own.
if(NOT DEFINED CUDAToolkit_ROOT AND NOT DEFINED ENV{CUDAToolkit_ROOT}
   AND EXISTS ${PROJECT_SOURCE_DIR}/.toolkit/bin/nvcc)
  set(CUDAToolkit_ROOT ${PROJECT_SOURCE_DIR}/.toolkit)
endif()
find_package(CUDAToolkit 12.0 REQUIRED)
# In conda's layout CMake settles on a link to nvcc, and nvcc run through a link cannot find its own parts.
set(nvcc ${CUDAToolkit_BIN_DIR}/nvcc)
if(IS_SYMLINK ${nvcc})
  file(REAL_PATH ${nvcc} nvcc)
endif()
cmake_path(GET nvcc PARENT_PATH toolkit_bin)
cmake_path(GET toolkit_bin PARENT_PATH RUNNER_TOOLKIT)
find_path(CUPTI_INCLUDE_DIR cupti_activity.h REQUIRED
          HINTS ${CUDAToolkit_INCLUDE_DIRS} ${RUNNER_TOOLKIT}/extras/CUPTI/include)

add_library(libraries INTERFACE)
foreach(name yaml-cpp SQLiteCpp sqlite3 zstd xxhash)
  # Some distributions ship only the shared form.
  find_library(${name}_ARCHIVE NAMES lib${name}.a ${name} REQUIRED)
  target_link_libraries(libraries INTERFACE ${${name}_ARCHIVE})
endforeach()
target_link_libraries(libraries INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(libraries SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS} ${CUPTI_INCLUDE_DIR})
target_compile_definitions(libraries INTERFACE FMT_HEADER_ONLY SPDLOG_FMT_EXTERNAL)
