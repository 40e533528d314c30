#include "analysis/excerpt.h"

#include "analysis/read_back.h"
#include "analysis/spans.h"
#include "base/error.h"
#include "base/files.h"
#include "base/progress.h"
#include "model/delivery_text.h"
#include "readers/reader.h"

static bool has_open_records(const Run *run, LineNumber line)
{
    const Source *source = run_source(run, log_text_place(run->text, line).source);
    return reader_named(source->reader, NULL)->has_open_records;
}

static Bitset choose_lines(const Run *run, Interval range)
{
    const Deliveries *all = &run->deliveries;
    Bitset lines = {0};
    LineNumber last = LINE_NONE;
    Nanos until = range.end;
    progress_stage(0.3);
    FOR_EACH_DELIVERY (id, all) {
        if (!progress_report(id, all->count))
            break;
        if (span_whole(all, id).start > range.end || span_whole(all, id).end < range.start)
            continue;
        if (delivery_outcome(all, id) == OUTCOME_LOST)
            until = MAX(until, span_whole(all, id).end);
        g_autoptr(GArray) ranges = delivery_text_lines(run, id);
        for (guint i = 0; i < ranges->len; i++) {
            const LineRange *own = &g_array_index(ranges, LineRange, i);
            for (uint32_t j = 0; j < own->count; j++)
                bitset_put(&lines, own->first + j, true);
            last = MAX(last, own->first);
        }
    }
    /* A crash may come after the last delivery's lines, and be all that tells of its loss. */
    for (guint i = 0; i < run->module_events->len; i++) {
        const ModuleEvent *event = &g_array_index(run->module_events, ModuleEvent, i);
        if (event->position >= range.start && event->position <= until)
            last = MAX(last, event->line + 1);
    }
    for (guint i = 0; i < run->setting_lines->len &&
                      (i == 0 || g_array_index(run->setting_lines, LineNumber, i) < last);
         i++)
        bitset_put(&lines, g_array_index(run->setting_lines, LineNumber, i), true);
    /* A crash from before the range would seem to have happened at its start. A line with
     * others that belong to it has to stay. */
    for (guint i = 0; i < run->module_events->len; i++) {
        const ModuleEvent *event = &g_array_index(run->module_events, ModuleEvent, i);
        if (event->change == MODULE_CRASHED && event->position < range.start &&
            !has_open_records(run, event->line))
            bitset_put(&lines, event->line, false);
    }
    return lines;
}

static bool write_log(const Run *run, const Bitset *chosen, SourceId first_piece, FILE *file,
                      GError **error)
{
    const LineNumber count = log_text_line_count(run->text);
    for (LineNumber line = 1; (line = chosen ? bitset_next(chosen, NULL, line) : line) <= count;
         line++) {
        Text text;
        if (!progress_report_or_fail(line, count, error) ||
            !line_reader_get(run->lines, line, &text, error))
            return false;
        if (run_source(run, line_reader_source(run->lines))->first_piece != first_piece)
            continue;
        fwrite(text.bytes, 1, text.length, file);
        fputc('\n', file);
    }
    return true;
}

static bool check_formats(const Run *run, GError **error)
{
    for (SourceId source = 1; source < run->sources->len; source++) {
        if (g_str_equal(run_source(run, source)->reader, run_source(run, 0)->reader))
            continue;
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "One file cannot hold both %s (%s) and %s (%s); open and save them one by one.",
                    log_text_source_name(run->text, 0), run_source(run, 0)->format_title,
                    log_text_source_name(run->text, source), run_source(run, source)->format_title);
        return false;
    }
    return true;
}

/* Each log has its own ids, threads, header and days, so only a trial shows whether they clash. */
static bool check_joining(const Workspace *workspace, const Bitset *chosen, FILE *file,
                          GError **error)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fileno(file));
    /* A failure to write is for the draft to tell. */
    return fflush(file) != 0 || ferror(file) || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           read_back(workspace, chosen, path, error);
}

bool excerpt_write(const Workspace *workspace, Interval range, const char *path, GError **error)
{
    const Run *run = workspace->run;
    const bool whole = range.end <= range.start && !run_is_partial(run);
    if (!whole && run_is_only_plan(run)) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "A plan cannot be cut to a time range, since its past decides its future.");
        return false;
    }
    if (g_regex_match_simple("\\.(gz|xz|zst|bz2)$", path, G_REGEX_RAW, 0)) {
        g_set_error(
            error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
            "A log is saved as plain text, so leave %s off its name, and compress it afterwards.",
            strrchr(path, '.'));
        return false;
    }
    if (!check_formats(run, error))
        return false;
    g_auto(Bitset) part =
        whole ? (Bitset){0} : choose_lines(run, range.end > range.start ? range : run->asked);
    const Bitset *chosen = whole ? NULL : &part;
    const bool joins = run->sources->len > 1;
    progress_stage(joins ? 0.5 : 1);
    g_autoptr(Draft) draft = progress_check(error) ? draft_new(path, error) : NULL;
    for (SourceId source = 0; draft && source < run->sources->len; source++) {
        if (run_source(run, source)->first_piece == source &&
            !write_log(run, chosen, source, draft_file(draft), error))
            return false;
    }
    return draft && (!joins || check_joining(workspace, chosen, draft_file(draft), error)) &&
           draft_commit(draft, error);
}

typedef struct {
    LineNumber first, last;
} Stretch;

static void stretch_to(const Run *run, Stretch *by_source, LineNumber line, Nanos position)
{
    if (line == LINE_NONE || position < run->asked.start || position > run->asked.end)
        return;
    Stretch *stretch = &by_source[log_text_place(run->text, line).source];
    stretch->first = stretch->first == LINE_NONE ? line : MIN(stretch->first, line);
    stretch->last = MAX(stretch->last, line);
}

static LineNumber end_of_payload(const Run *run, LineNumber line)
{
    const DeliveryId id = line == LINE_NONE ? DELIVERY_NONE : delivery_text_owner(run, line);
    if (id == DELIVERY_NONE)
        return line;
    const LineRange payloads[] = {delivery_text_data(run, id), delivery_text_reply_data(run, id)};
    for (size_t i = 0; i < G_N_ELEMENTS(payloads); i++) {
        if (payloads[i].first == line + 1)
            return line + payloads[i].count;
    }
    return line;
}

Bitset excerpt_asked_lines(const Run *run)
{
    const Deliveries *all = &run->deliveries;
    const bool from_start = run->asked.start == NANOS_UNKNOWN;
    const bool to_end = run->asked.end == NANOS_FOREVER;
    g_autofree Stretch *by_source = g_new0(Stretch, run->sources->len + 1);
    FOR_EACH_DELIVERY (id, all) {
        for (Stage stage = STAGE_SENT; stage <= STAGE_ENDED; stage++)
            stretch_to(run, by_source, delivery_line(all, id, stage),
                       delivery_position(all, id, stage));
    }
    for (guint i = 0; i < run->module_events->len; i++) {
        const ModuleEvent *event = &g_array_index(run->module_events, ModuleEvent, i);
        stretch_to(run, by_source, event->line, event->position);
    }
    for (SourceId source = 0; source < run->sources->len; source++)
        by_source[source].last = end_of_payload(run, by_source[source].last);
    Bitset lines = {0};
    for (LineNumber line = 1; line <= log_text_line_count(run->text); line++) {
        const Stretch *stretch = &by_source[log_text_place(run->text, line).source];
        if (stretch->first != LINE_NONE && (from_start || line >= stretch->first) &&
            (to_end || line <= stretch->last))
            bitset_put(&lines, line, true);
    }
    return lines;
}
