#include "analysis/findings/finding.h"

#include "analysis/spans.h"
#include "base/ids.h"

const char *verdict_name(Verdict verdict)
{
    static const char *const names[] = {[VERDICT_FAULT] = "fault",
                                        [VERDICT_PROVISIONAL] = "provisional",
                                        [VERDICT_UNDECIDED] = "undecided",
                                        [VERDICT_WITHDRAWN] = "withdrawn"};
    return names[verdict];
}

static void finding_free(void *data)
{
    Finding *finding = data;
    g_free(finding->subject);
    g_free(finding->text);
    g_free(finding->usual);
    g_free(finding->actual);
    g_array_unref(finding->deliveries);
    g_array_unref(finding->lines);
    g_free(finding);
}

GPtrArray *findings_new(void)
{
    return g_ptr_array_new_with_free_func(finding_free);
}

Finding *findings_add(GPtrArray *findings, const char *kind, Symbol module, Symbol name)
{
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){
        .kind = kind,
        .module = module,
        .name = name,
        .deliveries = g_array_new(FALSE, FALSE, sizeof(DeliveryId)),
        .lines = g_array_new(FALSE, FALSE, sizeof(LineNumber)),
    };
    g_ptr_array_add(findings, finding);
    return finding;
}

void finding_add_delivery(Finding *finding, const Run *run, DeliveryId id)
{
    const LineNumber line = delivery_line(&run->deliveries, id, STAGE_SENT);
    g_array_append_val(finding->deliveries, id);
    g_array_append_val(finding->lines, line);
}

void finding_tidy(Finding *finding, const Run *run)
{
    ids_tidy(finding->deliveries);
    ids_tidy(finding->lines);
    if (finding->evidence.start != 0 || finding->evidence.end != 0 || finding->deliveries->len == 0)
        return;
    const DeliveryId first = g_array_index(finding->deliveries, DeliveryId, 0);
    const Interval span = span_whole(&run->deliveries, first);
    finding->evidence = (Interval){span.start, MAX(span.start, MIN(span.end, run->extent.end))};
}

static void append_key_part(GString *key, Text part)
{
    g_autofree char *escaped = g_uri_escape_bytes((const guint8 *)part.bytes, part.length, NULL);
    g_string_append_printf(key, "/%s", escaped);
}

char *finding_key(const Finding *finding, const Run *run)
{
    GString *key = g_string_new(finding->kind);
    append_key_part(key, run_text(run, finding->keyed_by_subject ? SYMBOL_NONE : finding->module));
    append_key_part(key, run_text(run, finding->keyed_by_subject ? SYMBOL_NONE : finding->name));
    if (finding->subject)
        append_key_part(key, text_of(finding->subject));
    return g_string_free(key, FALSE);
}

static LineNumber first_line(const Finding *finding)
{
    return finding->lines->len > 0 ? g_array_index(finding->lines, LineNumber, 0) : LINE_LIMIT;
}

static int worst_first(const void *a, const void *b)
{
    const Finding *first = *(const Finding *const *)a;
    const Finding *second = *(const Finding *const *)b;
    if (first->verdict != second->verdict)
        return first->verdict < second->verdict ? -1 : 1;
    if (first->severity != second->severity)
        return first->severity > second->severity ? -1 : 1;
    return (first_line(first) > first_line(second)) - (first_line(first) < first_line(second));
}

void findings_rank(GPtrArray *findings)
{
    g_ptr_array_sort(findings, worst_first);
}
