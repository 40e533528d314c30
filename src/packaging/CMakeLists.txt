# What makes the program part of a desktop and a shell, and the Debian package.
set(data ${CMAKE_INSTALL_DATADIR})
install(FILES ${PROJECT_BINARY_DIR}/runview.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES runview.desktop DESTINATION ${data}/applications)
install(FILES runview.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(FILES completion.bash DESTINATION ${data}/bash-completion/completions RENAME runview)
install(FILES completion.zsh DESTINATION ${data}/zsh/site-functions RENAME _runview)
install(FILES completion.fish DESTINATION ${data}/fish/vendor_completions.d RENAME runview.fish)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The runview developers <runview@packages.invalid>" CACHE STRING
    "The Debian package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "workbench for the logs of distributed systems")
set(CPACK_PACKAGE_DESCRIPTION [[
runview draws a message log as a Gantt chart and names the problems in it. It
searches, traces causes, checks rules, compares runs and explains broken plans,
in a window or on the command line.

It reads ROS 2 traces, dbus-monitor text, Chrome traces, OpenTelemetry,
vector-clock logs, CMU IPC logs, tables and other text logs.]])
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/follow_debian_policy.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# Tk is loaded when the window opens, so no library names it.
string(REGEX MATCH "^[0-9]+\\.[0-9]+" tk_series ${TK_VERSION})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "tk${tk_series}, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS xdg-utils)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "valgrind, parallel")
include(CPack)
