#include "report/plain_text.h"

#include "model/delivery_text.h"
#include "query/escapes.h"
#include "report/summary.h"
#include "report/text_table.h"

/* A longer name pushes the rest of its line along instead of widening every line. */
enum { NAME_WIDTH_LIMIT = 44 };

static void put_right(GString *line, const char *text, size_t width)
{
    put_cell(line, text_of(text), width, ALIGN_RIGHT);
}

static size_t widen(size_t width, Text name)
{
    return MAX(width, MIN(name.length, NAME_WIDTH_LIMIT));
}

static Caption duration_or_dash(Nanos duration, bool inferred)
{
    Caption caption = {"-"};
    if (duration != NANOS_UNKNOWN)
        g_snprintf(caption.text, sizeof caption.text, "%s%s", inferred ? "~" : "",
                   nanos_as_duration(duration).text);
    return caption;
}

static void put_module_table(FILE *file, const Run *run, const Timeline *timeline)
{
    static const char *const titles[] = {"  received",    "      sent", "load",   "longest wait",
                                         "deepest queue", "faults",     "crashes"};
    size_t name_width = strlen("module");
    for (guint i = 0; i < timeline_row_count(timeline); i++)
        name_width = widen(name_width, row_title(timeline_row(timeline, i), run));
    g_autoptr(GString) line = g_string_new("\n");
    put_cell(line, text_of("module"), name_width, ALIGN_LEFT);
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        put_right(line, titles[i], 0);
    put_line(file, line);

    for (guint i = 0; i < timeline_row_count(timeline); i++) {
        const Row *row = timeline_row(timeline, i);
        const double load = row_load(row, run);
        const Caption cells[G_N_ELEMENTS(titles)] = {
            count_as_caption(row->received),
            count_as_caption(row->sent),
            load < 0 ? (Caption){"-"} : summary_load_caption(load),
            duration_or_dash(load < 0 || row->deepest_queue == 0 ? NANOS_UNKNOWN
                                                                 : row->longest_wait,
                             row_wait_is_inferred(row, run)),
            count_as_caption(row->deepest_queue),
            count_as_caption(row->fault_count),
            count_as_caption(row->crash_count),
        };
        put_cell(line, row_title(row, run), name_width, ALIGN_LEFT);
        for (size_t column = 0; column < G_N_ELEMENTS(titles); column++)
            put_right(line, cells[column].text, strlen(titles[column]));
        put_line(file, line);
    }
}

void plain_text_summary(FILE *file, const Run *run, const Timeline *timeline)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (SourceId source = 0; source < run->sources->len; source++) {
        text_append_printable(line, text_of(log_text_source_name(run->text, source)));
        g_string_append(line, source + 1 < run->sources->len ? ", " : ": ");
    }
    g_auto(GStrv) facts = summary_facts(run, timeline);
    g_autofree char *joined = g_strjoinv(", ", facts);
    g_string_append(line, joined);
    put_line(file, line);
    if (timeline_row_count(timeline) > 0)
        put_module_table(file, run, timeline);

    g_autoptr(GPtrArray) ranked = summary_rank(run, timeline);
    g_autofree char *headline = summary_headline(run, ranked);
    if (headline)
        fprintf(file, "\n%s\n", headline);
    g_autofree char *troubles = summary_troubles(run, timeline);
    if (troubles)
        fprintf(file, "%s\n", troubles);
}

typedef struct {
    size_t place, time, name, from, to;
} Widths;

static Widths delivery_widths(const Run *run)
{
    Widths widths = {.name = strlen("name"), .from = strlen("from"), .to = strlen("to")};
    for (guint i = 0; i < run->routes->len; i++) {
        const Route *route = &g_array_index(run->routes, Route, i);
        widths.name = widen(widths.name, run_text(run, route->name));
        widths.from = widen(widths.from, run_text(run, route->from));
        widths.to = widen(widths.to, run_text(run, route->to));
    }
    size_t file_width = 0;
    for (SourceId source = 0; run->sources->len > 1 && source < run->sources->len; source++)
        file_width = MAX(file_width, strlen(log_text_source_name(run->text, source)) + 1);
    widths.place = MAX(file_width + strlen(count_as_digits(log_text_line_count(run->text)).text),
                       strlen("line"));
    widths.time = run_duration(run) == NANOS_UNKNOWN
                      ? strlen("sent")
                      : strlen(run_position_caption(run, run->extent.end, 0).text);
    return widths;
}

enum { DURATION_WIDTH = 8, OUTCOME_WIDTH = 10 };

typedef struct {
    Text place, time, name, from, to, queued, took, outcome, data;
} DeliveryCells;

