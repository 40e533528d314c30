#include "report/findings.h"

enum { LINES_DESCRIBED = 8 };

static FilePlace place_of(const Run *run, const Finding *finding, guint index)
{
    return log_text_place(run->text, g_array_index(finding->lines, LineNumber, index));
}

static Value kept(GStringChunk *strings, ValueType type, const GString *text)
{
    const char *copy = g_string_chunk_insert_len(strings, text->str, (gssize)text->len);
    return (Value){type, .text = {copy, text->len}};
}

static void append_number(GString *list, uint32_t number)
{
    if (list->len > 0)
        g_string_append_c(list, ' ');
    g_string_append(list, count_as_digits(number).text);
}

static void add_occurrences(Record *record, const Run *run, const Finding *finding, guint limit,
                            GStringChunk *strings)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    g_autoptr(GString) logs = g_string_new(NULL);
    g_autoptr(GString) ids = g_string_new(NULL);
    const guint count = finding->lines ? finding->lines->len : 0;
    for (guint i = 0; i < MIN(count, limit); i++) {
        const FilePlace place = place_of(run, finding, i);
        append_number(lines, place.line);
        if (run->sources->len > 1)
            append_number(logs, place.source + 1);
    }
    for (guint i = 0; finding->deliveries && i < MIN(finding->deliveries->len, limit); i++)
        append_number(ids, g_array_index(finding->deliveries, DeliveryId, i));
    const char *file =
        count > 0 ? log_text_source_name(run->text, place_of(run, finding, 0).source) : "";
    record_add(record, "file", value_text(text_of(file)));
    record_add(record, "count", value_count(count));
    record_add(record, "lines", kept(strings, VALUE_NUMBERS, lines));
    record_add(record, "logs", logs->len ? kept(strings, VALUE_NUMBERS, logs) : value_unknown());
    record_add(record, "ids", kept(strings, VALUE_NUMBERS, ids));
}

static Value optional_text(const char *text)
{
    return value_text(text_of(text ? text : ""));
}

static Value evidence_time(const Run *run, const Finding *finding, Nanos position)
{
    const bool timed = run->axis == AXIS_TIME && finding->lines && finding->lines->len > 0;
    return value_nanos(timed ? nanos_floor(position, run_tick(run)) : NANOS_UNKNOWN);
}

Record finding_record(const Run *run, const Finding *finding, guint limit, GStringChunk *strings)
{
    static const Finding blank = {.kind = ""};
    finding = finding ? finding : &blank;
    g_autofree char *key = finding_key(finding, run);
    Record record = {0};
    record_add(&record, "kind", optional_text(finding->kind));
    record_add(&record, "verdict", optional_text(verdict_name(finding->verdict)));
    record_add(&record, "module", value_text(run_text(run, finding->module)));
    record_add(&record, "name", value_text(run_text(run, finding->name)));
    record_add(&record, "subject", optional_text(finding->subject));
    record_add(&record, "text", optional_text(finding->text));
    record_add(&record, "usual", optional_text(finding->usual));
    record_add(&record, "actual", optional_text(finding->actual));
    record_add(&record, "inferred", value_flag(finding->inferred));
    record_add(&record, "start", evidence_time(run, finding, finding->evidence.start));
    record_add(&record, "end", evidence_time(run, finding, finding->evidence.end));
    record_add(&record, "key", optional_text(g_string_chunk_insert(strings, key)));
    add_occurrences(&record, run, finding, limit, strings);
    return record;
}

static void describe_lines(GString *out, const Run *run, const Finding *finding)
{
    const guint count = finding->lines->len;
    g_string_append(out, count == 1 ? "  line:   " : "  lines:  ");
    for (guint i = 0; i < MIN(count, LINES_DESCRIBED); i++) {
        const FilePlace place = place_of(run, finding, i);
        g_string_append(out, i > 0 ? ", " : "");
        if (run->sources->len > 1 &&
            (i == 0 || place.source != place_of(run, finding, i - 1).source)) {
            text_append_printable(out, text_of(log_text_source_name(run->text, place.source)));
            g_string_append_c(out, ':');
        }
        g_string_append(out, count_as_digits(place.line).text);
    }
    if (count > LINES_DESCRIBED)
        g_string_append_printf(out, " and %s more", count_as_caption(count - LINES_DESCRIBED).text);
    g_string_append_c(out, '\n');
}

static void describe_field(GString *out, const char *label, const char *text)
{
    if (!text)
        return;
    g_string_append(out, label);
    text_append_printable(out, text_of(text));
    g_string_append_c(out, '\n');
}

void finding_describe(GString *out, const Run *run, const Finding *finding)
{
    g_autofree char *key = finding_key(finding, run);
    g_string_append(out, finding->kind);
    if (finding->verdict != VERDICT_FAULT)
        g_string_append_printf(out, " (%s)", verdict_name(finding->verdict));
    describe_field(out, ": ", finding->text);
    describe_field(out, "  usual:  ", finding->usual);
    describe_field(out, "  actual: ", finding->actual);
    if (finding->lines->len > 0)
        describe_lines(out, run, finding);
    describe_field(out, "  key:    ", key);
}

guint findings_failing(const GPtrArray *findings)
{
    guint count = 0;
    for (guint i = 0; i < findings->len; i++)
        count += ((const Finding *)findings->pdata[i])->verdict != VERDICT_UNDECIDED;
    return count;
}

char *findings_tally(const Checker *checker)
{
    const guint failing = findings_failing(checker_findings(checker));
    const guint undecided = checker_findings(checker)->len - failing;
    const guint dismissed = checker_dismissed(checker)->len;
    GString *text = g_string_new(failing == 0 ? "No" : count_as_caption(failing).text);
    g_string_append(text, failing == 1 ? " problem" : " problems");
    if (undecided > 0)
        g_string_append_printf(text, ", %s undecided", count_as_caption(undecided).text);
    if (dismissed > 0)
        g_string_append_printf(text, "; %s dismissed finding%s left out",
                               count_as_caption(dismissed).text, dismissed == 1 ? "" : "s");
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}
