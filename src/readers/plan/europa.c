#include "readers/reader.h"

#include "readers/line_pattern.h"
#include "readers/plan/importing.h"

/* A token takes four lines: its start window, its predicate, its key and its end window. */
typedef struct {
    Range start;
    Symbol value;
    LineNumber start_line, value_line; /* 0 until read */
    bool has_key;
    Symbol id; /* SYMBOL_NONE if the token was left out */
} Entry;

typedef struct {
    Symbol token, master;
} MasterLink;

typedef struct {
    Run *run;
    SourceId source;
    uint32_t dumps;
    LineNumber dump_line, last_line;
    Symbol object;  /* SYMBOL_NONE outside of one */
    bool in_tokens; /* in a list of the plan's own tokens */
    Entry entry;
    GArray *unlinked; /* of MasterLink: a master may be listed after its slaves */
} Linker;

static LinePattern dump_banner = {.source = "\\bObjects \\*{5,}$"};
static LinePattern object_banner = {.source = "^[^\\s:]+:(\\S.*?) *\\*{5,}$"};
static LinePattern tokens_banner = {.source = "^(Active )?Tokens:? *\\*{5,}$"};
static LinePattern any_banner = {.source = "^\\w.*\\*{5}$"};
static LinePattern key_line = {.source = "^Key=(\\S+)(?:\\s+Master=(\\S+))?"};
static LinePattern predicate_line = {.source = "^[^\\s(=]+\\("};
/* "{5}" or "[1, +inf]", bare or as a domain with its type: "[ int:CLOSED[1, 9] ]". */
static LinePattern window_line = {
    .source = "^(?:\\[\\s*\\w+:\\w+)?[[{]\\s*([^\\s,\\]}]+)\\s*(?:,\\s*([^\\s\\]}]+)\\s*)?[\\]}]"
              "(?:\\s*\\])?$"};
/* What precedes a parameter, its name, its domain's bracket and contents, and what follows. It
 * never goes back, so that a long line takes no more than its share of time. */
static LinePattern parameter = {
    .source = "(?s)^(.*?)\\b(\\w++)=(?:[\\w.]++:)?(?:CLOSED|OPEN)?([[{])(*COMMIT)"
              "(.*?)[\\]}](?=\\w++=|\\)$)(.*)"};
static LinePattern object_key = {.source = "(?s)^(.*?)\\(\\d+\\)(,.*|)$"};

static bool recognise(Text head)
{
    for (bool after_banner = false; head.length > 0;) {
        const Text line = text_trimmed(text_take_line(&head));
        if (after_banner && line_pattern_match(&any_banner, line, NULL, 0) &&
            memchr(line.bytes, ':', line.length))
            return true;
        if (line.length > 0)
            after_banner = line_pattern_match(&dump_banner, line, NULL, 0);
    }
    return false;
}

static Nanos time_of_line(Text line)
{
    (void)line;
    return NANOS_UNKNOWN;
}

static void append_domain(GString *value, char bracket, Text contents)
{
    const char *comma = memchr(contents.bytes, ',', contents.length);
    if (bracket == '[' && comma) {
        const Text low = {contents.bytes, (size_t)(comma - contents.bytes)};
        const Text high = text_skip(contents, low.length + 1);
        if (text_equal(low, text_trimmed(high)))
            text_append(value, low);
        else
            g_string_append_printf(value, "[%.*s]", (int)contents.length, contents.bytes);
        return;
    }
    g_string_append(value, comma ? "{" : "");
    for (Text parts[2]; line_pattern_match(&object_key, contents, parts, 2); contents = parts[1])
        text_append(value, parts[0]);
    text_append(value, contents);
    g_string_append(value, comma ? "}" : "");
}

/* "At(place=Location:CLOSED{dock(12)}n=int:CLOSED[3, 3])" becomes "At(place=dock, n=3)". */
static Symbol value_of(const Linker *linker, Text predicate)
{
    enum { BEFORE, NAME, BRACKET, CONTENTS, AFTER, PARTS };
    g_autoptr(GString) value = g_string_new(NULL);
    for (Text parts[PARTS]; line_pattern_match(&parameter, predicate, parts, PARTS);
         predicate = parts[AFTER]) {
        g_string_append(value, value->len > 0 ? ", " : "");
        text_append(value, parts[BEFORE]);
        text_append(value, parts[NAME]);
        g_string_append_c(value, '=');
        append_domain(value, parts[BRACKET].bytes[0], parts[CONTENTS]);
    }
    text_append(value, predicate);
    return symbols_intern(linker->run->symbols, text_of_string(value));
}

static void drop_entry(Linker *linker)
{
    const Entry *entry = &linker->entry;
    if (entry->id != SYMBOL_NONE)
        run_warn_of_mistake(linker->run, entry->value_line, "This token has no end window.");
    else if (!entry->has_key && entry->value_line > 0)
        run_reject_line(linker->run, entry->value_line,
                        "This token has no key, so it is left out.");
    linker->entry = (Entry){0};
}

static void link_window(Linker *linker, Text text, LineNumber line)
{
    Text sides[2];
    Range range = RANGE_ANY;
    if (!line_pattern_match(&window_line, text, sides, 2) ||
        !import_parse_bound(sides[0], &range.low) ||
        !import_parse_bound(sides[sides[1].length > 0], &range.high)) {
        run_reject_line(linker->run, line, "Expected a window, such as [1, 9] or {5}.");
        range = RANGE_ANY;
    }
    if (linker->entry.has_key) {
        if (linker->entry.id != SYMBOL_NONE)
            import_window(linker->run, linker->entry.id, CONSTRAINT_END, range, line);
        linker->entry = (Entry){0};
    } else {
        drop_entry(linker);
        linker->entry = (Entry){.start = range, .start_line = line};
    }
}

