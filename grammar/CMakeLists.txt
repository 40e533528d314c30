set(generated ${CMAKE_CURRENT_BINARY_DIR})
set(sources)
foreach(name central plan query rules)
    bison_target(${name}_parser ${name}.y ${generated}/${name}_parser.c
                 DEFINES_FILE ${generated}/${name}_parser.h)
    flex_target(${name}_scanner ${name}.l ${generated}/${name}_scanner.c)
    add_flex_bison_dependency(${name}_scanner ${name}_parser)
    list(APPEND sources ${BISON_${name}_parser_OUTPUTS} ${FLEX_${name}_scanner_OUTPUTS})
endforeach()

add_library(grammars OBJECT ${sources})
target_include_directories(grammars PRIVATE ${PROJECT_SOURCE_DIR}/src ${generated})
target_link_libraries(grammars PRIVATE PkgConfig::CORE)
