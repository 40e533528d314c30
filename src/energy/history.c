#include "energy/history.h"

#include "base/error.h"
#include "energy/captures.h"

#include <errno.h>

#define MODEL_FILE "model.ini"
#define RECORDING_SUFFIX ".runs"

enum { FILE_NAME_LIMIT = 80 };

static bool make_folder(const char *path, GError **error)
{
    if (g_mkdir_with_parents(path, 0777) == 0)
        return true;
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FILE, "Cannot make the folder %s: %s.", path,
                g_strerror(errno));
    return false;
}

bool history_prepare(const char *folder, CostModel *model, GError **error)
{
    g_autofree char *path = g_build_filename(folder, MODEL_FILE, NULL);
    return make_folder(folder, error) &&
           (g_file_test(path, G_FILE_TEST_EXISTS) || cost_model_write_defaults(path, error)) &&
           cost_model_read(model, path, error);
}

/* Only for people who browse the folder: the true names are in the files. */
static char *file_name_for(const char *name)
{
    char *safe = g_strcanon(g_strndup(name, FILE_NAME_LIMIT),
                            G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-.", '_');
    if (*safe == '.' || g_str_equal(safe, MODEL_FILE))
        *safe = '_';
    return safe;
}

bool history_store(const char *folder, const Recording *recording, GError **error)
{
    g_autofree char *version = file_name_for(recording->version);
    g_autofree char *test = file_name_for(recording->test);
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *parent = g_build_filename(folder, version, NULL);
    g_autofree char *path = g_strdup_printf("%s/%s.%.13s" RECORDING_SUFFIX, parent, test, unique);
    return make_folder(parent, error) && recording_write(recording, path, error);
}

const char *inputs_caption(const GPtrArray *inputs)
{
    g_autoptr(GString) caption = g_string_new(NULL);
    for (guint i = 0; i < inputs->len; i++)
        g_string_append_printf(caption, "%s%s", i > 0 ? " " : "", (const char *)inputs->pdata[i]);
    return g_intern_string(caption->str);
}

typedef struct {
    char *path;
    Recording *recording;
} Entry;

static void entry_clear(void *data)
{
    Entry *entry = data;
    g_free(entry->path);
    recording_free(entry->recording);
}

static bool read_entry(const char *path, GArray *entries, GPtrArray *warnings, GError **error)
{
    g_autoptr(GError) cause = NULL;
    Recording *recording = recording_read(path, WITHOUT_INVOCATIONS, &cause);
    if (recording) {
        g_array_append_vals(entries, &(Entry){g_strdup(path), recording}, 1);
    } else if (cause->code == RUNVIEW_ERROR_LIMIT) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    } else {
        g_ptr_array_add(warnings, g_strconcat(cause->message, " The file is left out.", NULL));
    }
    return true;
}

static bool read_folder(const char *folder, bool is_top, GArray *entries, GPtrArray *warnings,
                        GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    bool fine = listing != NULL;
    for (const char *name = NULL; fine && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (*name == '.')
            continue;
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            fine = !is_top || read_folder(path, false, entries, warnings, error);
        else if (g_str_has_suffix(name, RECORDING_SUFFIX))
            fine = read_entry(path, entries, warnings, error);
    }
    return fine;
}

static int earlier_first(const void *a, const void *b)
{
    return strcmp(((const Entry *)a)->recording->time, ((const Entry *)b)->recording->time);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(TestHistory *const *)a)->name, (*(TestHistory *const *)b)->name);
}

static void measurement_free(void *data)
{
    Measurement *measurement = data;
    g_ptr_array_unref(measurement->inputs);
    g_ptr_array_unref(measurement->runs);
    g_ptr_array_unref(measurement->paths);
    profile_free(measurement->mean);
    g_free(measurement);
}

static void test_free(void *test)
{
    g_hash_table_unref(((TestHistory *)test)->measurements);
    g_free(test);
}

/* The tests that one version has with several sets of inputs. Each set is a test of its own. */
static GHashTable *find_families(const GArray *entries)
{
    GHashTable *families = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) first_inputs = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < entries->len; i++) {
        const Recording *recording = g_array_index(entries, Entry, i).recording;
        const char *key = intern_printf("%s\n%s", recording->version, recording->test);
        const char *inputs = inputs_caption(recording->inputs);
        const char *first = g_hash_table_lookup(first_inputs, key);
        if (!first)
            g_hash_table_insert(first_inputs, (void *)key, (void *)inputs);
        else if (first != inputs)
            g_hash_table_add(families, (void *)recording->test);
    }
    return families;
}

