#include "energy/cost_model.h"

#include "base/error.h"
#include "base/files.h"

#include <math.h>

typedef struct {
    const char *name, *key;
    double preset, unit;
    const char *comment;
} Setting;

enum { SETTING_LEAST_CHANGE = COST_COUNT, SETTING_SIGNIFICANCE, SETTING_COUNT };

static const Setting settings[SETTING_COUNT] = {
    {"instructions", "instruction_pj", 70, 1e-12, "Any instruction (Horowitz, ISSCC 2014)"},
    {"memory", "memory_pj", 20, 1e-12, "Added for a read or a write (Horowitz)"},
    {"branches", "branch_pj", 10, 1e-12, "Added for a branch (runview's guess)"},
    {"cache_misses", "cache_miss_pj", 100, 1e-12, "Added if the first cache misses (Horowitz)"},
    {"dram", "dram_pj", 2000, 1e-12, "Added if the last cache misses too (Horowitz)"},
    {"allocations", "allocation_pj", 1000, 1e-12, "Added for an allocation (runview's guess)"},
    {"messages", "message_pj", 1e6, 1e-12, "A delivery in a log (runview's guess)"},
    {"busy", "busy_mw", 100, 1e-3, "While a handler in a log runs (runview's guess)"},
    {"blocked", "blocked_mw", 1, 1e-3, "While waiting (runview's guess)"},
    {NULL, "least_change_percent", 2, 1e-2, "Smaller changes are not flagged"},
    {NULL, "significance_percent", 5, 1e-2, "The accepted chance of flagging noise, in all tests"},
};

const char *cost_name(Cost cost)
{
    return settings[cost].name;
}

void costs_add(Costs *sum, const Costs *more, double factor)
{
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        sum->of[cost] += more->of[cost] * factor;
}

double cost_model_estimate(const CostModel *model, const Costs *costs)
{
    double joules = 0;
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        joules += model->joules.of[cost] * costs->of[cost];
    return joules;
}

static void set(CostModel *model, size_t index, double number)
{
    double *place = index < COST_COUNT              ? &model->joules.of[index]
                    : index == SETTING_LEAST_CHANGE ? &model->least_change
                                                    : &model->significance;
    *place = number * settings[index].unit;
}

/* Returns what is wrong with the key, or NULL. */
static const char *apply(CostModel *model, const char *key, const char *value)
{
    if (g_str_equal(key, "format"))
        return g_str_equal(value, "1") ? NULL : "is not a format that this runview reads";
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        if (!g_str_equal(key, settings[i].key))
            continue;
        char *end = NULL;
        const double number = g_ascii_strtod(value, &end);
        if (end == value || *end || !isfinite(number) || number < 0)
            return "needs a number of 0 or more, such as 1.5, with nothing after it";
        set(model, i, number);
        return NULL;
    }
    return "is not a setting of the model";
}

bool cost_model_read(CostModel *model, const char *path, GError **error)
{
    for (size_t i = 0; i < SETTING_COUNT; i++)
        set(model, i, settings[i].preset);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(GKeyFile) file = key_file_read(path, error);
    g_auto(GStrv) groups = file ? g_key_file_get_groups(file, NULL) : NULL;
    for (char **group = groups; group && *group; group++) {
        g_auto(GStrv) keys = g_key_file_get_keys(file, *group, NULL, NULL);
        for (char **key = keys; *key; key++) {
            g_autofree char *value = g_key_file_get_value(file, *group, *key, NULL);
            const char *trouble = apply(model, *key, value);
            if (trouble) {
                g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT, "%s: \"%s = %s\" %s.", path,
                            *key, value, trouble);
                return false;
            }
        }
    }
    return file != NULL;
}

bool cost_model_write_defaults(const char *path, GError **error)
{
    g_autoptr(GString) text = g_string_new(
        "# Prices in picojoules and milliwatts. An edit applies to all recordings, old and new.\n"
        "[model]\nformat = 1\n");
    for (size_t i = 0; i < SETTING_COUNT; i++)
        g_string_append_printf(text, "\n# %s\n%s = %.0f\n", settings[i].comment, settings[i].key,
                               settings[i].preset);
    return file_replace(path, text_of_string(text), error);
}
