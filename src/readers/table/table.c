#include "readers/table/table.h"

#include "model/traits.h"
#include "readers/record_pattern.h"
#include "readers/table/cell.h"

enum { QUOTED_LENGTH_LIMIT = 60 };

/* What an `id` of the table stands for. */
typedef struct {
    DeliveryId delivery;
    guint waiting; /* one more than the index of its entry, while that waits */
    bool seen, missed;
} Identity;

typedef struct {
    Route route;
    Timestamp times[STAGE_COUNT];
    Outcome outcome;
    Inferred inferred;
    LineNumber line, last_data_line;
    PayloadSpan data;
    Symbol id, parent_id, enclosing_id, reason;
    guint waiting_parent; /* as in Identity */
    Timestamp until;      /* where a lost message is drawn to */
    bool parent_is_later, taken, unstarted;
    DeliveryId parent, delivery;
} Entry;

struct Table {
    Run *run;
    const LoadOptions *options;
    SourceClock clock;
    Symbols *ids, *odd_outcomes;
    GArray *identities; /* by id */
    GArray *waiting;    /* of Entry: every row since one whose parent has not come */
    guint missed_count;
    DeliveryId previous;
    bool warned_of_order;
};

static const char *const column_names[COLUMN_COUNT] = {
    "id",    "parent",  "kind",     "name",      "from",   "to",      "sent", "started",
    "ended", "outcome", "inferred", "enclosing", "traits", "changes", "data"};

bool column_set_suffices(ColumnSet columns)
{
    return column_set_has(columns, COLUMN_NAME) &&
           (column_set_has(columns, COLUMN_FROM) || column_set_has(columns, COLUMN_TO));
}

const char *column_group(const GRegex *regex, Column column)
{
    const bool is_time = column == COLUMN_SENT && !record_regex_has(regex, column_names[column]);
    return is_time ? "time" : column_names[column];
}

ColumnSet column_set_of_groups(const GRegex *regex)
{
    ColumnSet columns = 0;
    for (Column column = 0; column < COLUMN_COUNT; column++)
        columns |= (ColumnSet)record_regex_has(regex, column_group(regex, column)) << column;
    return columns;
}

const char *column_name(Column column)
{
    return column_names[column];
}

Column column_named(Text name)
{
    Column column = 0;
    while (column < COLUMN_COUNT && !cell_is(name, column_names[column]))
        column++;
    return column;
}

Table *table_new(Run *run, SourceId source, const LoadOptions *options)
{
    const Table table = {.run = run,
                         .options = options,
                         .clock = source_clock_new(run, source),
                         .ids = symbols_new(NULL),
                         .odd_outcomes = symbols_new(NULL),
                         .identities = g_array_new(FALSE, TRUE, sizeof(Identity)),
                         .waiting = g_array_new(FALSE, FALSE, sizeof(Entry))};
    return g_memdup2(&table, sizeof table);
}

void table_set_source(Table *table, SourceId source)
{
    table->clock.source = source;
}

static Symbol symbol_of(Symbols *symbols, Text text)
{
    return text.length > 0 ? symbols_intern(symbols, text) : SYMBOL_NONE;
}

static char *quote(Text cell)
{
    GString *quoted = g_string_new("\"");
    text_append_printable(quoted, (Text){cell.bytes, MIN(cell.length, QUOTED_LENGTH_LIMIT)});
    return g_string_free(g_string_append_c(quoted, '"'), FALSE);
}

static bool read_times(const Table *table, const TableRow *row, Entry *entry)
{
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        const Column column = COLUMN_SENT + stage;
        const Text cell = text_trimmed(row->cells[column]);
        entry->times[stage] = TIMESTAMP_NONE;
        if (cell_is_unknown(cell) || timestamp_parse_loosely(cell, &entry->times[stage]))
            continue;
        g_autofree char *quoted = quote(cell);
        if (cell_has_ambiguous_date(cell))
            run_reject_line(table->run, row->line,
                            "The date in %s is ambiguous: such dates may begin with the day or "
                            "with the month. Write YYYY-MM-DD.",
                            quoted);
        else
            run_reject_line(table->run, row->line,
                            "Expected seconds, a time of day or ISO 8601 for %s, not %s.",
                            column_name(column), quoted);
        return false;
    }
    return true;
}