static void add_entry(TestHistory *test, const Entry *entry)
{
    Recording *recording = entry->recording;
    Measurement *measurement = g_hash_table_lookup(test->measurements, recording->version);
    if (!measurement) {
        const Measurement blank = {
            g_ptr_array_ref(recording->inputs),
            g_ptr_array_new_with_free_func((GDestroyNotify)profile_free),
            g_ptr_array_new_with_free_func(g_free),
            profile_new(((const Profile *)recording->runs->pdata[0])->method)};
        measurement = g_memdup2(&blank, sizeof blank);
        g_hash_table_insert(test->measurements, (void *)recording->version, measurement);
    }
    for (guint i = 0; i < recording->runs->len; i++) {
        Profile *run = recording->runs->pdata[i];
        run->recording = measurement->paths->len;
        if (run->tick == 0 && profile_is_log(run))
            run->tick = capture_guess_tick(run);
    }
    g_ptr_array_add(measurement->paths, g_strdup(entry->path));
    g_ptr_array_extend_and_steal(measurement->runs, g_ptr_array_ref(recording->runs));
}

static void average(const TestHistory *test, const GPtrArray *versions)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (guint i = 0; i < versions->len; i++) {
        const Measurement *measurement = test_measurement(test, versions->pdata[i]);
        if (measurement)
            g_ptr_array_extend(runs, measurement->runs, NULL, NULL);
    }
    captures_match_lengths(runs);
    for (guint i = 0; i < versions->len; i++) {
        const Measurement *measurement = test_measurement(test, versions->pdata[i]);
        for (guint k = 0; measurement && k < measurement->runs->len; k++)
            profile_add(measurement->mean, measurement->runs->pdata[k],
                        1.0 / measurement->runs->len);
    }
}

static void arrange(History *history, GArray *entries)
{
    g_array_sort(entries, earlier_first);
    g_autoptr(GHashTable) families = find_families(entries);
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) versions = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        const Recording *recording = entry->recording;
        const char *name =
            g_hash_table_contains(families, recording->test) && recording->inputs->len > 0
                ? intern_printf("%s (%s)", recording->test, inputs_caption(recording->inputs))
                : recording->test;
        if (g_hash_table_add(versions, (void *)recording->version))
            g_ptr_array_add(history->versions, (void *)recording->version);
        TestHistory *test = g_hash_table_lookup(tests, name);
        if (!test) {
            test = g_new(TestHistory, 1);
            *test = (TestHistory){name, g_hash_table_new_full(NULL, NULL, NULL, measurement_free)};
            g_hash_table_insert(tests, (void *)name, test);
            g_ptr_array_add(history->tests, test);
        }
        add_entry(test, entry);
    }
    g_ptr_array_sort(history->tests, by_name);
    for (guint i = 0; i < history->tests->len; i++)
        average(history->tests->pdata[i], history->versions);
}

History *history_read(const char *folder, GError **error)
{
    g_autoptr(History) history = g_new0(History, 1);
    history->versions = g_ptr_array_new();
    history->tests = g_ptr_array_new_with_free_func(test_free);
    history->warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(entries, entry_clear);
    g_autofree char *model = g_build_filename(folder, MODEL_FILE, NULL);
    if (!cost_model_read(&history->model, model, error) ||
        (g_file_test(folder, G_FILE_TEST_EXISTS) &&
         !read_folder(folder, true, entries, history->warnings, error)))
        return NULL;
    if (entries->len == 0) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FILE, "There are no recordings in %s. %s",
                    folder,
                    history->warnings->len > 0 ? (const char *)history->warnings->pdata[0]
                                               : "Make some with \"runview energy record\".");
        return NULL;
    }
    arrange(history, entries);
    return g_steal_pointer(&history);
}

void history_free(History *history)
{
    g_ptr_array_unref(history->versions);
    g_ptr_array_unref(history->tests);
    g_ptr_array_unref(history->warnings);
    g_free(history);
}
