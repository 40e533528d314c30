# Writes PAGE from the template and from what PROGRAM says of its own commands.
execute_process(COMMAND ${PROGRAM} --man-sections OUTPUT_VARIABLE SECTIONS
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(TIMESTAMP DATE %Y-%m-%d UTC)
configure_file(${CMAKE_CURRENT_LIST_DIR}/runview.1.in ${PAGE} @ONLY)
