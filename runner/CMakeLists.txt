file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/cli/main\\.cpp$")

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/kernels/* ${PROJECT_SOURCE_DIR}/schema/*.sql
     data/element.h device/cuda/support.* report/html/*)
add_custom_target(embed BYPRODUCTS embedded.cpp VERBATIM
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}" -DVERSION=${PROJECT_VERSION}
          -DTOOLKIT=${RUNNER_TOOLKIT} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

add_library(core STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
add_dependencies(core embed)
target_include_directories(core PUBLIC .)
target_link_libraries(core PUBLIC libraries)
# Each folder compiles as one unit, which is several times quicker than parsing the same headers for every file.
set_target_properties(core PROPERTIES UNITY_BUILD ${RUNNER_UNITY} UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
  cmake_path(GET name PARENT_PATH folder)
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()

add_executable(runner cli/main.cpp)
target_link_libraries(runner PRIVATE core)
