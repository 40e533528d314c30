#include "query/payload.h"

#include "base/error.h"

#include <math.h>

bool field_name_parse(FieldName *field, const char *text, GError **error)
{
    *field = (FieldName){0};
    const char *at = g_ascii_strncasecmp(text, "data", 4) == 0 ? text + 4 : text;
    if (at > text && *at == '.') {
        const size_t length = strcspn(at + 1, "[");
        field->name = g_strndup(at + 1, length);
        field->path.depth = length > 0;
        at += length + 1;
    }
    while (at > text && *at == '[' && g_ascii_isdigit(at[1]) &&
           field->path.depth < FIELD_DEPTH_LIMIT) {
        char *end = NULL;
        const guint64 index = g_ascii_strtoull(at + 1, &end, 10);
        if (*end != ']' || index > INT32_MAX)
            break;
        field->path.indexes[field->path.depth++] = (uint32_t)index;
        at = end + 1;
    }
    if (!*at && field->path.depth > 0)
        return true;
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                "Expected a payload field such as data[0], data[2][1] or data.seq, not \"%s\".",
                text);
    return false;
}

void field_name_clear(FieldName *field)
{
    g_clear_pointer(&field->name, g_free);
}

bool field_names_apply(Run *run, const char *assignment, GError **error)
{
    const char *equals = strrchr(assignment, '=');
    if (!equals || !g_regex_match_simple("^=[\\w, ]*$", equals, G_REGEX_RAW, 0)) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "Expected a message and names of letters, digits and _ (star_fix=seq,time), "
                    "not \"%s\".",
                    assignment);
        return false;
    }
    g_autofree char *message = g_strndup(assignment, (gsize)(equals - assignment));
    g_autofree char *list = g_strstrip(g_strdup(equals + 1));
    g_auto(GStrv) names = g_regex_split_simple(" *, *| +", list, G_REGEX_RAW, 0);
    run_name_fields(run, message, (const char *const *)names);
    return true;
}

static bool index_of_name(const char *const *names, const char *name, uint32_t *index)
{
    for (*index = 0; names && names[*index]; ++*index) {
        if (g_ascii_strcasecmp(names[*index], name) == 0)
            return true;
    }
    return false;
}

static bool has_keyed_payloads(const Run *run)
{
    for (SourceId source = 0; source < run->sources->len; source++) {
        if (run_source(run, source)->keys_payloads)
            return true;
    }
    return false;
}

bool field_name_check(const FieldName *field, const Run *run, GError **error)
{
    GHashTableIter messages;
    g_hash_table_iter_init(&messages, run->field_names);
    uint32_t index = 0;
    bool known = !field->name || has_keyed_payloads(run);
    for (void *names = NULL; !known && g_hash_table_iter_next(&messages, NULL, &names);)
        known = index_of_name(names, field->name, &index);
    if (!known)
        g_set_error(
            error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
            "No message has a field named \"%s\". Name its fields first, or count them: data[0].",
            field->name);
    return known;
}

static const char *const *names_of(const Run *run, Symbol message)
{
    return g_hash_table_lookup(run->field_names, run_text(run, message).bytes);
}

bool field_name_resolve(const FieldName *field, const Run *run, Symbol message, FieldPath *path)
{
    *path = field->path;
    if (!field->name || index_of_name(names_of(run, message), field->name, &path->indexes[0]))
        return true;
    path->key = g_intern_string(field->name);
    return has_keyed_payloads(run);
}

char *field_path_caption(FieldPath path, const Run *run, Symbol message)
{
    const char *const *names = names_of(run, message);
    GString *caption = g_string_new("data");
    for (uint32_t i = 0; i < path.depth; i++) {
        if (i == 0 && path.key)
            g_string_append_printf(caption, ".%s", path.key);
        else if (i == 0 && names && path.indexes[0] < g_strv_length((char **)names) &&
                 *names[path.indexes[0]])
            g_string_append_printf(caption, ".%s", names[path.indexes[0]]);
        else
            g_string_append_printf(caption, "[%u]", path.indexes[i]);
    }
    return g_string_free(caption, FALSE);
}

static bool opens(char byte)
{
    return byte == '{' || byte == '[' || byte == '<';
}

static bool closes(char byte)
{
    return byte == '}' || byte == ']' || byte == '>';
}

/* A star marks a pointer, which is the same to a reader as what it points to. */
static Text without_prefix(Text text)
{
    while (text.length > 0 && (*text.bytes == ' ' || *text.bytes == '*'))
        text = text_skip(text, 1);
    return text;
}

static size_t end_of_json_string(Text text, size_t opening)
{
    size_t i = opening + 1;
    while (i < text.length && text.bytes[i] != '"')
        i += text.bytes[i] == '\\' ? 2 : 1;
    return MIN(i, text.length);
}

/* Removes the key and colon that the text begins with, if it does, and returns the key. */
static Text take_key(Text *text)
{
    const size_t end =
        text->length > 0 && *text->bytes == '"' ? end_of_json_string(*text, 0) : text->length;
    if (end + 1 >= text->length || text->bytes[end + 1] != ':')
        return (Text){0};
    const Text key = {text->bytes + 1, end - 1};
    *text = without_prefix(text_skip(*text, end + 2));
    return key;
}

