#include "energy/measure.h"

#include "base/error.h"
#include "base/scratch.h"
#include "energy/callgrind.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STEADY_RUNS = 2, NOISY_RUNS = 9 };

#define STEADY_SPREAD 0.005
#define PROFILE_PREFIX "profile."

/* The caches are pinned, or valgrind would copy those of the machine. */
static const char *const valgrind_words[] = {
    "valgrind",
    "--tool=callgrind",
    "--vgdb=no",
    "--trace-children=yes",
    "--cache-sim=yes",
    "--branch-sim=yes",
    "--collect-systime=usec",
    "--I1=32768,8,64",
    "--D1=32768,8,64",
    "--LL=8388608,16,64",
};

static GStrv valgrind_command(const char *scratch, char *const *command)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(valgrind_words); i++)
        g_strv_builder_add(words, valgrind_words[i]);
    g_autofree char *profile =
        g_strdup_printf("--callgrind-out-file=%s/" PROFILE_PREFIX "%%p", scratch);
    g_autofree char *log = g_strdup_printf("--log-file=%s/messages", scratch);
    g_strv_builder_add(words, profile);
    g_strv_builder_add(words, log);
    for (; *command; command++)
        g_strv_builder_add(words, *command);
    return g_strv_builder_end(words);
}

static void end_with_parent(void *unused)
{
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static bool run_test(const char *scratch, char *const *command, int output, GError **error)
{
    g_auto(GStrv) words = valgrind_command(scratch, command);
    /* Otherwise a library function's first caller pays for looking it up. */
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LD_BIND_NOW", "1", TRUE);
    GPid child = 0;
    if (!g_spawn_async_with_fds(NULL, words, environment,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, end_with_parent,
                                NULL, &child, -1, output, -1, error))
        return false;
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (WIFSIGNALED(status))
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "It failed with signal %d (%s).",
                    WTERMSIG(status), g_strsignal(WTERMSIG(status)));
    else if (status != 0)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "It failed with exit status %d.",
                    WEXITSTATUS(status));
    return status == 0;
}

/* Returns a digest of the output. That of a failed test is also shown, since it says why. */
static const char *digest_output(int output, bool show)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    guchar block[BUFSIZ];
    lseek(output, 0, SEEK_SET);
    for (ssize_t length = 0; (length = read(output, block, sizeof block)) > 0;) {
        g_checksum_update(sum, block, length);
        if (show)
            fwrite(block, 1, (size_t)length, stderr);
    }
    return intern_printf("%.16s", g_checksum_get_string(sum));
}

/* The sum of the test's processes. */
static Profile *read_profiles(const char *scratch, GError **error)
{
    g_autoptr(Profile) sum = NULL;
    g_autoptr(GDir) listing = g_dir_open(scratch, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(scratch, name, NULL);
        /* A process that was killed, or still runs, leaves an empty file. */
        if (!g_str_has_prefix(name, PROFILE_PREFIX) || !callgrind_recognises(path))
            continue;
        g_autoptr(Profile) process = callgrind_read(path, error);
        if (!process)
            return NULL;
        sum = sum ? sum : profile_new(process->method);
        profile_add(sum, process, 1);
    }
    if (!sum)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FILE, "Callgrind wrote no profile.");
    return g_steal_pointer(&sum);
}

static Profile *measure_once(char *const *command, GError **error)
{
    g_autofree char *output_path = NULL;
    const int output = g_file_open_tmp("runview-output-XXXXXX", &output_path, error);
    if (output < 0)
        return NULL;
    g_unlink(output_path);
    g_autofree char *scratch = scratch_folder_new(error);
    const bool passed = scratch && run_test(scratch, command, output, error);
    const char *digest = digest_output(output, !passed);
    close(output);
    Profile *profile = passed ? read_profiles(scratch, error) : NULL;
    if (profile)
        profile->outcome = digest;
    if (scratch)
        scratch_remove(scratch);
    return profile;
}

/* Any wait that matters is noisy, even if two runs happen to agree. */
static bool is_steady(const GPtrArray *runs, const CostModel *model)
{
    const Costs first = profile_costs(runs->pdata[0]);
    const Costs second = profile_costs(runs->pdata[1]);
    const double estimate = cost_model_estimate(model, &first);
    const double waiting = first.of[COST_BLOCKED] * model->joules.of[COST_BLOCKED];
    return fabs(cost_model_estimate(model, &second) - estimate) + waiting <=
           STEADY_SPREAD * estimate;
}

static bool can_run(const char *program, const char *advice, GError **error)
{
    g_autofree char *path = g_find_program_in_path(program);
    if (!path)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FILE, "Cannot run %s; %s.", program,
                    advice);
    return path != NULL;
}

bool measure_command(Recording *recording, char *const *command, guint runs, const CostModel *model,
                     GError **error)
{
    if (!can_run("valgrind", "install it to record tests", error) ||
        !can_run(command[0], "there is no such program", error))
        return false;
    while (recording->runs->len < (runs > 0 ? runs : NOISY_RUNS)) {
        Profile *profile = measure_once(command, error);
        if (!profile) {
            g_prefix_error(error, "The test %s is not recorded. ", recording->test);
            return false;
        }
        g_ptr_array_add(recording->runs, profile);
        if (runs == 0 && recording->runs->len == STEADY_RUNS && is_steady(recording->runs, model))
            break;
    }
    return true;
}
