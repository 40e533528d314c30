file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
     base/*.c model/*.c input/*.c readers/*.c query/*.c analysis/*.c energy/*.c report/*.c draw/*.c)
if(BABELTRACE_FOUND)
    list(FILTER core_sources EXCLUDE REGEX "/input/ctf/no_library\\.c$")
else()
    list(FILTER core_sources EXCLUDE REGEX "/input/ctf/babeltrace/")
endif()
add_library(core STATIC ${core_sources} $<TARGET_OBJECTS:grammars>)
target_include_directories(core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(core PUBLIC PkgConfig::CORE ${CSV_LIBRARY} m warnings)
if(BABELTRACE_FOUND)
    target_link_libraries(core PRIVATE PkgConfig::BABELTRACE)
endif()

file(GLOB binding_sources CONFIGURE_DEPENDS bindings/*.c)
list(FILTER binding_sources EXCLUDE REGEX "/shell\\.c$")
add_library(bindings OBJECT ${binding_sources})
target_compile_definitions(bindings PRIVATE USE_TCL_STUBS USE_TK_STUBS)
target_include_directories(bindings SYSTEM PUBLIC ${TK_INCLUDE_DIRS})
target_link_libraries(bindings PUBLIC core PkgConfig::SCREEN ${tcl_stubs})

add_library(tcl_package MODULE)
target_link_libraries(tcl_package PRIVATE bindings)
# GLib's types cannot be registered twice, so the library must outlive an interpreter's end.
target_link_options(tcl_package PRIVATE -Wl,-z,nodelete)
set_target_properties(tcl_package PROPERTIES OUTPUT_NAME runview
                      LIBRARY_OUTPUT_DIRECTORY ${package_build_dir})

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(runview ${cli_sources} bindings/shell.c)
target_compile_definitions(runview PRIVATE RUNVIEW_PACKAGE_FROM_BIN="${package_from_bin}")
target_link_libraries(runview PRIVATE bindings ${tcl_library})
set_target_properties(runview PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_custom_command(TARGET runview POST_BUILD VERBATIM
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:runview> -DVERSION=${PROJECT_VERSION}
            -DPAGE=${PROJECT_BINARY_DIR}/runview.1
            -P ${CMAKE_CURRENT_SOURCE_DIR}/packaging/write_man_page.cmake)
set_property(TARGET runview PROPERTY LINK_DEPENDS
             ${CMAKE_CURRENT_SOURCE_DIR}/packaging/runview.1.in)

install(TARGETS runview)
install(TARGETS tcl_package DESTINATION ${package_install_dir})
