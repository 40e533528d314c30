/* The search command, on finished logs and on growing ones. */
#include "cli/cli.h"

#include "analysis/excerpt.h"
#include "analysis/ordering.h"
#include "analysis/sending_order.h"
#include "base/progress.h"
#include "query/pattern.h"
#include "query/token_query.h"
#include "report/plain_text.h"
#include "report/records.h"
#include "report/table_fields.h"

typedef struct {
    const Run *run;
    DeliveryPrinter *printer; /* for text; the writer does the other formats */
    Writer *writer;
    TableFields *fields;
    GString *payload;
    Bitset printed;
    gint64 count, limit;
    uint32_t expected; /* 0 while following */
    bool by_sending;
} Output;

static Output output_new(const Run *run, OutputFormat format, gint64 limit)
{
    TableFields *fields = table_fields_new(run);
    Record blank = delivery_record_blank();
    table_fields_add(fields, DELIVERY_NONE, &blank);
    return (Output){
        .run = run,
        .printer = format == FORMAT_TEXT ? delivery_printer_new(stdout, run) : NULL,
        .writer = format == FORMAT_TEXT ? NULL : writer_new(stdout, format, &blank, NULL, NULL),
        .fields = fields,
        .payload = g_string_new(NULL),
        .limit = limit > 0 ? limit : G_MAXINT64,
    };
}

static void output_clear(Output *output)
{
    g_clear_pointer(&output->printer, delivery_printer_free);
    g_clear_pointer(&output->writer, writer_finish);
    table_fields_free(output->fields);
    g_string_free(output->payload, TRUE);
    bitset_clear(&output->printed);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Output, output_clear)

static bool wants_more(const Output *output)
{
    return output->count < output->limit;
}

static bool print_delivery(Output *output, DeliveryId id, GError **error)
{
    progress_report((uint64_t)output->count, output->expected);
    Record record;
    if (output->printer)
        return delivery_printer_print(output->printer, id, error);
    if (!delivery_record(output->run, id, output->payload, &record, error))
        return false;
    table_fields_add(output->fields, id, &record);
    writer_add(output->writer, &record);
    return true;
}

static bool print_by_line(Output *output, const Bitset *matched, GError **error)
{
    g_autoptr(GArray) ids = deliveries_in_order(output->run, matched, KEY_LINE, false);
    for (guint i = 0; i < ids->len && wants_more(output); i++, output->count++) {
        if (!print_delivery(output, g_array_index(ids, DeliveryId, i), error))
            return false;
    }
    return true;
}

static bool print_by_sending(Output *output, const Bitset *matched, GError **error)
{
    g_autoptr(SendingOrder) order = sending_order_new(output->run);
    for (DeliveryId id;
         output->count < output->expected && (id = sending_order_next(order)) != DELIVERY_NONE;) {
        if (!bitset_has(matched, id))
            continue;
        if (!print_delivery(output, id, error))
            return false;
        output->count++;
    }
    return true;
}

/* Prints the matches that have not been printed; unless `finished`, only those that have ended. */
static bool print_matches(Output *output, Matches *matches, bool finished, GError **error)
{
    const Deliveries *all = &output->run->deliveries;
    if (!matches_finish(matches, error))
        return false;
    if (finished && output->count == 0) {
        status_line_begin("Writing");
        output->expected = (uint32_t)MIN(matches_count(matches), output->limit);
        if (output->by_sending)
            return print_by_sending(output, matches_set(matches), error);
        if (all->out_of_line_order)
            return print_by_line(output, matches_set(matches), error);
    }
    for (DeliveryId id = all->forgotten;
         wants_more(output) &&
         (id = bitset_next(matches_set(matches), &output->printed, id + 1)) != BITSET_END;) {
        if (!finished && !delivery_is_over(all, id))
            continue;
        if (!print_delivery(output, id, error))
            return false;
        bitset_put(&output->printed, id, true);
        output->count++;
    }
    return true;
}

typedef struct {
    Output *output;
    Matches *matches;
} LiveSearch;

static bool print_ended(void *data, bool finished, GError **error)
{
    const LiveSearch *search = data;
    const bool printed = print_matches(search->output, search->matches, finished, error);
    if (search->output->writer)
        writer_flush(search->output->writer);
    fflush(stdout);
    return printed && wants_more(search->output);
}

