#include "analysis/findings/survey.h"

#include "analysis/sending_order.h"
#include "analysis/spans.h"
#include "base/bisect.h"
#include "base/time_sort.h"

#define LEAST_NOISE (25 * NANOS_MILLISECOND)
#define LONGEST_SHUT_DOWN (10 * NANOS_SECOND)
#define LONGEST_DRAINING (5 * NANOS_MINUTE)
#define FIRST_REPLY_PATIENCE (3 * NANOS_SECOND)

/* The share of healthy runs in which some statistical test may raise an alarm. */
#define FALSE_ALARM_RATE 0.01

/* A stream with a smaller share of parents has a timer of its own; they were inferred by chance. */
#define DERIVED_SHARE 0.9

/* A handler that sends more than this of one message runs a loop of its own. */
enum { MOST_CHILDREN = 16 };

enum { NOISE_TICKS = 5, PATIENCE_IN_NOISE = 10, TESTS_PER_STREAM = 3, LEAST_HISTORY = 3 };

static uint32_t number_of(Symbols *table, const uint32_t *key, size_t words)
{
    return symbols_intern(table, (Text){(const char *)key, words * sizeof *key}) - 1;
}

static void make_streams(Survey *survey)
{
    const Run *run = survey->run;
    Symbols *streams = symbols_new(NULL);
    Symbols *messages = symbols_new(NULL);
    survey->streams = g_new0(Stream, run->routes->len + 1);
    survey->stream_of_route = g_new(uint32_t, run->routes->len + 1);
    for (RouteId id = 0; id < run->routes->len; id++) {
        const Route *route = &g_array_index(run->routes, Route, id);
        const uint32_t key[] = {route->name, route->from,
                                run_source(run, route->source)->first_piece, route->expects_reply,
                                route->to};
        const uint32_t index = survey->stream_of_route[id] = number_of(streams, key, 5);
        if (index < survey->stream_count)
            continue;
        Stream *stream = &survey->streams[survey->stream_count++];
        *stream = (Stream){.index = index,
                           .name = route->name,
                           .from = route->from,
                           .to = route->to,
                           .log = key[2],
                           .is_query = route->expects_reply != 0,
                           .is_incomplete = route->is_incomplete != 0,
                           .next_copy = stream};
        Stream **first = (Stream **)symbols_value(messages, number_of(messages, key, 4) + 1);
        *first = *first ? *first : stream;
        stream->next_copy = (*first)->next_copy;
        (*first)->next_copy = stream;
    }
    symbols_free(streams);
    symbols_free(messages);
}

static bool is_surveyed(const Survey *survey, DeliveryId id)
{
    const Nanos sent = survey_sent(survey, id);
    return sent >= survey->period.start && sent <= survey->period.end;
}

static void make_room(Survey *survey)
{
    const Deliveries *all = &survey->run->deliveries;
    FOR_EACH_DELIVERY (id, all) {
        Stream *stream = survey_stream(survey, id);
        stream->sent.count++;
        if (stream->from == SYMBOL_NONE)
            stream->is_step |= delivery_enclosing(all, id) != DELIVERY_NONE ||
                               run_route(survey->run, id)->in_background;
    }
    DeliveryId *next = survey->id_storage = g_new(DeliveryId, 2 * (size_t)deliveries_kept(all) + 1);
    for (Stream *stream = survey->streams; stream < survey->streams + survey->stream_count;
         stream++) {
        const uint32_t count = stream->sent.count;
        survey->longest_stream = MAX(survey->longest_stream, count);
        survey->inboxes[stream->to].count += count;
        stream->sent = (IdList){next, 0};
        next += count;
    }
    for (Symbol module = 0; module < survey->symbol_limit; module++) {
        const uint32_t count = survey->inboxes[module].count;
        survey->inboxes[module] = (IdList){next, 0};
        next += count;
    }
}

typedef struct {
    Symbols *numbers;
    uint32_t *latest; /* by child stream: its last link's index plus one */
} LinkTable;

