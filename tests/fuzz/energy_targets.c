/* Callgrind's output and the energy history. Each part is one recording. */
#include "energy/callgrind.h"
#include "energy/energy_report.h"
#include "inputs.h"
#include "targets.h"
#include "uses.h"

#include <glib/gstdio.h>

enum { RECORDING_LIMIT = 16 };

static const char *recording_name(size_t index)
{
    return intern_printf("%02zu.runs", index);
}

static void report_and_remove(const char *const *paths)
{
    g_autoptr(History) history = history_read(input_folder(), NULL);
    g_autoptr(EnergyReport) report =
        history ? energy_report_new(history, NULL, NULL, NULL, NULL) : NULL;
    if (report) {
        g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
        energy_history_record(report, memory);
        energy_report_write(report, discarded_output(), FORMAT_TEXT);
        energy_report_write(report, discarded_output(), FORMAT_JSON);
    }
    for (; *paths; paths++)
        g_remove(*paths);
}

void fuzz_callgrind(Text profiles)
{
    const char *paths[RECORDING_LIMIT + 1] = {0};
    for (size_t i = 0; i < RECORDING_LIMIT && profiles.length > 0; i++) {
        Profile *profile = callgrind_read(input_file("profile", take_part(&profiles)), NULL);
        if (!profile)
            break;
        g_autoptr(Recording) recording = recording_new(recording_name(i), "test", NULL, NULL);
        recording->time = recording_name(i);
        g_ptr_array_add(recording->runs, profile);
        paths[i] = input_file(recording_name(i), text_of(""));
        g_assert_true(recording_write(recording, paths[i], NULL));
        /* Whatever is recorded must be readable again. */
        g_autoptr(GError) error = NULL;
        Recording *again = recording_read(paths[i], WITH_INVOCATIONS, &error);
        g_assert_no_error(error);
        recording_free(again);
    }
    report_and_remove(paths);
}

void fuzz_history(Text recordings)
{
    const char *paths[RECORDING_LIMIT + 1] = {0};
    for (size_t i = 0; i < RECORDING_LIMIT && recordings.length > 0; i++)
        paths[i] = input_file(recording_name(i), take_part(&recordings));
    report_and_remove(paths);
}
