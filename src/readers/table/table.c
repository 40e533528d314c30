#include "readers/table/table.h"

#include "model/traits.h"
#include "readers/oddity.h"
#include "readers/table/cell.h"
#include "readers/table/last_row.h"
#include "readers/table/nights.h"

/* What an `id` of the table stands for. */
typedef struct {
    DeliveryId delivery;
    guint waiting; /* one more than the index of its entry, while that waits */
    bool seen, missed;
} Identity;

struct Table {
    Run *run;
    const LoadOptions *options;
    SourceClock clock;
    EntryReader reader;
    Nights nights;
    RowOrder order;
    GArray *identities; /* by id */
    GArray *waiting;    /* of Entry: every row since one whose parent has not come */
    guint missed_count;
    DeliveryId previous;
    Oddity orphans;
    bool is_exported; /* a search leaves out the parents that do not match */
    bool warned_of_order;
};

Table *table_new(Run *run, SourceId source, const LoadOptions *options)
{
    const Table table = {.run = run,
                         .options = options,
                         .clock = source_clock_new(run, source),
                         .reader = {run, symbols_new(NULL), symbols_new(NULL)},
                         .identities = g_array_new(FALSE, TRUE, sizeof(Identity)),
                         .waiting = g_array_new(FALSE, FALSE, sizeof(Entry))};
    return g_memdup2(&table, sizeof table);
}

void table_set_source(Table *table, SourceId source)
{
    table->clock.source = source;
}

static Identity *identity_of(const Table *table, Symbol id)
{
    return &g_array_index(table->identities, Identity, id);
}

/* A stage without a time is drawn at the one before it, or else at the first that has one. */
static void place_stages(Table *table, const Entry *entry, Moment moments[STAGE_COUNT])
{
    table->clock.expects_new_day = entry->begins_day;
    table->clock.expects_wild_start = entry->begins_wild;
    Moment known = source_clock_read(&table->clock, entry_first_time(entry), entry->line);
    moments[STAGE_SENT] =
        entry->times[STAGE_SENT].time == NANOS_UNKNOWN ? moment_beside(known, entry->line) : known;
    for (Stage stage = STAGE_STARTED; stage < STAGE_COUNT; stage++) {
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
    if (moments[STAGE_ENDED].timed)
        stretch_note_handler(&table->clock.stretch, entry->route.to);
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
            if (entry->parent_is_later && !parent)
                oddity_note(&table->orphans, entry->line);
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
        if (cell_is_timed_word(word, "start@", &time) || cell_is_timed_word(word, "end@", &time))
            source_clock_read(&table->clock, time, row->line);
        /* Another program's column of this name is ignored, like any other. */
        if (!module_event_read(run, word, &event, &time))
            continue;
        if (time.time != NANOS_UNKNOWN || run->axis == AXIS_ORDER)
            event.position = source_clock_read(&table->clock, time, row->line).position;
        g_array_append_val(run->module_events, event);
    }
}

static Cut judge_last_row(const Table *table, const TableRow *row)
{
    const Run *run = table->run;
    const GArray *waiting = table->waiting;
    bool is_like = false;
    for (guint i = 0; i < run->routes->len && !is_like; i++)
        is_like = last_row_may_have_cut_name(row, run, &g_array_index(run->routes, Route, i));
    for (guint i = 0; i < waiting->len && !is_like; i++)
        is_like = last_row_may_have_cut_name(row, run, &g_array_index(waiting, Entry, i).route);
    return is_like ? CUT_POSSIBLE : last_row_judge_time(row, &table->order);
}

void table_add(Table *table, const TableRow *row)
{
    const Cut cut = row->open_cell ? judge_last_row(table, row) : CUT_UNSEEN;
    if (cut == CUT_EVIDENT) {
        run_reject_line(table->run, row->line,
                        "This row seems to be cut off. If it is whole, end it with a newline.");
        return;
    }
    Entry entry;
    if (!entry_read(&table->reader, row, &entry))
        return;
    if (cut == CUT_POSSIBLE)
        run_warn(
            table->run, row->line,
            "This row has no newline, and its last cell may be cut off. It is read as written.");
    row_order_note(&table->order, row, &entry);
    entry.route.source = table->clock.source;
    table->is_exported = column_set_has(row->columns, COLUMN_INFERRED);
    g_array_set_size(table->identities, symbols_count(table->reader.ids) + 1);
    GArray *waiting = table->waiting;
    nights_note(&table->nights, table->run,
                waiting->len > 0 ? &g_array_index(waiting, Entry, waiting->len - 1) : NULL, &entry);
    if (entry.parent_id != SYMBOL_NONE)
        find_parent(table, &entry);
    if (entry.enclosing_id != SYMBOL_NONE)
        await_row(table, identity_of(table, entry.enclosing_id));
    add_changes(table, row);
    g_array_append_val(waiting, entry);
    Identity *identity = identity_of(table, entry.id);
    table->missed_count -= identity->missed;
    *identity = (Identity){.waiting = waiting->len, .seen = true};
    if (table->missed_count == 0 && !table->nights.is_undecided)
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
    if (!table->is_exported)
        oddity_report(table->orphans, table->run,
                      "This row's parent is not the id of any row that was read");
    const bool fits = source_clock_finish(&table->clock, error);
    symbols_free(table->reader.ids);
    symbols_free(table->reader.odd_outcomes);
    g_array_unref(table->identities);
    g_array_unref(table->waiting);
    g_free(table);
    return fits;
}