static void put_delivery(FILE *file, GString *line, const Widths *widths,
                         const DeliveryCells *cells)
{
    put_cell(line, cells->place, widths->place, ALIGN_RIGHT);
    put_cell(line, cells->time, widths->time, ALIGN_RIGHT);
    put_cell(line, cells->name, widths->name, ALIGN_LEFT);
    put_cell(line, cells->from, widths->from, ALIGN_LEFT);
    put_cell(line, cells->to, widths->to, ALIGN_LEFT);
    put_cell(line, cells->queued, DURATION_WIDTH, ALIGN_RIGHT);
    put_cell(line, cells->took, DURATION_WIDTH, ALIGN_RIGHT);
    put_cell(line, cells->outcome, OUTCOME_WIDTH, ALIGN_LEFT);
    text_append_printable(line, cells->data);
    put_line(file, line);
}

static Text marked(GString *buffer, Text text, bool inferred)
{
    g_string_assign(buffer, inferred ? "~" : "");
    text_append(buffer, text.length > 0 ? text : text_of("-"));
    return text_of_string(buffer);
}

static Text place_of(GString *buffer, const Run *run, DeliveryId id)
{
    const FilePlace place =
        log_text_place(run->text, delivery_line(&run->deliveries, id, STAGE_SENT));
    g_string_truncate(buffer, 0);
    if (run->sources->len > 1)
        g_string_printf(buffer, "%s:", log_text_source_name(run->text, place.source));
    g_string_append(buffer, count_as_digits(place.line).text);
    return text_of_string(buffer);
}

struct DeliveryPrinter {
    FILE *file;
    const Run *run;
    Widths widths;
    guint routes_measured;
    bool marks_times;
    GString *line, *place, *time, *from, *to, *outcome, *payload, *plain;
};

DeliveryPrinter *delivery_printer_new(FILE *file, const Run *run)
{
    const DeliveryPrinter printer = {file,
                                     run,
                                     {0},
                                     0,
                                     false,
                                     g_string_new(NULL),
                                     g_string_new(NULL),
                                     g_string_new(NULL),
                                     g_string_new(NULL),
                                     g_string_new(NULL),
                                     g_string_new(NULL),
                                     g_string_new(NULL),
                                     g_string_new(NULL)};
    return g_memdup2(&printer, sizeof printer);
}

void delivery_printer_free(DeliveryPrinter *printer)
{
    GString *strings[] = {printer->line, printer->place,   printer->time,    printer->from,
                          printer->to,   printer->outcome, printer->payload, printer->plain};
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
        g_string_free(strings[i], TRUE);
    g_free(printer);
}

static bool has_inferred_send(const Deliveries *all)
{
    FOR_EACH_DELIVERY (id, all) {
        if (delivery_inferred(all, id) & INFERRED_SENT)
            return true;
    }
    return false;
}

static void measure(DeliveryPrinter *printer)
{
    const bool first = printer->routes_measured == 0;
    printer->routes_measured = printer->run->routes->len;
    printer->widths = delivery_widths(printer->run);
    printer->marks_times |= first && has_inferred_send(&printer->run->deliveries);
    printer->widths.time += printer->marks_times;
    if (first)
        put_delivery(printer->file, printer->line, &printer->widths,
                     &(DeliveryCells){text_of("line"), text_of("sent"), text_of("name"),
                                      text_of("from"), text_of("to"), text_of("queued"),
                                      text_of("took"), text_of("outcome"), text_of("data")});
}

bool delivery_printer_print(DeliveryPrinter *printer, DeliveryId id, GError **error)
{
    const Run *run = printer->run;
    const Deliveries *all = &run->deliveries;
    if (!delivery_text_read(run, id, delivery_text_data(run, id), printer->payload, error))
        return false;
    if (printer->routes_measured != run->routes->len)
        measure(printer);
    const Route *route = run_route(run, id);
    const Inferred inferred = delivery_inferred(all, id);
    const Nanos sent = run_time(run, id, STAGE_SENT);
    const Caption time =
        sent == NANOS_UNKNOWN ? (Caption){"-"} : run_position_caption(run, sent, 0);
    const Caption queued = duration_or_dash(run_queued(run, id), run_queued_is_inferred(run, id));
    const Caption took = duration_or_dash(run_elapsed(run, id, STAGE_STARTED, STAGE_ENDED),
                                          run_took_is_inferred(run, id));
    const DeliveryCells cells = {
        .place = place_of(printer->place, run, id),
        .time = marked(printer->time, text_of(time.text),
                       sent != NANOS_UNKNOWN && (inferred & INFERRED_SENT) != 0),
        .name = run_text(run, route->name),
        .from = marked(printer->from, run_text(run, route->from), (inferred & INFERRED_FROM) != 0),
        .to = marked(printer->to, run_text(run, route->to), (inferred & INFERRED_TO) != 0),
        .queued = text_of(queued.text),
        .took = text_of(took.text),
        .outcome = marked(printer->outcome, text_of(outcome_name(delivery_outcome(all, id))),
                          (inferred & INFERRED_OUTCOME) != 0),
        .data = payload_readable(run, id, text_of_string(printer->payload), printer->plain),
    };
    put_delivery(printer->file, printer->line, &printer->widths, &cells);
    return true;
}
