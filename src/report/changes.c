#include "report/changes.h"

#include <math.h>

enum { DEEPEST_INDENT = 8 };

static const char *const measure_names[] = {
    [CHANGE_APPEARED] = "appeared",
    [CHANGE_VANISHED] = "vanished",
    [CHANGE_COUNT] = "count",
    [CHANGE_RATE] = "rate",
    [CHANGE_QUEUE] = "queue_time",
    [CHANGE_FAULTS] = "faults",
    [CHANGE_HANDLING] = "handling_time",
};

static bool is_duration(const Change *change)
{
    return change->kind == CHANGE_HANDLING || change->kind == CHANGE_QUEUE;
}

static Caption amount_caption(const Change *change, RunSide side)
{
    const double value = change->values[side];
    Caption caption = {{0}};
    if (is_duration(change))
        return nanos_as_duration(llround(value));
    if (change->kind == CHANGE_FAULTS)
        g_snprintf(caption.text, sizeof caption.text, "%.3g%%", value * 100);
    else if (change->kind == CHANGE_RATE && value < 100)
        g_snprintf(caption.text, sizeof caption.text, "%.3g/s", value);
    else
        g_snprintf(caption.text, sizeof caption.text, "%s%s",
                   count_as_caption((uint64_t)llround(value)).text,
                   change->kind == CHANGE_RATE ? "/s" : "");
    return caption;
}

static void append_name(GString *out, const Pairing *pairing, const char *before, Symbol name)
{
    if (name == SYMBOL_NONE)
        return;
    g_string_append(out, before);
    text_append_printable(out, symbols_text(pairing->names, name));
}

static void append_subject(GString *out, const Pairing *pairing, const Change *change)
{
    const bool is_traffic = change_is_of_traffic(change);
    if (change->handler->name == SYMBOL_NONE)
        g_string_append(out, "a message without a name");
    append_name(out, pairing, "", change->handler->name);
    append_name(out, pairing, " from ", is_traffic ? change->from : SYMBOL_NONE);
    append_name(out, pairing, is_traffic ? " to " : " at ", change->handler->to);
}

static void append_remark(GString *out, const Pairing *pairing, const Change *change)
{
    const double expected = change->values[SIDE_OLD] * pairing->growth;
    if (change->kind == CHANGE_COUNT)
        g_string_append_printf(out, ", where the other messages suggest %s",
                               count_as_caption((uint64_t)llround(expected)).text);
    if (change->detail == DETAIL_STOPS)
        g_string_append_printf(out, "; it stops early in the %s run",
                               (change->kind == CHANGE_COUNT ? change->values[SIDE_NEW] > expected
                                                             : change_rises(change))
                                   ? "old"
                                   : "new");
    if (change->detail == DETAIL_OWN_WORK)
        g_string_append(out, ", not counting its waits for others");
    if (change->detail == DETAIL_WAITS)
        g_string_append(out, ", in waiting for others");
    if (change->tentative)
        g_string_append(out, "; perhaps by chance");
}

static void append_sentence(GString *out, const Pairing *pairing, const Change *change)
{
    static const char *const openings[] = {
        [CHANGE_COUNT] = "The count of ",
        [CHANGE_RATE] = "The rate of ",
        [CHANGE_HANDLING] = "The handling time of ",
        [CHANGE_QUEUE] = "The queue time of ",
        [CHANGE_FAULTS] = "The share of faults in ",
    };
    if (change->kind < CHANGE_COUNT) {
        const RunSide side = change->kind == CHANGE_APPEARED ? SIDE_NEW : SIDE_OLD;
        g_string_append(out, change->detail == DETAIL_LINK ? "The link for " : "The message ");
        append_subject(out, pairing, change);
        g_string_append_printf(out, " %s (%s %s)", measure_names[change->kind],
                               amount_caption(change, side).text,
                               change->values[side] > 1 ? "deliveries" : "delivery");
    } else {
        g_string_append(out, openings[change->kind]);
        append_subject(out, pairing, change);
        g_string_append_printf(out, " %s from %s to %s",
                               change->kind == CHANGE_COUNT ? "went"
                               : change_rises(change)       ? "rose"
                                                            : "fell",
                               amount_caption(change, SIDE_OLD).text,
                               amount_caption(change, SIDE_NEW).text);
    }
    append_remark(out, pairing, change);
    g_string_append_c(out, '.');
}

static FilePlace example_place(const Pairing *pairing, const Change *change, RunSide side)
{
    const Run *run = pairing->runs[side].run;
    const DeliveryId id = change->examples[side];
    return id ? log_text_place(run->text, delivery_line(&run->deliveries, id, STAGE_SENT))
              : (FilePlace){0};
}

static Value amount_value(const Change *change, RunSide side)
{
    const double value = change->values[side];
    if (is_duration(change))
        return value_duration(llround(value));
    return change->kind <= CHANGE_COUNT ? value_count((uint64_t)value) : value_real(value);
}

static Value kept_text(GStringChunk *strings, const char *text)
{
    return value_text(text_of(g_string_chunk_insert(strings, text)));
}

static void add_evidence(Record *record, const Pairing *pairing, const Change *change,
                         GStringChunk *strings)
{
    static const char *const keys[BOTH_SIDES][4] = {
        {"old_text", "old_count", "old_id", "old_line"},
        {"new_text", "new_count", "new_id", "new_line"}};
    for (RunSide side = 0; side < BOTH_SIDES; side++) {
        const GArray *sent = change->handler->sent[side];
        record_add(record, keys[side][0], kept_text(strings, amount_caption(change, side).text));
        record_add(record, keys[side][1], value_count(sent ? sent->len : 0));
        record_add(record, keys[side][2], value_ordinal(change->examples[side]));
        record_add(record, keys[side][3], value_ordinal(example_place(pairing, change, side).line));
    }
}

