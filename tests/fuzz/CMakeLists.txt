# Every build compiles the targets, so that they keep up with the core. Only libFuzzer's links them.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(fuzz_targets OBJECT ${sources})
target_link_libraries(fuzz_targets PUBLIC core)
target_compile_definitions(fuzz_targets PRIVATE SAMPLE_LOGS="${PROJECT_SOURCE_DIR}/sample-logs")

if(RUNVIEW_SANITIZE MATCHES fuzzer)
    # Clang counts the start of an empty GArray, NULL + 0, as an overflow.
    target_compile_options(core PUBLIC -fno-sanitize=pointer-overflow)
    # The linker also redirects the calls that it sees in shared libraries.
    set_target_properties(fuzz_targets PROPERTIES C_VISIBILITY_PRESET default)
    add_executable(fuzz)
    target_link_libraries(fuzz PRIVATE fuzz_targets)
    set(wrapped g_thread_new g_thread_join g_thread_unref g_get_num_processors g_get_monotonic_time fsync
        g_intern_string)
    list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
    target_link_options(fuzz PRIVATE -fsanitize=fuzzer ${wrapped})
endif()