static void count_link(Survey *survey, LinkTable *table, const Stream *parent, const Stream *child)
{
    uint32_t *latest = &table->latest[child->index];
    if (*latest == 0 ||
        g_array_index(survey->links, StreamLink, *latest - 1).parent != parent->index) {
        *latest = number_of(table->numbers, (uint32_t[]){parent->index, child->index}, 2) + 1;
        if (*latest > survey->links->len)
            g_array_append_vals(survey->links, &(StreamLink){parent->index, child->index, 0}, 1);
    }
    g_array_index(survey->links, StreamLink, *latest - 1).count++;
}

static void note_query(Survey *survey, Stream *stream, DeliveryId query, DeliveryId parent)
{
    const Deliveries *all = &survey->run->deliveries;
    const Nanos wait = survey_between(survey, query, STAGE_SENT, STAGE_ENDED);
    if (survey_outcome(survey, query) != OUTCOME_REPLIED)
        g_hash_table_insert(survey->stuck_on, GUINT_TO_POINTER(parent), GUINT_TO_POINTER(query));
    else if (!survey_blocks_sender(survey, query))
        stream->sender_goes_on = true;
    if (wait == NANOS_UNKNOWN || !survey_blocks_sender(survey, query))
        return;
    for (uint32_t depth = 0; parent != DELIVERY_NONE && depth < SURVEY_NESTING_LIMIT; depth++) {
        Nanos *blocked = &survey->blocked[parent - all->forgotten];
        *blocked = lengths_sum(*blocked, wait);
        parent = delivery_enclosing(all, parent);
    }
}

static void take_in(Survey *survey, LinkTable *links, DeliveryId id)
{
    Stream *stream = survey_stream(survey, id);
    IdList *inbox = &survey->inboxes[stream->to];
    g_assert(stream->sent.ids && inbox->ids);
    stream->sent.ids[stream->sent.count++] = id;
    if (!stream->is_step)
        inbox->ids[inbox->count++] = id;
    Nanos *end = &survey->log_ends[stream->log].traffic;
    *end = MAX(*end, MAX(survey_sent(survey, id), survey_at(survey, id, STAGE_ENDED)));
    const Outcome outcome = survey_outcome(survey, id);
    if (outcome == OUTCOME_OPEN || outcome_is_fault(outcome)) {
        g_array_append_val(survey->unwell, id);
    } else {
        stream->finished++;
        stream->longest = MAX(stream->longest, survey_between(survey, id, STAGE_SENT, STAGE_ENDED));
    }
    const DeliveryId parent = delivery_parent(&survey->run->deliveries, id);
    if (parent == DELIVERY_NONE)
        return;
    stream->with_parent++;
    count_link(survey, links, survey_stream(survey, parent), stream);
    if (stream->is_query)
        note_query(survey, stream, id, parent);
}

/* Notes those that were sent at a wild time, and returns them by their stand-ins, as Dated. */
static GArray *find_wild_sends(Survey *survey)
{
    const Run *run = survey->run;
    GArray *sends = g_array_new(FALSE, FALSE, sizeof(Dated));
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        if (!position_is_wild(run, delivery_position(&run->deliveries, id, STAGE_SENT)))
            continue;
        g_array_append_val(survey->wild, id);
        if (is_surveyed(survey, id))
            g_array_append_vals(sends, &(Dated){survey_sent(survey, id), id}, 1);
    }
    time_sort(sends);
    return sends;
}

static void take_in_all(Survey *survey)
{
    const Run *run = survey->run;
    g_autoptr(GArray) order = run_sending_order(run);
    g_autoptr(GArray) wild = find_wild_sends(survey);
    g_autofree uint32_t *latest = g_new0(uint32_t, survey->stream_count + 1);
    LinkTable links = {symbols_new(NULL), latest};
    guint taken = 0;
    for (uint32_t i = 0; i < deliveries_kept(&run->deliveries); i++) {
        const DeliveryId id = run_nth_sent(run, order, i);
        const Nanos sent = delivery_position(&run->deliveries, id, STAGE_SENT);
        if (sent < survey->period.start || sent > survey->period.end)
            continue;
        for (; taken < wild->len && g_array_index(wild, Dated, taken).time < sent; taken++)
            take_in(survey, &links, g_array_index(wild, Dated, taken).item);
        take_in(survey, &links, id);
    }
    for (; taken < wild->len; taken++)
        take_in(survey, &links, g_array_index(wild, Dated, taken).item);
    symbols_free(links.numbers);
}

