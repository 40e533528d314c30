set(generated ${CMAKE_CURRENT_BINARY_DIR})
bison_target(central_parser central.y ${generated}/central_parser.c
             DEFINES_FILE ${generated}/central_parser.h)
flex_target(central_scanner central.l ${generated}/central_scanner.c)
add_flex_bison_dependency(central_scanner central_parser)

add_library(grammars OBJECT ${BISON_central_parser_OUTPUTS} ${FLEX_central_scanner_OUTPUTS})
target_include_directories(grammars PRIVATE ${PROJECT_SOURCE_DIR}/src ${generated})
target_link_libraries(grammars PRIVATE PkgConfig::CORE)