static ExitStatus search_lines(const Arguments *arguments, gint64 limit, GError **error)
{
    if (arguments_are_live(arguments))
        return usage_error(error, "--lines searches finished logs only.");
    g_autoptr(Pattern) pattern = pattern_from_search_text(arguments->words[0], error);
    g_autoptr(Workspace) workspace =
        pattern ? load_logs(arguments, arguments->words + 1, "Searching", error) : NULL;
    if (!workspace)
        return EXIT_TROUBLE;
    const Run *run = workspace->run;
    g_autoptr(GString) scratch = g_string_new(NULL);
    Record record = {3, {{.name = "file"}, {.name = "line"}, {.name = "text"}}};
    Writer *writer = writer_new(stdout, arguments->format, &record, NULL, NULL);
    const bool partial = run_is_partial(run);
    g_auto(Bitset) asked = partial ? excerpt_asked_lines(run) : (Bitset){0};
    gint64 count = 0;
    Text text;
    for (LineNumber line = 1;
         line <= log_text_line_count(run->text) && (limit <= 0 || count < limit) &&
         line_reader_get(run->lines, line, &text, error);
         line++) {
        progress_report(line, log_text_line_count(run->text));
        if ((partial && !bitset_has(&asked, line)) || !pattern_matches(pattern, text, scratch))
            continue;
        record = place_record(run, line);
        record_add(&record, "text", value_text(text));
        writer_add(writer, &record);
        count++;
    }
    writer_finish(writer);
    return count > 0 ? EXIT_FINE : EXIT_NOTHING_FOUND;
}

static ExitStatus search_tokens(const Run *run, const Arguments *arguments, gint64 limit,
                                GError **error)
{
    if (!needs_plan(run, error))
        return EXIT_TROUBLE;
    g_autoptr(Playhead) playhead = playhead_new(run);
    playhead_update(playhead);
    g_auto(Bitset) chosen = token_query_run(playhead, arguments->words[0]);
    gint64 count = 0;
    BITSET_FOR_EACH (id, &chosen)
        bitset_put(&chosen, id, ++count <= limit || limit <= 0);
    print_tokens(playhead, &chosen, arguments->format);
    return count > 0 ? EXIT_FINE : EXIT_NOTHING_FOUND;
}

static const char *explain_no_match(const char *query)
{
    return g_regex_match_simple("\\b(name|from|to|module):\\w+(\\s|$)", query, G_REGEX_CASELESS, 0)
               ? "No delivery matches. A name must match as a whole; * stands for any text."
               : "No delivery matches.";
}

ExitStatus run_search(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    g_auto(Found) found = {0};
    gint64 limit = 0;
    gboolean lines = FALSE;
    g_autofree char *sort = NULL;
    const GOptionEntry options[] = {
        {"limit", 0, 0, G_OPTION_ARG_INT64, &limit, "Stop after this many matches", "N"},
        {"sort", 0, 0, G_OPTION_ARG_STRING, &sort,
         "List the deliveries by line, or by when they were sent", "line|sent"},
        {"lines", 0, 0, G_OPTION_ARG_NONE, &lines,
         "Search all the log's lines for text or a /regular expression/", NULL},
        {0},
    };
    if (!arguments_parse(&arguments, command, options, argc, argv, error))
        return EXIT_TROUBLE;
    const bool live = arguments_are_live(&arguments);
    if (sort && !g_str_equal(sort, "line") && !g_str_equal(sort, "sent"))
        return usage_error(error, "--sort takes line or sent.");
    if (sort && (live || lines))
        return usage_error(error, "--sort orders the deliveries of finished logs only.");
    if (lines)
        return search_lines(&arguments, limit, error);
    found.workspace = open_logs(&arguments, arguments.words + 1, error);
    found.matches =
        found.workspace ? compile_query(found.workspace->run, arguments.words[0], error) : NULL;
    if (!found.matches || (!live && !finish_loading(found.workspace, "Searching", error)))
        return EXIT_TROUBLE;
    if (!live && query_lists_tokens(found.workspace->run, arguments.words[0]))
        return search_tokens(found.workspace->run, &arguments, limit, error);
    if (query_subject(arguments.words[0]) == SUBJECT_TOKENS)
        return usage_error(
            error,
            "Tokens are searched in finished logs; \"runview plan --follow\" follows a plan.");
    g_auto(Output) output = output_new(found.workspace->run, arguments.format, limit);
    output.by_sending =
        sort ? g_str_equal(sort, "sent")
             : !live && arguments.format == FORMAT_TEXT && output.run->sources->len > 1;
    if (!(live ? follow_logs(found.workspace, print_ended, &(LiveSearch){&output, found.matches},
                             error)
               : print_matches(&output, found.matches, true, error)))
        return EXIT_TROUBLE;
    if (output.count == 0 && !live)
        hint(explain_no_match(arguments.words[0]));
    return output.count > 0 ? EXIT_FINE : EXIT_NOTHING_FOUND;
}