static void link_predicate(Linker *linker, Text text, LineNumber line)
{
    if (linker->entry.has_key || linker->entry.value_line > 0)
        drop_entry(linker);
    if (linker->entry.start_line == 0)
        run_warn_of_mistake(linker->run, line, "A window is missing before this token.");
    linker->entry.value = value_of(linker, text);
    linker->entry.value_line = line;
}

/* An active token that is on no object yet goes on a row for its class. */
static Symbol row_of(const Linker *linker)
{
    if (linker->object != SYMBOL_NONE)
        return linker->object;
    const char *value = run_text(linker->run, linker->entry.value).bytes;
    return symbols_intern(linker->run->symbols, (Text){value, strcspn(value, ".(")});
}

static void link_key(Linker *linker, Text key, Text master, LineNumber line)
{
    Run *run = linker->run;
    Entry *entry = &linker->entry;
    if (entry->has_key)
        drop_entry(linker);
    entry->has_key = true;
    const Symbol id = symbols_intern(run->symbols, key);
    if (entry->value_line == 0) {
        run_reject_line(run, line, "This token has no predicate, so it is left out.");
    } else if (import_find_token(run, id)) {
        run_reject_line(run, line, "There is a token with the key %s already.",
                        run_text(run, id).bytes);
    } else {
        entry->id = id;
        plan_add_token(run->plan, import_timeline(run, row_of(linker), false, entry->value_line),
                       id, entry->value, entry->value_line);
        if (entry->start_line > 0)
            import_window(run, id, CONSTRAINT_START, entry->start, entry->start_line);
        if (master.length > 0 && !text_equal(master, text_of("NONE"))) {
            const MasterLink link = {id, symbols_intern(run->symbols, master)};
            g_array_append_val(linker->unlinked, link);
        }
    }
}

static void link_banner(Linker *linker, Text text, LineNumber line)
{
    Text part;
    drop_entry(linker);
    linker->in_tokens = line_pattern_match(&tokens_banner, text, &part, 1);
    if (linker->in_tokens) {
        if (part.length > 0)
            linker->object = SYMBOL_NONE;
    } else if (line_pattern_match(&object_banner, text, &part, 1)) {
        linker->object = symbols_intern(linker->run->symbols, part);
    } else if (line_pattern_match(&dump_banner, text, NULL, 0)) {
        import_withdraw_plan(linker->run, linker->source);
        g_array_set_size(linker->unlinked, 0);
        linker->dumps++;
        linker->dump_line = line;
    }
}

static void link_line(void *data, Text text, LineNumber line)
{
    Linker *linker = data;
    Text keys[2];
    text = text_trimmed(text);
    if (text.length == 0)
        return;
    linker->last_line = line;
    /* No banner closes the list of active tokens, so other output may follow it. */
    const bool may_be_chatter = linker->object == SYMBOL_NONE && linker->entry.start_line == 0;
    if (line_pattern_match(&any_banner, text, NULL, 0))
        link_banner(linker, text, line);
    else if (!linker->in_tokens || text_starts_with(text, text_of("Merged Key=")))
        return;
    else if (may_be_chatter && !line_pattern_match(&window_line, text, NULL, 0))
        linker->in_tokens = false;
    else if (text.bytes[0] == '[' || text.bytes[0] == '{')
        link_window(linker, text, line);
    else if (line_pattern_match(&key_line, text, keys, 2))
        link_key(linker, keys[0], keys[1], line);
    else if (line_pattern_match(&predicate_line, text, NULL, 0))
        link_predicate(linker, text, line);
    else
        run_reject_line(linker->run, line, "Expected a token's window, predicate or key.");
}

static void link_lines(void *data, const GByteArray *records, LineNumber first_line)
{
    Linker *linker = data;
    reader_link_lines(linker, records, first_line, link_line);
    for (guint i = linker->unlinked->len; i-- > 0;) {
        const MasterLink link = g_array_index(linker->unlinked, MasterLink, i);
        const TokenId master = plan_find_token(linker->run->plan, link.master);
        Token *slave = import_find_token(linker->run, link.token);
        if (slave && master != TOKEN_NONE) {
            slave->master = master;
            g_array_remove_index_fast(linker->unlinked, i);
        }
    }
}

static void *linker_new(Run *run, SourceId source, const LoadOptions *options)
{
    (void)options;
    run_open_plan(run, source);
    const Linker linker = {
        .run = run, .source = source, .unlinked = g_array_new(FALSE, FALSE, sizeof(MasterLink))};
    return g_memdup2(&linker, sizeof linker);
}

static bool linker_finish(void *data, GError **error)
{
    (void)error;
    Linker *linker = data;
    if (linker->in_tokens && linker->object != SYMBOL_NONE)
        run_warn(linker->run, linker->last_line, "The dump is cut off here.");
    else
        drop_entry(linker);
    import_note_last_plan(linker->run, linker->dumps, linker->dump_line);
    g_array_unref(linker->unlinked);
    g_free(linker);
    return true;
}

const Reader europa_reader = {
    .name = "europa",
    .title = "EUROPA plan dump",
    .tick = NANOS_SECOND,
    .recognise = recognise,
    .time_of_line = time_of_line,
    .linker_new = linker_new,
    .link = link_lines,
    .linker_finish = linker_finish,
};