static void warn_of_outcome(const Table *table, const TableRow *row)
{
    const uint32_t known = symbols_count(table->odd_outcomes);
    if (symbols_intern(table->odd_outcomes, row->cells[COLUMN_OUTCOME]) <= known)
        return;
    g_autofree char *quoted = quote(row->cells[COLUMN_OUTCOME]);
    run_warn_of_mistake(table->run, row->line,
                        "The outcome %s is not known, so that of such rows is inferred. Write "
                        "done, replied, unanswered, failed, dropped, lost or open.",
                        quoted);
}

/* A table that does not record ends would otherwise show every message as stuck. */
static void read_outcome(const Table *table, const TableRow *row, Entry *entry)
{
    const Text cell = row->cells[COLUMN_OUTCOME];
    const bool is_query = cell_is(row->cells[COLUMN_KIND], "query");
    const bool is_given = !cell_is_unknown(cell);
    const Outcome given = is_given ? cell_outcome(cell, is_query) : OUTCOME_COUNT;
    if (given != OUTCOME_COUNT) {
        entry->outcome = given;
        if (outcome_is_fault(given) && !cell_is(cell, outcome_name(given)))
            entry->reason = symbol_of(table->run->symbols, cell);
    } else if (entry->times[STAGE_ENDED].time != NANOS_UNKNOWN) {
        entry->outcome = is_query ? OUTCOME_REPLIED : OUTCOME_DONE;
    } else if (!column_set_has(row->columns, COLUMN_ENDED)) {
        entry->outcome = OUTCOME_DONE;
        entry->inferred |= INFERRED_OUTCOME;
    }
    if (is_given && given == OUTCOME_COUNT) {
        entry->inferred |= INFERRED_OUTCOME;
        warn_of_outcome(table, row);
    }
    entry->route.expects_reply =
        is_query || entry->outcome == OUTCOME_REPLIED || entry->outcome == OUTCOME_UNANSWERED;
}

static Symbol id_of(const Table *table, Text cell)
{
    return cell_is_unknown(cell) ? SYMBOL_NONE : symbols_intern(table->ids, cell);
}

static Inferred inferred_of(Text words)
{
    Inferred inferred = INFERRED_NOTHING;
    while (words.length > 0) {
        const Text word = text_take_word(&words);
        for (unsigned bit = 0; bit < INFERRED_FIELD_COUNT; bit++)
            inferred |= (Inferred)cell_is(word, inferred_field_name(bit)) << bit;
    }
    return inferred;
}

/* Whether the word is the prefix and a time. */
static bool read_timed_word(Text word, const char *prefix, Timestamp *time)
{
    return text_starts_with(word, text_of(prefix)) &&
           timestamp_parse(text_skip(word, strlen(prefix)), time);
}

static void read_traits(Text words, Entry *entry)
{
    route_traits_read(&entry->route, words);
    entry->until = TIMESTAMP_NONE;
    while (words.length > 0) {
        const Text word = text_take_word(&words);
        Timestamp time;
        entry->unstarted |= cell_is(word, "unstarted");
        if (read_timed_word(word, "until@", &time))
            entry->until = time;
    }
}

static bool read_entry(Table *table, const TableRow *row, Entry *entry)
{
    const Text *cells = row->cells;
    const bool has_module = cells[COLUMN_FROM].length > 0 || cells[COLUMN_TO].length > 0;
    /* What `search` prints of another format may lack either. */
    const bool is_exported = cells[COLUMN_ID].length > 0 && cells[COLUMN_OUTCOME].length > 0;
    if (!is_exported && (cells[COLUMN_NAME].length == 0 || !has_module)) {
        run_reject_line(table->run, row->line, "This row has %s.",
                        cells[COLUMN_NAME].length == 0 ? "no name" : "neither from nor to");
        return false;
    }
    *entry = (Entry){.inferred = inferred_of(cells[COLUMN_INFERRED]),
                     .line = row->line,
                     .last_data_line = row->last_data_line,
                     .data = row->data};
    if (!read_times(table, row, entry))
        return false;
    read_outcome(table, row, entry);
    Symbols *symbols = table->run->symbols;
    entry->route.kind = symbol_of(symbols, cells[COLUMN_KIND]);
    entry->route.name = symbol_of(symbols, cells[COLUMN_NAME]);
    entry->route.from = symbol_of(symbols, cells[COLUMN_FROM]);
    entry->route.to = symbol_of(symbols, cells[COLUMN_TO]);
    entry->route.source = table->clock.source;
    entry->id = id_of(table, cells[COLUMN_ID]);
    entry->parent_id = id_of(table, cells[COLUMN_PARENT]);
    entry->enclosing_id = id_of(table, cells[COLUMN_ENCLOSING]);
    read_traits(cells[COLUMN_TRAITS], entry);
    g_array_set_size(table->identities, symbols_count(table->ids) + 1);
    return true;
}

