#include "analysis/rules/habits.h"

#include "analysis/sending_order.h"
#include "base/progress.h"

Habits *habits_new(void)
{
    Habits *habits = g_new0(Habits, 1);
    habits->names = symbols_new(NULL);
    for (HabitKind kind = 0; kind < HABIT_KIND_COUNT; kind++)
        habits->tables[kind] = symbols_new(g_free);
    return habits;
}

void habits_free(Habits *habits)
{
    symbols_free(habits->names);
    for (HabitKind kind = 0; kind < HABIT_KIND_COUNT; kind++)
        symbols_free(habits->tables[kind]);
    g_free(habits);
}

Habit *habits_get(const Habits *habits, HabitKind kind, Symbol first, Symbol second)
{
    const Symbol pair[] = {first, second};
    Symbols *table = habits->tables[kind];
    void **habit =
        symbols_value(table, symbols_intern(table, (Text){(const char *)pair, sizeof pair}));
    if (!*habit)
        *habit = g_memdup2(&(Habit){.first = first, .second = second}, sizeof(Habit));
    return *habit;
}

static void spread_add(Spread *spread, Nanos duration)
{
    if (duration == NANOS_UNKNOWN)
        return;
    spread->least = spread->count == 0 ? duration : MIN(spread->least, duration);
    spread->most = MAX(spread->most, duration);
    spread->sum += (double)duration;
    spread->count++;
}

static Nanos between(Nanos from, Nanos to)
{
    return from == NANOS_UNKNOWN || to == NANOS_UNKNOWN ? NANOS_UNKNOWN : to - from;
}

/* The time since the habit was last seen in this run. */
static Nanos mark_time(const Habits *habits, Habit *habit, Nanos time)
{
    const Nanos gap =
        habit->last_run == habits->runs ? between(habit->last_time, time) : NANOS_UNKNOWN;
    habit->last_time = time;
    habit->last_run = habits->runs;
    habit->count++;
    return gap;
}

typedef struct {
    Habits *habits;
    const Run *run;
    Symbol *names;     /* the habits' symbol for each of the run's */
    DeliveryId *roots; /* by id less the forgotten ones */
} Observer;

static void observe_chain(const Observer *observer, DeliveryId cause, DeliveryId effect,
                          bool is_direct)
{
    const Run *run = observer->run;
    Habit *chain =
        habits_get(observer->habits, HABIT_CHAIN, observer->names[run_route(run, cause)->name],
                   observer->names[run_route(run, effect)->name]);
    chain->count++;
    chain->last_sender = observer->names[run_route(run, effect)->from];
    chain->is_direct |= is_direct;
    spread_add(&chain->durations,
               between(run_time(run, cause, STAGE_SENT), run_time(run, effect, STAGE_SENT)));
}

static void observe_sending(const Observer *observer, DeliveryId id)
{
    const Run *run = observer->run;
    const Route *route = run_route(run, id);
    Habit *rhythm = habits_get(observer->habits, HABIT_RHYTHM, observer->names[route->name],
                               observer->names[route->from]);
    spread_add(&rhythm->durations,
               mark_time(observer->habits, rhythm, run_time(run, id, STAGE_SENT)));
    const DeliveryId parent = delivery_parent(&run->deliveries, id);
    const DeliveryId root = observer->roots[id - run->deliveries.forgotten];
    rhythm->is_caused |= parent != DELIVERY_NONE;
    if (parent != DELIVERY_NONE)
        observe_chain(observer, parent, id, true);
    if (root != id && root != parent)
        observe_chain(observer, root, id, false);
}

static void observe_delivery(const Observer *observer, DeliveryId id)
{
    const Run *run = observer->run;
    const Route *route = run_route(run, id);
    const Symbol name = observer->names[route->name];
    const Symbol sender = observer->names[route->from];
    const Nanos took = run_elapsed(run, id, STAGE_STARTED, STAGE_ENDED);
    Habit *handling =
        habits_get(observer->habits, HABIT_HANDLING, name, observer->names[route->to]);
    handling->count++;
    spread_add(&handling->durations, took);
    spread_add(&handling->waits, run_queued(run, id));

    Habit *arrivals = habits_get(observer->habits, HABIT_ARRIVALS, SYMBOL_NONE, handling->second);
    if (arrivals->count < ARRIVALS_KEPT)
        arrivals->names[arrivals->count] = name;
    const DeliveryId root = observer->roots[id - run->deliveries.forgotten];
    const Symbol source = observer->names[run_route(run, root)->from];
    arrivals->has_several_sources |= arrivals->count > 0 && arrivals->last_source != source;
    arrivals->last_source = source;
    const bool changes_sender = arrivals->count > 0 && arrivals->last_sender != sender;
    const Nanos gap = mark_time(observer->habits, arrivals, run_time(run, id, STAGE_SENT));
    if (changes_sender)
        spread_add(&arrivals->durations, gap);
    arrivals->has_several_senders |= changes_sender;
    arrivals->last_sender = sender;
    arrivals->longest_handler = MAX(arrivals->longest_handler, took);
    observer->habits->outcomes[delivery_outcome(&run->deliveries, id)] = true;
}

void habits_observe(Habits *habits, const Run *run)
{
    const Deliveries *all = &run->deliveries;
    g_autofree Symbol *names = g_new0(Symbol, symbols_count(run->symbols) + 1);
    g_autofree DeliveryId *roots = g_new(DeliveryId, deliveries_kept(all) + 1);
    for (Symbol symbol = 1; symbol <= symbols_count(run->symbols); symbol++)
        names[symbol] = symbols_intern(habits->names, run_text(run, symbol));
    for (SourceId source = 0; source < run->sources->len; source++)
        habits->tick = MAX(habits->tick, run_source(run, source)->tick);
    FOR_EACH_DELIVERY (id, all) {
        const DeliveryId parent = delivery_parent(all, id);
        roots[id - all->forgotten] =
            parent != DELIVERY_NONE && parent < id ? roots[parent - all->forgotten] : id;
    }
    habits->runs++;
    const Observer observer = {habits, run, names, roots};
    g_autoptr(GArray) order = run_sending_order(run);
    progress_stage(0.4);
    for (uint32_t i = 0; i < deliveries_kept(all) && progress_report(i, deliveries_kept(all));
         i++) {
        const DeliveryId id = run_nth_sent(run, order, i);
        if (!run_lists(run, id))
            continue;
        if (delivery_send(all, id) == id)
            observe_sending(&observer, id);
        observe_delivery(&observer, id);
    }
}