Record change_record(const Comparison *comparison, const Change *change, GStringChunk *strings)
{
    static const Handler nobody = {0};
    static const Change blank = {.handler = &nobody};
    const Pairing *pairing = comparison->pairing;
    change = change ? change : &blank;
    g_autoptr(GString) sentence = g_string_new(NULL);
    append_sentence(sentence, pairing, change);
    Record record = {0};
    record_add(&record, "name", value_text(symbols_text(pairing->names, change->handler->name)));
    record_add(&record, "from", value_text(symbols_text(pairing->names, change->from)));
    record_add(&record, "to", value_text(symbols_text(pairing->names, change->handler->to)));
    record_add(&record, "measure", value_text(text_of(measure_names[change->kind])));
    record_add(&record, "old", amount_value(change, SIDE_OLD));
    record_add(&record, "new", amount_value(change, SIDE_NEW));
    record_add(&record, "cause", value_ordinal(change->cause ? change->cause->number : 0));
    record_add(&record, "depth", value_count(change->depth));
    record_add(&record, "chance", value_real(change->chance));
    record_add(&record, "tentative", value_flag(change->tentative));
    record_add(&record, "link", value_flag(change->detail == DETAIL_LINK));
    record_add(&record, "text", kept_text(strings, sentence->str));
    add_evidence(&record, pairing, change, strings);
    return record;
}

static void append_tally(GString *out, const Comparison *comparison)
{
    const guint count = comparison->changes->len;
    guint effects = 0;
    for (guint i = 0; i < count; i++)
        effects += ((const Change *)comparison->changes->pdata[i])->cause != NULL;
    g_string_append_printf(out, "%s change%s", count == 0 ? "No" : count_as_caption(count).text,
                           count == 1 ? "" : "s");
    if (effects > 0)
        g_string_append_printf(out, ", of which %s follow%s from %s",
                               count_as_caption(effects).text, effects == 1 ? "s" : "",
                               effects == 1 ? "another" : "others");
    g_string_append_c(out, '.');
}

static bool have_nothing_in_common(const Pairing *pairing)
{
    for (guint i = 0; i < pairing->handlers->len; i++) {
        const Handler *handler = pairing->handlers->pdata[i];
        if (handler->sent[SIDE_OLD]->len > 0 && handler->sent[SIDE_NEW]->len > 0)
            return false;
    }
    return true;
}

static void append_unread(GString *out, const Run *run, const char *side)
{
    uint64_t count = 0;
    for (guint i = 0; i < run->sources->len; i++)
        count += run_source(run, (SourceId)i)->unread_lines;
    if (count > 0)
        g_string_append_printf(out, "%sThe comparison leaves out %s unread line%s of the %s run.",
                               out->len > 0 ? " " : "", count_as_caption(count).text,
                               count == 1 ? "" : "s", side);
}

/* `out` is empty. */
static void append_note(GString *out, const Pairing *pairing)
{
    const Run *old = pairing->runs[SIDE_OLD].run;
    const Run *new = pairing->runs[SIDE_NEW].run;
    Nanos tick = 0;
    for (guint i = 0; i < pairing->handlers->len; i++) {
        const Handler *handler = pairing->handlers->pdata[i];
        tick = MAX(tick, handler->tick);
    }
    if (have_nothing_in_common(pairing))
        g_string_append(out, "The runs have no message and receiver in common.");
    else if (!pairing->timed)
        g_string_append_printf(out, "%s no times, so only counts are compared.",
                               old->axis == AXIS_TIME   ? "The new run has"
                               : new->axis == AXIS_TIME ? "The old run has"
                                                        : "The runs have");
    else if (tick >= NANOS_MILLISECOND)
        g_string_append_printf(out, "The clock ticks every %s, which can hide smaller changes.",
                               nanos_as_duration(tick).text);
    append_unread(out, old, "old");
    append_unread(out, new, "new");
}

Record comparison_record(const Comparison *comparison, GStringChunk *strings)
{
    Record record = {0};
    g_autoptr(GString) text = g_string_new(NULL);
    append_tally(text, comparison);
    record_add(&record, "tally", kept_text(strings, text->str));
    append_note(g_string_truncate(text, 0), comparison->pairing);
    record_add(&record, "note", kept_text(strings, text->str));
    return record;
}

static void append_lines(GString *out, const Pairing *pairing, const Change *change)
{
    const char *before = " [";
    for (RunSide side = 0; side < BOTH_SIDES; side++) {
        const uint32_t line = example_place(pairing, change, side).line;
        if (line == 0)
            continue;
        g_string_append_printf(out, "%s%s line %u", before, side == SIDE_OLD ? "old" : "new", line);
        before = ", ";
    }
    g_string_append(out, *before == ',' ? "]\n" : "\n");
}

void comparison_describe(GString *out, const Comparison *comparison)
{
    g_autoptr(GString) note = g_string_new(NULL);
    append_note(note, comparison->pairing);
    /* It explains every line that follows. */
    const bool note_leads = have_nothing_in_common(comparison->pairing);
    if (note_leads)
        g_string_append_printf(out, "%s\n", note->str);
    for (guint i = 0; i < comparison->changes->len; i++) {
        const Change *change = comparison->changes->pdata[i];
        g_string_append_printf(out, "%*s", 2 * (int)MIN(change->depth, DEEPEST_INDENT), "");
        append_sentence(out, comparison->pairing, change);
        append_lines(out, comparison->pairing, change);
    }
    append_tally(out, comparison);
    g_string_append_c(out, '\n');
    if (!note_leads && note->len > 0)
        g_string_append_printf(out, "%s\n", note->str);
}