static Identity *identity_of(const Table *table, Symbol id)
{
    return &g_array_index(table->identities, Identity, id);
}

/* A stage without a time is drawn at the one before it, or else at the first that has one. */
static void place_stages(Table *table, const Entry *entry, Moment moments[STAGE_COUNT])
{
    Stage first = 0;
    while (first < STAGE_ENDED && entry->times[first].time == NANOS_UNKNOWN)
        first++;
    Moment known = source_clock_read(&table->clock, entry->times[first], entry->line);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (entry->times[stage].time == NANOS_UNKNOWN) {
            moments[stage] = moment_beside(known, entry->line);
            continue;
        }
        moments[stage] = source_clock_read(&table->clock, entry->times[stage], entry->line);
        if (moments[stage].position < known.position && !table->warned_of_order) {
            run_warn(table->run, entry->line,
                     "This row's times run backward, as when clocks disagree. It and others like "
                     "it are kept as written.");
            table->warned_of_order = true;
        }
        known = moments[stage];
    }
    if (entry->until.time != NANOS_UNKNOWN && !moments[STAGE_ENDED].timed)
        moments[STAGE_ENDED] =
            moment_beside(source_clock_read(&table->clock, entry->until, entry->line), entry->line);
    if (table->run->axis == AXIS_ORDER) {
        moments[STAGE_ENDED].position += ORDER_STEP / 2;
        run_extend(table->run, moments[STAGE_ENDED].position);
    }
}

/* The rows of one broadcast stand together, and differ in their receivers. */
static DeliveryId send_of(const Table *table, const Entry *entry, Moment sent)
{
    const Run *run = table->run;
    const Deliveries *all = &run->deliveries;
    if (!delivery_exists(all, table->previous) || !sent.timed ||
        !cell_is(run_text(run, entry->route.kind), "broadcast"))
        return DELIVERY_NONE;
    const DeliveryId send = delivery_send(all, table->previous);
    const Route *first = run_route(run, send);
    const bool same = delivery_exists(all, send) && first->name == entry->route.name &&
                      first->from == entry->route.from && first->to != entry->route.to &&
                      delivery_parent(all, send) == entry->parent &&
                      delivery_position(all, send, STAGE_SENT) == sent.position;
    return same ? send : DELIVERY_NONE;
}

static void deliver(Table *table, Entry *entry)
{
    Run *run = table->run;
    Moment moments[STAGE_COUNT];
    place_stages(table, entry, moments);
    if (!source_clock_admits(&table->clock, table->options, moments[STAGE_SENT]))
        return;
    const DeliveryId id = run_add_delivery(run, &entry->route, moments[STAGE_SENT], entry->parent,
                                           send_of(table, entry, moments[STAGE_SENT]));
    const bool may_not_have_started = entry->unstarted || entry->outcome == OUTCOME_OPEN ||
                                      entry->outcome == OUTCOME_DROPPED ||
                                      entry->outcome == OUTCOME_LOST;
    if (moments[STAGE_STARTED].timed || !may_not_have_started)
        run_set_stage(run, id, STAGE_STARTED, moments[STAGE_STARTED]);
    if (moments[STAGE_ENDED].timed || entry->outcome != OUTCOME_OPEN)
        run_set_stage(run, id, STAGE_ENDED, moments[STAGE_ENDED]);
    deliveries_set_outcome(&run->deliveries, id, entry->outcome);
    deliveries_mark_inferred(&run->deliveries, id, entry->inferred);
    deliveries_set_payload(&run->deliveries, id, entry->data, entry->last_data_line);
    if (entry->reason != SYMBOL_NONE)
        run_add_remark(run, (Remark){id, REMARK_FAILURE_REASON, entry->line, 1, entry->reason});
    table->previous = entry->delivery = id;
}

static Entry *waiting_parent_of(const Table *table, const Entry *entry)
{
    const guint place = entry->parent_is_later ? identity_of(table, entry->parent_id)->waiting
                                               : entry->waiting_parent;
    return place > 0 ? &g_array_index(table->waiting, Entry, place - 1) : NULL;
}

