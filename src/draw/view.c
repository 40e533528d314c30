#include "draw/view.h"

#include "base/error.h"

const char *status_name(unsigned status)
{
    static const char *const names[STATUS_COUNT + 1] = {
        [STATUS_SENDING] = "sending",       [STATUS_WAITING] = "waiting",
        [STATUS_BROADCAST] = "handling",    [STATUS_QUERY] = "query",
        [STATUS_UNFINISHED] = "unfinished", [STATUS_UNANSWERED] = "unanswered",
        [STATUS_DROPPED] = "dropped",       [STATUS_LOST] = "lost",
        [STATUS_FAILED] = "failed",         [STATUS_COUNT] = "queued",
    };
    return names[status];
}

static char *string_of(GKeyFile *file, const char *group, const char *key)
{
    char *value = g_key_file_get_string(file, group, key, NULL);
    return value ? value : g_strdup("");
}

/* A list is the values of a group's numbered keys. */
static GStrv list_of(GKeyFile *file, const char *group)
{
    GPtrArray *values = g_ptr_array_new();
    g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
    for (char **key = keys; key && *key; key++) {
        if (g_ascii_isdigit(**key))
            g_ptr_array_add(values, string_of(file, group, *key));
    }
    g_ptr_array_add(values, NULL);
    return (GStrv)g_ptr_array_free(values, FALSE);
}

static bool refuse(GError **error, const char *group, const char *key, const char *expected,
                   const char *value)
{
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT,
                "In [%s] of the view, %s must be %s, not \"%s\".", group, key, expected, value);
    return false;
}

static bool read_choice(GKeyFile *file, const char *group, const char *key, const char *choices,
                        unsigned *choice, GError **error)
{
    g_autofree char *value = g_strstrip(string_of(file, group, key));
    g_auto(GStrv) names = g_strsplit(choices, " or ", -1);
    for (*choice = 0; names[*choice]; ++*choice) {
        if (!*value || g_ascii_strcasecmp(value, names[*choice]) == 0)
            return true;
    }
    return refuse(error, group, key, choices, value);
}

static bool read_colour(GKeyFile *file, const char *group, const char *key, Colour *colour,
                        GError **error)
{
    g_autofree char *value = g_strstrip(string_of(file, group, key));
    *colour = COLOUR_UNSET;
    return !*value || colour_parse(value, colour) ||
           refuse(error, group, key, "a colour like #2a6be0", value);
}

static bool read_numbered_group(View *view, GKeyFile *file, const char *group, GError **error)
{
    if (g_str_has_prefix(group, "group ")) {
        /* GLib takes 1 and 0, but not "True". */
        g_autoptr(GError) unknown = NULL;
        unsigned collapsed = (unsigned)g_key_file_get_boolean(file, group, "collapsed", &unknown);
        if (unknown && !read_choice(file, group, "collapsed", "false or true", &collapsed, error))
            return false;
        const RowGroup rows = {string_of(file, group, "title"), collapsed, list_of(file, group)};
        g_array_append_val(view->groups, rows);
    } else if (g_str_has_prefix(group, "fields ")) {
        const FieldNames names = {string_of(file, group, "message"), list_of(file, group)};
        g_array_append_val(view->fields, names);
    } else if (g_str_has_prefix(group, "mark ")) {
        g_autofree char *time = g_strstrip(string_of(file, group, "time"));
        Nanos position = 0;
        if (!g_ascii_string_to_signed(time, 10, INT64_MIN, INT64_MAX, &position, NULL))
            return refuse(error, group, "time", "whole nanoseconds", time);
        const Bookmark mark = {CLAMP(position, INT64_MIN / 4, INT64_MAX / 4),
                               string_of(file, group, "note")};
        g_array_append_val(view->marks, mark);
    } else if (g_str_has_prefix(group, "colour ")) {
        ColourRule rule = {0};
        if (!read_colour(file, group, "colour", &rule.colour, error))
            return false;
        rule.query = string_of(file, group, "query");
        g_array_append_val(view->rules, rule);
    }
    return true;
}

static bool read_settings(View *view, GKeyFile *file, GError **error)
{
    unsigned sort = 0;
    unsigned by_name = 0;
    g_autofree char *format = g_strstrip(string_of(file, "runview", "format"));
    if (strspn(format, "0123456789.") < strlen(format))
        return refuse(error, "runview", "format", "a number, without quotes or a comment", format);
    if (*format && !g_ascii_string_to_unsigned(format, 10, 1, VIEW_FORMAT, NULL, NULL)) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT,
                    "The view was saved by a later version of runview.");
        return false;
    }
    if (!read_choice(file, "rows", "sort", "flow or name or load or wait or custom", &sort,
                     error) ||
        !read_choice(file, "colours", "by", "status or name", &by_name, error))
        return false;
    view->sort = sort;
    view->colour_by_name = by_name;
    for (unsigned status = 0; status <= STATUS_COUNT; status++) {
        if (!read_colour(file, "colours", status_name(status), &view->status_colours[status],
                         error))
            return false;
    }
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; *group; group++) {
        if (!read_numbered_group(view, file, *group, error))
            return false;
    }
    return true;
}

static void clear_group(void *group)
{
    g_free(((RowGroup *)group)->title);
    g_strfreev(((RowGroup *)group)->modules);
}

static void clear_rule(void *rule)
{
    g_free(((ColourRule *)rule)->query);
}

static void clear_mark(void *mark)
{
    g_free(((Bookmark *)mark)->note);
}

static void clear_names(void *names)
{
    g_free(((FieldNames *)names)->message);
    g_strfreev(((FieldNames *)names)->names);
}

static GArray *array_of(guint size, GDestroyNotify clear)
{
    GArray *array = g_array_new(FALSE, FALSE, size);
    g_array_set_clear_func(array, clear);
    return array;
}

View *view_new(GKeyFile *file, GError **error)
{
    g_autoptr(GKeyFile) source = file ? g_key_file_ref(file) : g_key_file_new();
    g_autoptr(View) view = g_new(View, 1);
    *view = (View){
        .row_filter = string_of(source, "rows", "filter"),
        .order = list_of(source, "order"),
        .hidden_modules = list_of(source, "hidden modules"),
        .pinned = list_of(source, "pinned"),
        .hidden_messages = list_of(source, "hidden messages"),
        .hidden_queries = list_of(source, "hidden queries"),
        .groups = array_of(sizeof(RowGroup), clear_group),
        .rules = array_of(sizeof(ColourRule), clear_rule),
        .marks = array_of(sizeof(Bookmark), clear_mark),
        .fields = array_of(sizeof(FieldNames), clear_names),
    };
    return read_settings(view, source, error) ? g_steal_pointer(&view) : NULL;
}

void view_free(View *view)
{
    GStrv lists[] = {view->order, view->hidden_modules, view->pinned, view->hidden_messages,
                     view->hidden_queries};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    GArray *arrays[] = {view->groups, view->rules, view->marks, view->fields};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_free(view->row_filter);
    g_free(view);
}

void view_name_fields(const View *view, Run *run)
{
    for (guint i = 0; i < view->fields->len; i++) {
        const FieldNames *names = &g_array_index(view->fields, FieldNames, i);
        run_name_fields(run, names->message, (const char *const *)names->names);
    }
}
