#include "analysis/excerpt.h"

#include "analysis/spans.h"
#include "base/bitset.h"
#include "base/files.h"
#include "model/delivery_text.h"

static Bitset choose_lines(const Run *run, Interval range)
{
    const Deliveries *all = &run->deliveries;
    Bitset lines = {0};
    LineNumber last = LINE_NONE;
    Nanos until = range.end;
    FOR_EACH_DELIVERY (id, all) {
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
    /* A crash from before the range would seem to have happened at its start. */
    for (guint i = 0; i < run->module_events->len; i++) {
        const ModuleEvent *event = &g_array_index(run->module_events, ModuleEvent, i);
        if (event->change == MODULE_CRASHED && event->position < range.start)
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
        if (!line_reader_get(run->lines, line, &text, error))
            return false;
        if (run_source(run, line_reader_source(run->lines))->first_piece != first_piece)
            continue;
        fwrite(text.bytes, 1, text.length, file);
        fputc('\n', file);
    }
    return true;
}

bool excerpt_write(const Run *run, Interval range, const char *path, GError **error)
{
    const bool whole = range.end <= range.start && !run_is_partial(run);
    g_auto(Bitset) chosen =
        whole ? (Bitset){0} : choose_lines(run, range.end > range.start ? range : run->asked);
    g_autoptr(Draft) draft = draft_new(path, error);
    for (SourceId source = 0; draft && source < run->sources->len; source++) {
        if (run_source(run, source)->first_piece == source &&
            !write_log(run, whole ? NULL : &chosen, source, draft_file(draft), error))
            return false;
    }
    return draft && draft_commit(draft, error);
}
