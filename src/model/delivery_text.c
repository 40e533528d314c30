#include "model/delivery_text.h"

#include "base/bisect.h"
#include "base/error.h"

static const Remark *remark_at(const Run *run, guint index)
{
    return &g_array_index(run->remarks, Remark, index);
}

static guint first_remark_from(const Run *run, LineNumber line)
{
    guint low = 0;
    BISECT(low, run->remarks->len, middle, remark_at(run, middle)->line < line);
    return low;
}

/* Finds a remark on the line that ended the delivery, or just after it. */
static const Remark *closing_remark(const Run *run, DeliveryId id, RemarkKind kind)
{
    const LineNumber ended = delivery_line(&run->deliveries, id, STAGE_ENDED);
    for (guint i = first_remark_from(run, ended);
         i < run->remarks->len && remark_at(run, i)->line <= ended + 1; i++) {
        if (remark_at(run, i)->delivery == id && remark_at(run, i)->kind == kind)
            return remark_at(run, i);
    }
    return NULL;
}

/* Logs that are followed together take turns, so another's lines can fall inside a payload. */
static bool is_in_same_log(const Run *run, DeliveryId id, SourceId source)
{
    return run_source(run, source)->first_piece ==
           run_source(run, run_route(run, id)->source)->first_piece;
}

static int compare_ranges(const void *a, const void *b)
{
    const LineNumber first = ((const LineRange *)a)->first;
    const LineNumber second = ((const LineRange *)b)->first;
    return (first > second) - (first < second);
}

static void add_range(GArray *ranges, LineRange range)
{
    if (range.first != LINE_NONE && range.count > 0)
        g_array_append_val(ranges, range);
}

/* Stages can share a line, and a payload belongs with the line before it. */
static void join_ranges(GArray *ranges, LineNumber payload)
{
    guint kept = 0;
    for (guint i = 0; i < ranges->len; i++) {
        const LineRange range = g_array_index(ranges, LineRange, i);
        LineRange *last = kept > 0 ? &g_array_index(ranges, LineRange, kept - 1) : NULL;
        if (last && range.first < last->first + last->count + (range.first == payload))
            last->count = MAX(last->count, range.first + range.count - last->first);
        else
            g_array_index(ranges, LineRange, kept++) = range;
    }
    g_array_set_size(ranges, kept);
}

GArray *delivery_text_lines(const Run *run, DeliveryId id)
{
    const Deliveries *all = &run->deliveries;
    const LineNumber sent = delivery_line(all, id, STAGE_SENT);
    const LineNumber started = delivery_line(all, id, STAGE_STARTED);
    const LineNumber ended = delivery_line(all, id, STAGE_ENDED);
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(LineRange));
    add_range(ranges, (LineRange){sent, 1});
    add_range(ranges, (LineRange){started, 1});
    add_range(ranges, delivery_text_data(run, id));
    add_range(ranges, (LineRange){ended, 1 + delivery_text_reply_data(run, id).count});
    for (guint i = first_remark_from(run, sent); i < run->remarks->len; i++) {
        const Remark *remark = remark_at(run, i);
        if (ended != LINE_NONE && remark->line > ended)
            break;
        if (remark->delivery == id && remark->kind == REMARK_MOVED)
            add_range(ranges, (LineRange){remark->line, remark->line_count});
    }
    g_array_sort(ranges, compare_ranges);
    const LineRange data = delivery_text_data(run, id);
    join_ranges(ranges, data.count > 0 ? data.first : LINE_NONE);
    return ranges;
}

DeliveryId delivery_text_owner(const Run *run, LineNumber line)
{
    const DeliveryId owner = deliveries_at_line(&run->deliveries, line);
    const guint after = first_remark_from(run, line + 1);
    if (owner != DELIVERY_NONE || after == 0)
        return owner;
    const Remark *remark = remark_at(run, after - 1);
    return line < remark->line + remark->line_count &&
                   delivery_exists(&run->deliveries, remark->delivery)
               ? remark->delivery
               : DELIVERY_NONE;
}

DeliveryId delivery_text_find(const Run *run, const char *place, GError **error)
{
    const LineNumber line = log_text_find_line(run->text, place, error);
    const DeliveryId id = line == LINE_NONE ? DELIVERY_NONE : delivery_text_owner(run, line);
    if (line != LINE_NONE && id == DELIVERY_NONE)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "There is no delivery on line %s.",
                    place);
    return id;
}

LineRange delivery_text_data(const Run *run, DeliveryId id)
{
    return (LineRange){delivery_first_data_line(&run->deliveries, id),
                       delivery_data_lines(&run->deliveries, id)};
}

LineRange delivery_text_reply_data(const Run *run, DeliveryId id)
{
    const Remark *remark = closing_remark(run, id, REMARK_REPLY_DATA);
    return remark ? (LineRange){remark->line, remark->line_count} : (LineRange){0};
}

static bool read_span(const Run *run, LineReader *reader, DeliveryId id, GString *payload,
                      GError **error)
{
    const PayloadSpan span = DELIVERY_CELL(&run->deliveries, payload, id);
    const LineNumber line_count = log_text_line_count(run->text);
    for (LineNumber number = span.line; payload->len < span.length && number <= line_count;
         number++) {
        Text line;
        if (!line_reader_get_whole(reader, number, &line, error))
            return false;
        line = text_skip(line, number == span.line ? MIN(span.column, line.length) : 0);
        if (is_in_same_log(run, id, line_reader_source(reader)))
            text_append(payload, (Text){line.bytes, MIN(line.length, span.length - payload->len)});
    }
    PayloadDecoder *decode = run_source(run, run_route(run, id)->source)->decode_payload;
    if (decode)
        decode(payload);
    return true;
}

static bool read_lines(const Run *run, LineReader *reader, DeliveryId id, LineRange lines,
                       GString *payload, GError **error)
{
    const Source *source = run_source(run, run_route(run, id)->source);
    payload->str[payload->len = 0] = '\0';
    if (lines.count > 0 && lines.first == DELIVERY_CELL(&run->deliveries, payload, id).line)
        return read_span(run, reader, id, payload, error);
    for (uint32_t i = 0; i < lines.count; i++) {
        Text line;
        if (!line_reader_get(reader, lines.first + i, &line, error))
            return false;
        if (is_in_same_log(run, id, line_reader_source(reader)))
            source->join_payload(payload, line, i + 1 == lines.count);
    }
    return true;
}

bool delivery_text_read(const Run *run, DeliveryId id, LineRange lines, GString *payload,
                        GError **error)
{
    return read_lines(run, run->lines, id, lines, payload, error);
}

bool delivery_text_read_data(const Run *run, LineReader *reader, DeliveryId id, GString *payload,
                             GError **error)
{
    return read_lines(run, reader, id, delivery_text_data(run, id), payload, error);
}

Symbol delivery_text_failure_reason(const Run *run, DeliveryId id)
{
    const Remark *remark = closing_remark(run, id, REMARK_FAILURE_REASON);
    return remark ? remark->text : SYMBOL_NONE;
}
