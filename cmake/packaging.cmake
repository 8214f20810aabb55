# `cmake --install build`, and `cpack` in the build folder for a .deb and a tarball.
include(GNUInstallDirs)

# Experiments name kernels' files, and docs name schemas and queries, by relative paths. So these folders stay
# side by side as in the checkout.
set(shipped ${CMAKE_INSTALL_DATADIR}/runner)
install(TARGETS runner)
install(DIRECTORY docs experiments kernels schema DESTINATION ${shipped})
install(DIRECTORY results DESTINATION ${shipped} FILES_MATCHING PATTERN "*.sql")
install(FILES README.md CHANGELOG.md DESTINATION ${shipped} OPTIONAL)
install(FILES runner/report/html/vendor/LICENSES.txt DESTINATION ${CMAKE_INSTALL_DOCDIR}
        RENAME chart-licenses.txt)

# Made when installing, so that a plain build never has to run what it has built.
set(completion ${PROJECT_BINARY_DIR}/runner.bash)
install(CODE "execute_process(COMMAND \"$<TARGET_FILE:runner>\" completion OUTPUT_VARIABLE script
                              COMMAND_ERROR_IS_FATAL ANY)
              file(REMOVE \"${completion}\")
              file(WRITE \"${completion}\" \"\${script}\")")
install(FILES ${completion} DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME runner)

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The runner developers" CACHE STRING "The .deb's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "Kernels are compiled when they run: by g++ for the CPU, and by the CUDA Toolkit
(12.0 or later, installed separately) for a GPU.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS g++)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, sqlite3")
include(CPack)
