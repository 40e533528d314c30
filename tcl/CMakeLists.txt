# The package's folder has the same layout in the build as where it is installed. Its link "share"
# leads to the manual and the samples, which lie there as they do in the source.
set(shared_files README.md CHANGELOG.md LICENSE)
set(shared_folders docs sample-logs)
set(share_install_dir ${CMAKE_INSTALL_DATADIR}/runview)

configure_file(pkgIndex.tcl.in ${package_build_dir}/pkgIndex.tcl @ONLY)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${package_build_dir}/window SYMBOLIC)
file(MAKE_DIRECTORY ${package_build_dir}/share)
foreach(name ${shared_files} ${shared_folders})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${name} ${package_build_dir}/share/${name} SYMBOLIC)
endforeach()

file(RELATIVE_PATH share_from_package ${CMAKE_INSTALL_PREFIX}/${package_install_dir}
     ${CMAKE_INSTALL_FULL_DATADIR}/runview)
file(CREATE_LINK ${share_from_package} ${CMAKE_CURRENT_BINARY_DIR}/share SYMBOLIC)
install(FILES ${package_build_dir}/pkgIndex.tcl ${CMAKE_CURRENT_BINARY_DIR}/share
        DESTINATION ${package_install_dir})
install(DIRECTORY ./ DESTINATION ${package_install_dir}/window FILES_MATCHING PATTERN *.tcl)
list(TRANSFORM shared_files PREPEND ${PROJECT_SOURCE_DIR}/)
list(TRANSFORM shared_folders PREPEND ${PROJECT_SOURCE_DIR}/)
install(FILES ${shared_files} DESTINATION ${share_install_dir})
install(DIRECTORY ${shared_folders} DESTINATION ${share_install_dir})
