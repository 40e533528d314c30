/* A run's deliveries sorted into streams and inboxes, and the scales by which the detectors judge
 * them. Lengths are differences of positions: times to within a tick, or lines if there are none.
 */
#pragma once

#include "analysis/findings/horizon.h"
#include "analysis/stand_in.h"

/* Ids in order of sending. */
typedef struct {
    DeliveryId *ids;
    uint32_t count;
} IdList;

/* How many levels of enclosing slices the detectors look through. */
enum { SURVEY_NESTING_LIMIT = 64 };

#define LONGEST_START_UP (5 * NANOS_SECOND)

typedef struct Stream Stream;

/* One message on its way from one sender to one receiver, in one log. */
struct Stream {
    uint32_t index;
    Symbol name, from, to;
    SourceId log;
    bool is_incomplete; /* see Route */
    bool is_query;
    bool is_step; /* slices within or beside other handling, which are no messages */
    IdList sent;
    uint32_t finished, with_parent;
    Nanos longest;        /* from sending to the end, of those that finished */
    bool sender_goes_on;  /* a handler has ended before its query was answered */
    const Stream *parent; /* whose handler sent most of them; NULL for a source */
    Stream *fullest;      /* of the streams of this message and sender */
    Stream *next_copy;    /* links those, in a ring */
};

/* The handler of one stream sent messages of another. */
typedef struct {
    uint32_t parent, child, count;
} StreamLink;

/* Logs that are read together may end at different times. */
typedef struct {
    Nanos sources; /* the last sending that no handler caused */
    Nanos traffic; /* the last event of any delivery */
} LogEnd;

typedef struct {
    const Run *run;
    Horizon horizon;
    bool timed;
    Interval period;
    Nanos tick;
    Nanos noise;          /* a delay that clocks and schedulers cause in any healthy system */
    Nanos least_patience; /* nothing is overdue sooner */
    Nanos start_up;       /* the position up to which the system is still starting */
    Nanos shut_down;      /* how long it may take to stop */
    LogEnd *log_ends;     /* by SourceId */
    double rare;          /* the chance below which one test's result is no accident */

    Stream *streams;
    uint32_t stream_count, longest_stream;
    uint32_t *stream_of_route;
    GArray *links;   /* of StreamLink */
    IdList *inboxes; /* by the receiver's symbol */
    uint32_t symbol_limit;
    GArray *wild;         /* of DeliveryId: those whose time of sending is wild */
    GArray *events;       /* the run's ModuleEvents, with stand-ins for wild times */
    GArray *unwell;       /* of DeliveryId: those that went wrong or are still open */
    GHashTable *stuck_on; /* a delivery to the last query of its handler that got no reply */
    Nanos *blocked;       /* by id less the forgotten: how long its handler waited for replies */
    DeliveryId *id_storage;
} Survey;

/* Borrows the run, which must not change. */
Survey *survey_new(const Run *run, const Horizon *horizon);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

static inline Stream *survey_stream(const Survey *survey, DeliveryId id)
{
    return &survey->streams[survey->stream_of_route[delivery_route(&survey->run->deliveries, id)]];
}

static inline Nanos survey_at(const Survey *survey, DeliveryId id, Stage stage)
{
    const Nanos position = delivery_position(&survey->run->deliveries, id, stage);
    return G_UNLIKELY(position < survey->run->extent.start || position > survey->run->extent.end) &&
                   position_is_wild(survey->run, position)
               ? stand_in_for_stage(survey->run, id, stage)
               : position;
}

static inline Nanos survey_sent(const Survey *survey, DeliveryId id)
{
    return survey_at(survey, id, STAGE_SENT);
}

/* Like span_whole. */
Interval survey_whole(const Survey *survey, DeliveryId id);

/* Like span_blocks_sender. Most queries do, so one whose end is wild is taken to. */
bool survey_blocks_sender(const Survey *survey, DeliveryId query);

static inline Outcome survey_outcome(const Survey *survey, DeliveryId id)
{
    return delivery_outcome(&survey->run->deliveries, id);
}

/* From one stage to a later one, or NANOS_UNKNOWN if either is missing or its time is wild. */
static inline Nanos survey_between(const Survey *survey, DeliveryId id, Stage from, Stage to)
{
    const Run *run = survey->run;
    const Nanos start = delivery_position(&run->deliveries, id, from);
    const Nanos end = delivery_position(&run->deliveries, id, to);
    const bool logged = !survey->timed || (delivery_is_timed(&run->deliveries, id, from) &&
                                           delivery_is_timed(&run->deliveries, id, to));
    return logged && start >= run->extent.start && end >= start && end <= run->extent.end
               ? end - start
               : NANOS_UNKNOWN;
}

/* Lengths that overlap can add up to more than any run lasts, so their sum stops at the limit. */
static inline Nanos lengths_sum(Nanos sum, Nanos length)
{
    return MIN(sum + MIN(length, NANOS_LIMIT), NANOS_LIMIT);
}

static inline Nanos survey_blocked(const Survey *survey, DeliveryId id)
{
    return survey->blocked[id - survey->run->deliveries.forgotten];
}

static inline DeliveryId survey_stuck_on(const Survey *survey, DeliveryId id)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(survey->stuck_on, GUINT_TO_POINTER(id)));
}

/* The index of the first that was sent at or after the position; may be the count. */
uint32_t survey_find(const Survey *survey, IdList list, Nanos position);

/* When the source sent the message that led to this one. Queues on the way do not move that. */
Nanos survey_origin(const Survey *survey, DeliveryId id);

/* The horizon, for one of the logs. */
Horizon survey_horizon_of(const Survey *survey, SourceId log);

/* Whether the system had begun to stop by then. */
bool survey_is_stopping(const Survey *survey, SourceId log, Nanos position);

/* How long a delivery may stay open before it is overdue, or NANOS_UNKNOWN if nothing tells. */
Nanos survey_patience(const Survey *survey, const Stream *stream);
