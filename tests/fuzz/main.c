/* libFuzzer's entry points. The variable FUZZ_TARGET names a target below, or a reader. */
#include "targets.h"

static const struct {
    const char *name;
    void (*run)(Text input);
} targets[] = {
    {"central", fuzz_central},     {"pattern", fuzz_pattern},     {"options", fuzz_options},
    {"query", fuzz_query},         {"payload", fuzz_payload},     {"rules", fuzz_rules},
    {"key-files", fuzz_key_files}, {"callgrind", fuzz_callgrind}, {"history", fuzz_history},
};

static const char *target_name;

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    target_name = g_getenv("FUZZ_TARGET");
    g_assert_nonnull(target_name);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const Text input = {(const char *)bytes, length};
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
        if (g_str_equal(targets[i].name, target_name)) {
            targets[i].run(input);
            return 0;
        }
    }
    fuzz_reader(target_name, input);
    return 0;
}