/* Quotes in strings are not escaped, so a string ends at the first quote that ends a value. */
static size_t end_of_string(Text text, size_t opening)
{
    for (size_t i = opening + 1; i < text.length; i++) {
        size_t after = i + 1;
        while (text.bytes[i] == '"' && after < text.length && closes(text.bytes[after]))
            after++;
        if (text.bytes[i] == '"' && (after == text.length || text.bytes[after] == ','))
            return i;
    }
    return text.length;
}

/* Takes the next value from the inside of a group. All that is under a key is JSON. */
static bool take_value(Text *rest, bool under_key, Text *key, Text *value)
{
    Text text = without_prefix(*rest);
    *key = take_key(&text);
    size_t end = 0;
    for (size_t depth = 0; end < text.length; end++) {
        const char byte = text.bytes[end];
        if (depth == 0 && (byte == ',' || closes(byte)))
            break;
        if (byte == '"')
            end = MIN(under_key || key->bytes ? end_of_json_string(text, end)
                                              : end_of_string(text, end),
                      text.length - 1);
        depth += (size_t)opens(byte) - (size_t)closes(byte);
    }
    *value = (Text){text.bytes, end};
    *rest = end < text.length && text.bytes[end] == ',' ? text_skip(text, end + 1)
                                                        : (Text){text.bytes, 0};
    return end > 0 && !text_equal(*value, text_of("..."));
}

static bool is_group(Text value)
{
    return value.length > 0 && opens(*value.bytes);
}

static Text unquoted(Text value)
{
    const bool quoted =
        value.length >= 2 && *value.bytes == '"' && value.bytes[value.length - 1] == '"';
    return quoted ? (Text){value.bytes + 1, value.length - 2} : value;
}

static Text top_level(Text payload)
{
    payload = without_prefix(payload);
    return is_group(payload) ? text_skip(payload, 1) : payload;
}

/* A key may have dots of its own, or lead through nested objects by them. */
static bool find_member(Text rest, Text wanted, Text *value)
{
    for (Text key; take_value(&rest, false, &key, value);) {
        if (!key.bytes || key.length > wanted.length ||
            g_ascii_strncasecmp(key.bytes, wanted.bytes, key.length) != 0)
            continue;
        if (key.length == wanted.length ||
            (wanted.bytes[key.length] == '.' && is_group(*value) &&
             find_member(text_skip(*value, 1), text_skip(wanted, key.length + 1), value)))
            return true;
    }
    return false;
}

bool payload_field(Text payload, FieldPath path, Text *value)
{
    Text rest = top_level(payload);
    if (path.key && !find_member(rest, text_of(path.key), value))
        return false;
    bool under_key = path.key != NULL;
    for (uint32_t level = path.key != NULL; level < path.depth; level++) {
        if (level > 0 && !is_group(*value))
            return false;
        if (level > 0)
            rest = text_skip(*value, 1);
        Text key = {0};
        for (uint32_t i = 0; i <= path.indexes[level]; i++) {
            if (!take_value(&rest, under_key, &key, value))
                return false;
        }
        under_key = under_key || key.bytes;
    }
    *value = unquoted(*value);
    return true;
}

/* The path of a group's member, by its key as far as keys lead there and can be typed. */
static FieldPath path_by_key(FieldPath group, uint32_t index, Text key)
{
    enum { KEY_LIMIT = 60 };
    bool typable = key.length > 0 && key.length <= KEY_LIMIT && group.depth == (group.key != NULL);
    for (size_t i = 0; typable && i < key.length; i++)
        typable = g_ascii_isalnum(key.bytes[i]) || key.bytes[i] == '_' || key.bytes[i] == '.';
    if (!typable) {
        group.indexes[group.depth++] = index;
        return group;
    }
    g_autofree char *keys = g_strdup_printf("%s%s%.*s", group.key ? group.key : "",
                                            group.key ? "." : "", (int)key.length, key.bytes);
    return (FieldPath){.depth = 1, .key = g_intern_string(keys)};
}

static void list_group(Text rest, bool under_key, const PayloadField *group, guint limit,
                       GArray *fields)
{
    Text key;
    Text value;
    for (uint32_t index = 0; fields->len < limit && take_value(&rest, under_key, &key, &value);
         index++) {
        const PayloadField field = {path_by_key(group->path, index, key), unquoted(value),
                                    !is_group(value), group->level + 1};
        g_array_append_val(fields, field);
        if (is_group(value) && field.level < FIELD_DEPTH_LIMIT)
            list_group(text_skip(value, 1), under_key || key.bytes, &field, limit, fields);
    }
}

void payload_list_fields(Text payload, guint limit, GArray *fields)
{
    g_array_set_size(fields, 0);
    list_group(top_level(payload), false, &(PayloadField){0}, limit, fields);
}

bool payload_number(Text text, long double *number)
{
    char digits[64];
    if (text.length == 0 || text.length >= sizeof digits || !strchr("+-.0123456789", *text.bytes))
        return false;
    memcpy(digits, text.bytes, text.length);
    digits[text.length] = '\0';
    char *end = NULL;
    *number = *digits == '-' ? (long double)g_ascii_strtoll(digits, &end, 10)
                             : (long double)g_ascii_strtoull(digits, &end, 10);
    if (*end || text.length > 20)
        *number = g_ascii_strtod(digits, &end);
    return !*end && !isnan(*number);
}
