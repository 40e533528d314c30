file(GLOB support_sources CONFIGURE_DEPENDS unit/*.c)
list(FILTER support_sources EXCLUDE REGEX "/test_[^/]*$")
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC core)
target_compile_definitions(test_support PUBLIC SAMPLE_LOGS="${PROJECT_SOURCE_DIR}/sample-logs")

set(environment
    LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/library-leaks.txt:print_suppressions=0
    G_SLICE=always-malloc RUNVIEW=$<TARGET_FILE:runview> RUNVIEW_BUILD=${PROJECT_BINARY_DIR})

# The unit tests share one program, since link-time optimisation makes each link slow. A test's own
# program is only built on request.
file(GLOB unit_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/test_*.c)
create_test_sourcelist(unit_sources unit_tests.c ${unit_tests})
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE test_support)
foreach(source ${unit_tests})
    get_filename_component(name ${source} NAME_WE)
    set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS
                                $<$<STREQUAL:$<TARGET_PROPERTY:NAME>,unit_tests>:main=unit_${name}>)
    add_executable(${name} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND unit_tests unit/${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
endforeach()

find_program(XVFB_RUN xvfb-run)
file(GLOB tcl_tests CONFIGURE_DEPENDS tcl/*.test)
# Plain tclsh cannot load a sanitized library.
if(RUNVIEW_SANITIZE)
    list(FILTER tcl_tests EXCLUDE REGEX "/install\\.test$")
endif()
foreach(script ${tcl_tests})
    get_filename_component(name ${script} NAME_WE)
    set(display)
    if(name MATCHES "^window" AND XVFB_RUN)
        set(display ${XVFB_RUN} --auto-servernum "--server-args=-screen 0 1600x1000x24 -dpi 96")
    endif()
    add_test(NAME ${name} COMMAND ${display} $<TARGET_FILE:runview> script ${script})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
    if(name MATCHES "^window")
        set_tests_properties(${name} PROPERTIES RESOURCE_LOCK display DISABLED $<NOT:$<BOOL:${XVFB_RUN}>>)
    endif()
endforeach()

add_executable(parse_json bench/parse_json.c)
target_link_libraries(parse_json PRIVATE PkgConfig::CORE warnings)

add_subdirectory(fuzz)
add_subdirectory(threads)
