include(CMakePackageConfigHelpers)

# The libraries are shared, so a program that links them needs none of their dependencies' headers.
file(RELATIVE_PATH libraries_from_programs /${CMAKE_INSTALL_BINDIR} /${CMAKE_INSTALL_LIBDIR})
set_target_properties(gramtile gramtile_program PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(gramtile_program PROPERTIES EXPORT_NAME program)
set_target_properties(gramtile_cli PROPERTIES
  INSTALL_RPATH "$ORIGIN/${libraries_from_programs}" INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS gramtile gramtile_program EXPORT gramtile
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS gramtile_cli)
install(DIRECTORY include/gramtile TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gramtile)
install(EXPORT gramtile NAMESPACE gramtile:: FILE gramtileConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(gramtileConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/gramtileConfigVersion.cmake DESTINATION ${package_folder})

# The job scripts look for launch.sh at this place beside the program, in a build folder too.
configure_file(jobs/launch.sh share/gramtile/jobs/launch.sh COPYONLY)
install(DIRECTORY jobs DESTINATION share/gramtile USE_SOURCE_PERMISSIONS
        FILES_MATCHING PATTERN "*.slurm" PATTERN "launch.sh")
install(FILES docs/gramtile.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES cmake/completion.sh RENAME gramtile
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN "*.1" EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The gramtile project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What the linker cannot see: the launcher, and the build of OpenBLAS that shares OpenMP's threads.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openmpi-bin, libopenblas0-openmp")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, python3-h5py")
include(CPack)
