#include "query/escapes.h"

#include <yajl/yajl_parse.h>

typedef struct {
    yajl_handle yajl;
    Text json;
    size_t copied;
    GString *plain; /* NULL if the text is only checked */
} Rewriting;

/* Between two strings there is no quote, so the next one opens this string. */
static int on_string(void *data, const unsigned char *characters, size_t length)
{
    Rewriting *rewriting = data;
    const Text rest = text_skip(rewriting->json, rewriting->copied);
    const char *opening = memchr(rest.bytes, '"', rest.length);
    text_append(rewriting->plain, (Text){rest.bytes, (size_t)(opening - rest.bytes) + 1});
    text_append(rewriting->plain, (Text){(const char *)characters, length});
    g_string_append_c(rewriting->plain, '"');
    rewriting->copied = yajl_get_bytes_consumed(rewriting->yajl);
    return 1;
}

static bool parse(Rewriting *rewriting)
{
    static const yajl_callbacks callbacks = {.yajl_string = on_string, .yajl_map_key = on_string};
    rewriting->yajl = yajl_alloc(rewriting->plain ? &callbacks : NULL, NULL, rewriting);
    yajl_config(rewriting->yajl, yajl_dont_validate_strings, 1);
    const bool is_json = yajl_parse(rewriting->yajl, (const unsigned char *)rewriting->json.bytes,
                                    rewriting->json.length) == yajl_status_ok &&
                         yajl_complete_parse(rewriting->yajl) == yajl_status_ok;
    yajl_free(rewriting->yajl);
    return is_json;
}

static bool has_backslash(Text text)
{
    return text.length > 0 && memchr(text.bytes, '\\', text.length);
}

bool escapes_are_in(const Run *run, DeliveryId id, Text payload)
{
    return run_source(run, run_route(run, id)->source)->keys_payloads && has_backslash(payload) &&
           (*payload.bytes == '{' || *payload.bytes == '[') && parse(&(Rewriting){.json = payload});
}

Text escapes_undo(Text json, GString *plain)
{
    Rewriting rewriting = {.json = json, .plain = g_string_truncate(plain, 0)};
    if (!parse(&rewriting))
        return json;
    text_append(plain, text_skip(json, rewriting.copied));
    return text_of_string(plain);
}

Text escapes_undo_in_field(Text value, GString *plain)
{
    if (!has_backslash(value))
        return value;
    if (value.bytes[-1] != '"')
        return escapes_undo(value, plain);
    const Text quoted = escapes_undo((Text){value.bytes - 1, value.length + 2}, plain);
    return (Text){quoted.bytes + 1, quoted.length - 2};
}