static GArray *events_of(const Run *run)
{
    GArray *events = g_array_copy(run->module_events);
    for (guint i = 0; i < events->len; i++) {
        ModuleEvent *event = &g_array_index(events, ModuleEvent, i);
        event->position = stand_in_for_event(run, event);
    }
    return events;
}

static void choose_parents(Survey *survey)
{
    g_autofree uint32_t *most = g_new0(uint32_t, survey->stream_count + 1);
    for (guint i = 0; i < survey->links->len; i++) {
        const StreamLink *link = &g_array_index(survey->links, StreamLink, i);
        Stream *child = &survey->streams[link->child];
        if (link->count > most[link->child] &&
            child->with_parent >= DERIVED_SHARE * child->sent.count &&
            link->count <= MOST_CHILDREN * survey->streams[link->parent].sent.count) {
            most[link->child] = link->count;
            child->parent = &survey->streams[link->parent];
        }
    }
}

/* In a loop of handlers that keep each other going, one stream stands in for the source. */
static void open_loops(Survey *survey)
{
    g_autofree uint32_t *walks = g_new0(uint32_t, survey->stream_count + 1);
    for (uint32_t walk = 1; walk <= survey->stream_count; walk++) {
        const Stream *stream = &survey->streams[walk - 1];
        for (; stream && walks[stream->index] == 0; stream = stream->parent)
            walks[stream->index] = walk;
        if (stream && walks[stream->index] == walk)
            survey->streams[stream->index].parent = NULL;
    }
}

static void choose_fullest(Stream *first)
{
    Stream *fullest = first;
    for (Stream *copy = first->next_copy; copy != first; copy = copy->next_copy) {
        if (copy->sent.count > fullest->sent.count)
            fullest = copy;
    }
    for (Stream *copy = first; !copy->fullest; copy = copy->next_copy)
        copy->fullest = fullest;
}

/* Queues may drain long after the sources have stopped. */
static void find_log_ends(Survey *survey)
{

    for (uint32_t i = 0; i < survey->stream_count; i++) {
        const Stream *stream = &survey->streams[i];
        Nanos *end = &survey->log_ends[stream->log].sources;
        if (stream->sent.count > 0 && !stream->parent)
            *end = MAX(*end, survey_sent(survey, stream->sent.ids[stream->sent.count - 1]));
    }
}

/* One long job that goes on when all else is over does not make the rest a start-up. */
static Nanos active_length(const Survey *survey)
{
    const Interval period = survey->period;
    Nanos last = NANOS_UNKNOWN;
    const Deliveries *all = &survey->run->deliveries;
    for (DeliveryId id = all->count; delivery_exists(all, id); id--) {
        last = is_surveyed(survey, id) ? MAX(last, survey_sent(survey, id)) : last;
        if (last >= period.end - LONGEST_DRAINING)
            break;
    }
    const bool lingers =
        survey->timed && last != NANOS_UNKNOWN && last < period.end - LONGEST_DRAINING;
    return (lingers ? last : period.end) - period.start;
}

static void set_scales(Survey *survey)
{
    const Interval period = survey->period;
    const Nanos length = period.start <= period.end ? active_length(survey) : 0;
    survey->tick = run_tick(survey->run);
    survey->noise = MAX(NOISE_TICKS * survey->tick, LEAST_NOISE);
    survey->least_patience = PATIENCE_IN_NOISE * survey->noise;
    survey->start_up = length > 0 ? period.start + MIN(length / 20, LONGEST_START_UP) : 0;
    survey->shut_down = MIN(length / 10, LONGEST_SHUT_DOWN);
    survey->rare = FALSE_ALARM_RATE / (TESTS_PER_STREAM * MAX(survey->stream_count, 1));
}