static void nest(const Table *table, const Entry *entry)
{
    Deliveries *all = &table->run->deliveries;
    Identity *outer = identity_of(table, entry->enclosing_id);
    outer->missed = false;
    if (delivery_exists(all, entry->delivery) && delivery_exists(all, outer->delivery) &&
        outer->delivery != entry->delivery &&
        run_route(table->run, outer->delivery)->to == entry->route.to)
        deliveries_set_enclosing(all, entry->delivery, outer->delivery);
}

/* Delivers the rows in order, but each after its ancestors. */
static void release_waiting(Table *table)
{
    GArray *waiting = table->waiting;
    g_autoptr(GPtrArray) lineage = g_ptr_array_new();
    for (guint i = 0; i < waiting->len; i++) {
        for (Entry *entry = &g_array_index(waiting, Entry, i); !entry->taken;) {
            Entry *parent = waiting_parent_of(table, entry);
            entry->taken = true;
            g_ptr_array_add(lineage, entry);
            entry = parent ? parent : entry;
        }
        while (lineage->len > 0) {
            Entry *entry = g_ptr_array_steal_index(lineage, lineage->len - 1);
            const Entry *parent = waiting_parent_of(table, entry);
            entry->parent = parent ? parent->delivery : entry->parent;
            deliver(table, entry);
        }
    }
    for (guint i = 0; i < waiting->len; i++) {
        const Entry *entry = &g_array_index(waiting, Entry, i);
        *identity_of(table, entry->id) = (Identity){.delivery = entry->delivery, .seen = true};
        identity_of(table, entry->parent_id)->missed = false;
    }
    for (guint i = 0; i < waiting->len; i++) {
        if (g_array_index(waiting, Entry, i).enclosing_id != SYMBOL_NONE)
            nest(table, &g_array_index(waiting, Entry, i));
    }
    g_array_set_size(waiting, 0);
    table->missed_count = 0;
}

static void await_row(Table *table, Identity *identity)
{
    table->missed_count += !identity->seen && !identity->missed;
    identity->missed = !identity->seen;
}

static void find_parent(Table *table, Entry *entry)
{
    Identity *parent = identity_of(table, entry->parent_id);
    entry->parent = parent->delivery;
    entry->waiting_parent = parent->waiting;
    entry->parent_is_later = !parent->seen;
    await_row(table, parent);
}

static void add_changes(Table *table, const TableRow *row)
{
    Run *run = table->run;
    for (Text words = text_trimmed(row->cells[COLUMN_CHANGES]); words.length > 0;) {
        ModuleEvent event = {.position = NANOS_UNKNOWN, .line = row->line};
        Timestamp time;
        const Text word = text_take_word(&words);
        if (read_timed_word(word, "start@", &time) || read_timed_word(word, "end@", &time))
            source_clock_read(&table->clock, time, row->line);
        /* Another program's column of this name is ignored, like any other. */
        if (!module_event_read(run, word, &event, &time))
            continue;
        if (time.time != NANOS_UNKNOWN || run->axis == AXIS_ORDER)
            event.position = source_clock_read(&table->clock, time, row->line).position;
        g_array_append_val(run->module_events, event);
    }
}

void table_add(Table *table, const TableRow *row)
{
    Entry entry;
    if (!read_entry(table, row, &entry))
        return;
    if (entry.parent_id != SYMBOL_NONE)
        find_parent(table, &entry);
    if (entry.enclosing_id != SYMBOL_NONE)
        await_row(table, identity_of(table, entry.enclosing_id));
    add_changes(table, row);
    g_array_append_val(table->waiting, entry);
    Identity *identity = identity_of(table, entry.id);
    table->missed_count -= identity->missed;
    *identity = (Identity){.waiting = table->waiting->len, .seen = true};
    if (table->missed_count == 0)
        release_waiting(table);
}

void table_pause(Table *table)
{
    if (table->options->follow || table->options->replay_speed > 0)
        release_waiting(table);
}

bool table_finish(Table *table, GError **error)
{
    release_waiting(table);
    const bool fits = source_clock_finish(&table->clock, error);
    symbols_free(table->ids);
    symbols_free(table->odd_outcomes);
    g_array_unref(table->identities);
    g_array_unref(table->waiting);
    g_free(table);
    return fits;
}
