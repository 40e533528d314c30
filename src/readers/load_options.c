#include "readers/load_options.h"

#include "base/error.h"
#include "readers/reader.h"
#include "readers/record_pattern.h"
#include "readers/table/table.h"

void load_options_clear(LoadOptions *options)
{
    g_clear_pointer(&options->offsets, g_hash_table_unref);
}

static bool refuse(GError **error, const char *expected, const char *value)
{
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "Expected %s, not \"%s\".", expected,
                value);
    return false;
}

static bool set_offset(LoadOptions *options, const char *value, GError **error)
{
    const char *equals = strrchr(value, '=');
    g_autofree Nanos *offset = g_new(Nanos, 1);
    if (!equals)
        return refuse(error, "a log and its offset (b.log=-1.5s)", value);
    if (!duration_parse(equals + 1, offset, error))
        return false;
    if (!options->offsets)
        options->offsets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_hash_table_insert(options->offsets, g_strndup(value, (gsize)(equals - value)),
                        g_steal_pointer(&offset));
    return true;
}

static bool set_replay(LoadOptions *options, const char *value, GError **error)
{
    char *rest = NULL;
    options->replay_speed = g_ascii_strtod(value, &rest);
    return (options->replay_speed > 0 && options->replay_speed <= 1e9 &&
            (!*rest || g_str_equal(rest, "x"))) ||
           refuse(error, "a speed above 0, where 1 is real time", value);
}

/* Its groups choose the reader. */
static bool set_pattern(LoadOptions *options, const char *value, GError **error)
{
    g_autoptr(GRegex) regex = record_regex_new(value, error);
    if (!regex)
        return false;
    const bool has_clocks = record_regex_has(regex, "host") && record_regex_has(regex, "clock");
    if (!has_clocks && !column_set_suffices(column_set_of_groups(regex))) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "A pattern needs the groups (?<name>...) and (?<from>...) or (?<to>...); for "
                    "vector clocks, (?<host>...) and (?<clock>...).");
        return false;
    }
    options->pattern = g_intern_string(value);
    options->reader = has_clocks ? "shiviz" : "pattern";
    return true;
}

bool load_options_set(LoadOptions *options, const char *name, const char *value, GError **error)
{
    if (g_str_equal(name, "all") || g_str_equal(name, "follow")) {
        *(g_str_equal(name, "all") ? &options->housekeeping : &options->follow) = true;
        return true;
    }
    if (g_str_equal(name, "from") || g_str_equal(name, "to"))
        return time_bound_parse(
            g_str_equal(name, "from") ? &options->range.from : &options->range.to, value, error);
    if (g_str_equal(name, "last"))
        return duration_parse(value, &options->last, error) &&
               (options->last > 0 || refuse(error, "a duration above 0", value));
    if (g_str_equal(name, "replay"))
        return set_replay(options, value, error);
    if (g_str_equal(name, "offset"))
        return set_offset(options, value, error);
    if (g_str_equal(name, "pattern"))
        return set_pattern(options, value, error);
    g_assert(g_str_equal(name, "reader"));
    const Reader *reader = reader_named(value, error);
    options->reader = reader ? reader->name : NULL;
    return reader != NULL;
}

const Nanos *load_options_offset(const LoadOptions *options, const char *path)
{
    if (!options->offsets)
        return NULL;
    g_autofree char *file_name = g_path_get_basename(path);
    const Nanos *offset = g_hash_table_lookup(options->offsets, path);
    return offset ? offset : g_hash_table_lookup(options->offsets, file_name);
}
