# One executable for each folder: tests/store becomes test_store.
find_library(rapidcheck_ARCHIVE librapidcheck.a REQUIRED)
# Optimising test code would only make the build longer.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(support STATIC ${support})
target_include_directories(support PUBLIC .)
target_link_libraries(support PUBLIC core ${rapidcheck_ARCHIVE})
target_compile_definitions(support PRIVATE RUNNER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_custom_target(tests)
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
foreach(file IN LISTS files)
  cmake_path(GET file PARENT_PATH folder)
  if(NOT TARGET test_${folder})
    add_executable(test_${folder})
    target_link_libraries(test_${folder} PRIVATE support)
    set_target_properties(test_${folder} PROPERTIES EXCLUDE_FROM_ALL ON UNITY_BUILD ${RUNNER_UNITY})
    add_dependencies(test_${folder} runner)
    add_dependencies(tests test_${folder})
    add_test(NAME ${folder} COMMAND test_${folder})
    set_tests_properties(${folder} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1800)
  endif()
  target_sources(test_${folder} PRIVATE ${file})
endforeach()
set_target_properties(support PROPERTIES EXCLUDE_FROM_ALL ON UNITY_BUILD ${RUNNER_UNITY})
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# NVIDIA's two libraries, for made-up GPUs.
foreach(name cuda nvidia-ml)
  add_library(stand_in_${name} MODULE EXCLUDE_FROM_ALL device/stand_in/${name}.cpp)
  target_include_directories(stand_in_${name} PRIVATE ../runner)
  target_include_directories(stand_in_${name} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  set_target_properties(stand_in_${name} PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.1
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/stand-in)
  add_dependencies(test_device stand_in_${name})
endforeach()

add_executable(store_benchmark EXCLUDE_FROM_ALL benchmarks/store_benchmark.cpp)
target_include_directories(store_benchmark PRIVATE .)
target_link_libraries(store_benchmark PRIVATE core)
add_dependencies(store_benchmark runner)

add_executable(search_replay EXCLUDE_FROM_ALL benchmarks/search_replay.cpp)
target_include_directories(search_replay PRIVATE .)
target_link_libraries(search_replay PRIVATE core)
target_compile_options(search_replay PRIVATE -O2)

add_dependencies(test_docs store_benchmark search_replay)
