# The package's folder has the same layout in the build as where it is installed.
configure_file(pkgIndex.tcl.in ${package_build_dir}/pkgIndex.tcl @ONLY)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${package_build_dir}/window SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/sample-logs ${package_build_dir}/samples SYMBOLIC)

install(FILES ${package_build_dir}/pkgIndex.tcl DESTINATION ${package_install_dir})
install(DIRECTORY ./ DESTINATION ${package_install_dir}/window FILES_MATCHING PATTERN *.tcl)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/sample-logs/ DESTINATION ${package_install_dir}/samples)
