/* The trace command: causes, effects, causal order and the age of data. */
#include "cli/cli.h"

#include "base/error.h"
#include "draw/picture.h"
#include "model/delivery_text.h"
#include "report/records.h"
#include "report/traces.h"

/* Deeper hops are not indented further; their depth is in a column. */
enum { INDENT_LIMIT = 16 };

typedef struct {
    char *line, *versus, *data, *picture;
    gint64 id;
    gboolean forward, happened_before;
} Request;

static void request_clear(Request *request)
{
    g_free(request->line);
    g_free(request->versus);
    g_free(request->data);
    g_free(request->picture);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

typedef struct {
    const Run *run;
    OutputFormat format;
    Writer *writer; /* made for the first record, since there always is one */
    GString *buffer;
} Printer;

/* Text gets only the columns that fit a terminal, with the name indented by its depth. */
static bool begin_record(const Printer *printer, Hop hop, Record *record, GError **error)
{
    const Run *run = printer->run;
    if (printer->format != FORMAT_TEXT)
        return delivery_record(run, hop.id, printer->buffer, record, error);
    const Route *route = run_route(run, hop.id);
    const Inferred inferred = delivery_inferred(&run->deliveries, hop.id);
    const bool guessed = (inferred & INFERRED_PARENT) != 0;
    g_string_printf(printer->buffer, "%*s%s", 2 * (int)MIN(hop.depth, INDENT_LIMIT), "",
                    guessed && hop.depth > 0 ? "~" : "");
    text_append(printer->buffer, run_text(run, route->name));
    *record = place_record(run, delivery_line(&run->deliveries, hop.id, STAGE_SENT));
    if (run->sources->len == 1)
        *record = (Record){1, {record->fields[1]}};
    record_add(
        record, "sent",
        value_marked(value_nanos(run_time(run, hop.id, STAGE_SENT)), inferred & INFERRED_SENT));
    record_add(record, "name", value_text(text_of_string(printer->buffer)));
    record_add(record, "from",
               value_marked(value_text(run_text(run, route->from)), inferred & INFERRED_FROM));
    record_add(record, "to",
               value_marked(value_text(run_text(run, route->to)), inferred & INFERRED_TO));
    record_add(record, "outcome",
               value_marked(value_string(outcome_name(delivery_outcome(&run->deliveries, hop.id))),
                            inferred & INFERRED_OUTCOME));
    return true;
}

static void print_record(Printer *printer, const Record *record)
{
    if (!printer->writer)
        printer->writer = writer_new(stdout, printer->format, record, NULL, NULL);
    writer_use_clock(printer->writer, printer->run);
    writer_add(printer->writer, record);
}

static bool print_trace(Printer *printer, DeliveryId id, const Request *request, GError **error)
{
    const Run *run = printer->run;
    g_auto(Trace) trace = trace_new(run, id, request->forward ? DIRECTION_FORWARD : DIRECTION_BACK,
                                    request->happened_before);
    g_autoptr(GArray) hops = printer->format == FORMAT_TEXT && !trace.clocks
                                 ? flow_as_outline(run, trace.hops)
                                 : g_array_ref(trace.hops);
    for (guint i = 0; i < hops->len; i++) {
        Record record;
        if (!begin_record(printer, *hop_at(hops, i), &record, error))
            return false;
        record_add_hop(&record, run, &trace, *hop_at(hops, i));
        print_record(printer, &record);
    }
    return true;
}

static bool print_lineage(Printer *printer, DeliveryId id, const Request *request, GError **error)
{
    const Run *run = printer->run;
    g_autoptr(GArray) carriers = lineage_trace(run, id, request->data, error);
    if (!carriers)
        return false;
    g_autoptr(Series) ages = series_of_ages(run, carriers);
    g_autofree char *words = lineage_in_words(run, carriers, ages);
    if (carriers->len == 0) {
        usage_error(error, words);
        return false;
    }
    g_autoptr(GString) caption = g_string_new(NULL);
    for (guint i = carriers->len; i-- > 0;) {
        Record record;
        if (!begin_record(printer, (Hop){g_array_index(carriers, Carrier, i).id, 0}, &record,
                          error))
            return false;
        record_add_carrier(&record, run, carriers, i, caption);
        print_record(printer, &record);
    }
    g_clear_pointer(&printer->writer, writer_finish);
    if (printer->format == FORMAT_TEXT)
        printf("\n%s\nThis is inferred from equal values in the payloads.\n", words);
    PictureOptions picture = PICTURE_DEFAULTS;
    picture.path = request->picture;
    picture.selected = id;
    return !picture.path || picture_write_plot(ages, false, &picture, error);
}

static bool print_order(Printer *printer, DeliveryId id, const Request *request, GError **error)
{
    static const char *const sentences[] = {
        [ORDER_SAME] = "They are the same delivery.",
        [ORDER_BEFORE] = "The first happened before the second.",
        [ORDER_AFTER] = "The second happened before the first.",
        [ORDER_CONCURRENT] = "They are concurrent: neither can have influenced the other.",
    };
    const DeliveryId other = delivery_text_find(printer->run, request->versus, error);
    if (other == DELIVERY_NONE)
        return false;
    const CausalOrder order = causal_order(printer->run, id, other);
    Record record = {0};
    record_add(&record, "first", value_count(id));
    record_add(&record, "second", value_count(other));
    record_add(&record, "order", value_text(text_of(causal_order_name(order))));
    if (printer->format == FORMAT_TEXT)
        puts(sentences[order]);
    else
        print_record(printer, &record);
    return true;
}

static DeliveryId chosen_delivery(const Run *run, const Request *request, GError **error)
{
    if (request->line)
        return delivery_text_find(run, request->line, error);
    if (request->id > 0 && request->id <= UINT32_MAX &&
        delivery_exists(&run->deliveries, (DeliveryId)request->id))
        return (DeliveryId)request->id;
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                "There is no delivery with the id %" G_GINT64_FORMAT ".", request->id);
    return DELIVERY_NONE;
}