Survey *survey_new(const Run *run, const Horizon *horizon)
{
    Survey *survey = g_new(Survey, 1);
    const uint32_t symbol_limit = symbols_count(run->symbols) + 1;
    *survey = (Survey){
        .run = run,
        .horizon = *horizon,
        .timed = run->axis == AXIS_TIME,
        .period = run_period(run),
        .links = g_array_new(FALSE, FALSE, sizeof(StreamLink)),
        .inboxes = g_new0(IdList, symbol_limit),
        .symbol_limit = symbol_limit,
        .wild = g_array_new(FALSE, FALSE, sizeof(DeliveryId)),
        .events = events_of(run),
        .unwell = g_array_new(FALSE, FALSE, sizeof(DeliveryId)),
        .stuck_on = g_hash_table_new(NULL, NULL),
        .blocked = g_new0(Nanos, deliveries_kept(&run->deliveries) + 1),
    };
    survey->log_ends = g_new(LogEnd, run->sources->len + 1);
    for (SourceId log = 0; log < run->sources->len; log++)
        survey->log_ends[log] = (LogEnd){survey->period.start, survey->period.start};
    make_streams(survey);
    set_scales(survey);
    make_room(survey);
    take_in_all(survey);
    choose_parents(survey);
    open_loops(survey);
    for (uint32_t i = 0; i < survey->stream_count; i++) {
        if (!survey->streams[i].fullest)
            choose_fullest(&survey->streams[i]);
    }
    find_log_ends(survey);
    return survey;
}

void survey_free(Survey *survey)
{
    g_free(survey->log_ends);
    g_free(survey->streams);
    g_free(survey->stream_of_route);
    g_array_unref(survey->links);
    g_free(survey->inboxes);
    g_array_unref(survey->wild);
    g_array_unref(survey->events);
    g_array_unref(survey->unwell);
    g_hash_table_unref(survey->stuck_on);
    g_free(survey->blocked);
    g_free(survey->id_storage);
    g_free(survey);
}

Interval survey_whole(const Survey *survey, DeliveryId id)
{
    return interval_until(survey_sent(survey, id), survey_at(survey, id, STAGE_ENDED));
}

bool survey_blocks_sender(const Survey *survey, DeliveryId query)
{
    const Deliveries *all = &survey->run->deliveries;
    const DeliveryId parent = delivery_parent(all, query);
    return span_blocks_sender(all, query) ||
           (parent != DELIVERY_NONE &&
            (position_is_wild(survey->run, span_whole(all, query).end) ||
             position_is_wild(survey->run, delivery_position(all, parent, STAGE_ENDED))));
}

uint32_t survey_find(const Survey *survey, IdList list, Nanos position)
{
    uint32_t low = 0;
    BISECT(low, list.count, middle, survey_sent(survey, list.ids[middle]) < position);
    return low;
}

Nanos survey_origin(const Survey *survey, DeliveryId id)
{
    const Deliveries *all = &survey->run->deliveries;
    for (const Stream *stream = survey_stream(survey, id);
         stream->parent && delivery_parent(all, id) != DELIVERY_NONE; stream = stream->parent)
        id = delivery_parent(all, id);
    return survey_sent(survey, id);
}

Horizon survey_horizon_of(const Survey *survey, SourceId log)
{
    Horizon horizon = survey->horizon;
    if (horizon.final && survey->run->sources->len > 1)
        horizon.logged = horizon.now = MIN(horizon.logged, survey->log_ends[log].traffic);
    return horizon;
}

bool survey_is_stopping(const Survey *survey, SourceId log, Nanos position)
{
    return position >= survey->log_ends[log].sources - survey->shut_down;
}

Nanos survey_patience(const Survey *survey, const Stream *stream)
{
    const Nanos by_history = MAX(5 * MIN(stream->longest, NANOS_LIMIT / 5), survey->least_patience);
    if (stream->finished >= LEAST_HISTORY)
        return by_history;
    return stream->is_query ? MAX(by_history, FIRST_REPLY_PATIENCE) : NANOS_UNKNOWN;
}