ExitStatus run_trace(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    g_auto(Request) request = {0};
    const GOptionEntry options[] = {
        {"line", 0, 0, G_OPTION_ARG_FILENAME, &request.line, "Start from the delivery on this line",
         "[FILE:]N"},
        {"id", 0, 0, G_OPTION_ARG_INT64, &request.id, "Or from the one with this id", "N"},
        {"forward", 0, 0, G_OPTION_ARG_NONE, &request.forward,
         "Print its effects instead of its causes", NULL},
        {"happened-before", 0, 0, G_OPTION_ARG_NONE, &request.happened_before,
         "Also follow each module's own order", NULL},
        {"versus", 0, 0, G_OPTION_ARG_FILENAME, &request.versus,
         "Only say whether it happened before this one, after it, or neither", "[FILE:]N"},
        {"data", 0, 0, G_OPTION_ARG_STRING, &request.data,
         "Follow a payload field back: data[0], data.seq or any", "FIELD"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request.picture,
         "With --data, also plot its age over the run", "FILE"},
        {0},
    };
    if (!arguments_parse(&arguments, command, options, argc, argv, error))
        return EXIT_TROUBLE;
    if ((request.line != NULL) == (request.id != 0))
        return usage_error(error, "Say where to start, with either --line or --id.");
    if ((request.data && (request.versus || request.forward || request.happened_before)) ||
        (request.picture && !request.data))
        return usage_error(error,
                           "--data only goes backward and by itself, and -o only goes with it.");
    if (request.picture)
        terminal_outlast_output();
    g_autoptr(Workspace) workspace = load_logs(&arguments, arguments.words, "Tracing", error);
    const DeliveryId id =
        workspace ? chosen_delivery(workspace->run, &request, error) : DELIVERY_NONE;
    if (id == DELIVERY_NONE)
        return EXIT_TROUBLE;
    g_autoptr(GString) buffer = g_string_new(NULL);
    Printer printer = {workspace->run, arguments.format, NULL, buffer};
    const bool printed =
        request.versus
            ? print_order(&printer, id, &request, error)
            : (request.data ? print_lineage : print_trace)(&printer, id, &request, error);
    g_clear_pointer(&printer.writer, writer_finish);
    return printed ? EXIT_FINE : EXIT_TROUBLE;
}
