/* A run: what the modules of a system sent and handled, whatever format recorded it.
 * Readers change it through these functions; everything else reads it. One thread. */
#pragma once

#include "base/symbols.h"
#include "base/timestamp.h"
#include "model/deliveries.h"
#include "model/line_reader.h"

typedef struct Plan Plan;

/* What many deliveries have in common. An unknown module is SYMBOL_NONE. */
typedef struct {
    Symbol kind, name, from, to;
    SourceId source;
    /* These three fill a word, so that the struct has no padding to hash. */
    uint16_t expects_reply;
    uint8_t in_background; /* its handling does not keep the receiver busy */
    uint8_t is_incomplete; /* the log cannot show all such messages, so none counts as missing */
} Route;

/* Appends one of a payload's lines to its text. A payload of one line must come out as a
 * substring of that line: query/sieve.c rules deliveries out by searching the log's own text. */
typedef void PayloadJoiner(GString *payload, Text line, bool last);

/* Turns the bytes of a PayloadSpan into the payload's text, in place. Any thread. */
typedef void PayloadDecoder(GString *payload);

/* One log file. */
typedef struct {
    const char *reader;
    const char *format_title;
    PayloadJoiner *join_payload;
    PayloadDecoder *decode_payload; /* NULL if spans hold the text as it is */
    Nanos tick;                     /* the resolution of its clock */
    Nanos offset;                   /* added to its times */
    SourceId first_piece;           /* itself, unless it continues a rotated log */
    uint32_t output_lines;          /* what the logging program itself printed */
    bool keys_payloads;             /* they may be JSON objects, whose keys name their fields */
    bool holds_plan;
    bool is_chronicle; /* each message is written as it is sent, so a step back is the clock's */
    bool orders_by_id; /* a module's events are in the order of their ids, though its times are not
                        */
    uint32_t explained_lines; /* those of the unread that have a warning of their own */
    uint32_t counted_lines;   /* how many there were when a warning last gave their number */
    uint32_t unread_lines;
    LineNumber first_unread_line, last_unread_line;
} Source;

typedef enum { MODULE_CONNECTED, MODULE_LEFT, MODULE_CRASHED } ModuleChange;

/* Logs give these no time, so the position is that of the line before, if there is one. */
typedef struct {
    Symbol module;
    ModuleChange change;
    Nanos position;
    LineNumber line;
} ModuleEvent;

typedef enum { REMARK_MOVED, REMARK_REPLY_DATA, REMARK_FAILURE_REASON } RemarkKind;

/* Lines about a delivery that few deliveries have. */
typedef struct {
    DeliveryId delivery;
    RemarkKind kind;
    LineNumber line;
    uint32_t line_count;
    Symbol text;
} Remark;

typedef struct {
    const char *warning, *reason; /* among the run's; the reason is the part after the line */
    LineNumber line;
    bool is_unread;
} ListedMistake;

typedef enum {
    AXIS_UNDECIDED,
    AXIS_TIME,
    AXIS_ORDER, /* no times: a position is a line number times ORDER_STEP */
} Axis;

#define ORDER_STEP NANOS_MILLISECOND

enum { JULIAN_DAY_OF_1970 = 719163 };

typedef enum {
    ZONE_UNKNOWN,
    ZONE_FIXED,
    ZONE_LOCAL, /* an epoch clock's, whose captions then follow summer time */
} ZoneKind;

/* Bits for what a time of day needs in order to meet a date. */
typedef enum { CALENDAR_ZONE = 1 << 0, CALENDAR_DAY = 1 << 1 } CalendarParts;

typedef struct {
    Deliveries deliveries;
    Plan *plan; /* NULL unless a log holds one */
    Symbols *symbols;
    LogText *text;
    LineReader *lines;       /* for the thread that owns the run */
    GArray *sources;         /* of Source */
    GArray *routes;          /* of Route */
    Symbols *route_ids;      /* a route's bytes to its id plus one */
    GArray *module_events;   /* of ModuleEvent, by line */
    GArray *remarks;         /* of Remark, by line */
    GPtrArray *warnings;     /* sentences */
    guint told_warnings;     /* so many may have been printed, and cannot be taken back */
    uint32_t mistakes;       /* only the first few have a warning */
    GArray *listed_mistakes; /* of ListedMistake */
    GArray *setting_lines;   /* of LineNumber: those about no delivery that an excerpt needs */
    GHashTable *field_names; /* a message's name to the GStrv that names its payload's fields */
    Axis axis;
    bool counts_steps; /* AXIS_ORDER counts logical steps, and not lines */
    ClockKind clock;   /* that of the first log with times */
    Nanos midnight;    /* where the first day begins on the axis; 0 unless times are epoch */
    Interval asked;    /* the times that the user asked for, ends included */
    Nanos first_time;  /* gives a time of day its day */
    Interval extent;   /* the positions that the run covers; start > end while there are none */
    bool extent_is_in_doubt; /* it ends at a time that the next lines may show to be wild */
    uint32_t first_day;      /* the Julian day that begins at `midnight`, or 0 */
    ZoneKind zone_kind;
    Nanos zone; /* how far that day's clocks are ahead of UTC, by the first log that tells */
    CalendarParts lacking, disputed; /* what some log does not tell, and what the logs differ in */
    bool in_time_order;              /* whether sending never goes back as ids go up */
    uint64_t growth;                 /* rises whenever a reader may have added or ended something */
    uint32_t revision;               /* counts changes to values that were already set */
    uint32_t renamings;              /* counts those that gave a module another name */
} Run;

Run *run_new(void);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* Reading */

static inline const Route *run_route(const Run *run, DeliveryId id)
{
    return &g_array_index(run->routes, Route, delivery_route(&run->deliveries, id));
}

static inline Source *run_source(const Run *run, SourceId source)
{
    return &g_array_index(run->sources, Source, source);
}

static inline Text run_text(const Run *run, Symbol symbol)
{
    return symbols_text(run->symbols, symbol);
}

/* A position without the fraction of a tick that only keeps the order. */
static inline Nanos source_time(const Source *source, Nanos position)
{
    return nanos_floor(position - source->offset, source->tick) + source->offset;
}

/* The time as logged, or NANOS_UNKNOWN. */
Nanos run_time(const Run *run, DeliveryId id, Stage stage);

/* The logged time between two stages, or NANOS_UNKNOWN. */
Nanos run_elapsed(const Run *run, DeliveryId id, Stage from, Stage to);

/* The logged time from sending until it was taken or dropped, or NANOS_UNKNOWN. */
Nanos run_queued(const Run *run, DeliveryId id);

/* Whether that time, or the time from start to end, rests on a stage that was inferred. */
bool run_queued_is_inferred(const Run *run, DeliveryId id);
bool run_took_is_inferred(const Run *run, DeliveryId id);

/* Its positions are then the plan's own times. */
static inline bool run_is_only_plan(const Run *run)
{
    return run->plan && run->axis == AXIS_UNDECIDED;
}

/* The first log of messages, or else the first log. There must be one. */
const Source *run_main_source(const Run *run);

/* The finest step that the run's axis can tell. */
Nanos run_tick(const Run *run);

/* The part of the extent that was asked for. Loads and rates are measured over it. */
static inline Interval run_period(const Run *run)
{
    return (Interval){MAX(run->extent.start, run->asked.start),
                      MIN(run->extent.end, run->asked.end)};
}

static inline bool run_is_partial(const Run *run)
{
    return run->asked.start > run->extent.start || run->asked.end != NANOS_FOREVER;
}

/* Deliveries from before the period stay on the chart while they occupy a queue or a handler, but
 * they are not listed or counted. */
static inline bool run_lists(const Run *run, DeliveryId id)
{
    if (run->asked.start == NANOS_UNKNOWN)
        return true;
    const Nanos sent = delivery_position(&run->deliveries, id, STAGE_SENT);
    return sent >= run->asked.start && sent <= run->asked.end;
}

uint32_t run_listed_count(const Run *run);

/* The length of the period in logged time, or NANOS_UNKNOWN. */
Nanos run_duration(const Run *run);

/* What the run's wall clock shows at a position, counted from the start of its first day; and the
 * first position at which it shows that. */
Nanos run_wall_time(const Run *run, Nanos position);
Nanos run_wall_position(const Run *run, Nanos wall_time);

/* A position as people read it: a time of day, seconds, or a line if the run has no times. */
Caption run_position_caption(const Run *run, Nanos position, Nanos precision);

/* What a run without times is measured in: "line" or "step". */
static inline const char *run_order_unit(const Run *run)
{
    return run->counts_steps ? "step" : "line";
}

/* The day and zone of an epoch clock's captions: "2027-01-02 UTC+01:00". Otherwise empty. */
Caption run_day_caption(const Run *run);

/* Writing */

/* Takes over `descriptor`, from which the log's text can be read again. */
SourceId run_add_source(Run *run, const char *name, int descriptor, Source source);
DeliveryId run_add_delivery(Run *run, const Route *route, Moment sent, DeliveryId parent,
                            DeliveryId send);
/* The same in two steps, for a reader that remembers routes. */
RouteId run_route_id(Run *run, const Route *route);
DeliveryId run_add_routed_delivery(Run *run, RouteId route, Moment sent, DeliveryId parent,
                                   DeliveryId send);

void run_set_stage(Run *run, DeliveryId id, Stage stage, Moment moment);
void run_set_receiver(Run *run, DeliveryId id, Symbol module, bool inferred);

/* Gives a module the name that the log told late, in one log's deliveries from `first` on. */
void run_rename_module(Run *run, Symbol old_name, Symbol new_name, SourceId source,
                       DeliveryId first);
void run_extend(Run *run, Nanos position);

/* Turns a run laid out in order into one with times, when a log begins to give them late. */
void run_adopt_clock(Run *run, Nanos first_time);

/* Frees the oldest deliveries, as far as they were over before the period or were sent before
 * `sent_before`. A wild time does not stop a sliding window. Does nothing for fewer than `least`.
 */
void run_forget(Run *run, Nanos sent_before, uint32_t least);

/* Names a message's payload fields, in order; NULL or none removes the names. */
void run_name_fields(Run *run, const char *message, const char *const *names);

/* Replaces one on the same line about the same delivery. */
void run_add_remark(Run *run, Remark remark);
void run_note_unread(Run *run, SourceId source, LineNumber first_line, uint32_t count);

/* Adds a warning that begins with the file and line. */
void run_warn(Run *run, LineNumber line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Likewise, for a mistake on a line of which some was still used. */
void run_warn_of_mistake(Run *run, LineNumber line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Likewise, and counts the line as unread. */
void run_reject_line(Run *run, LineNumber line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Whether the log has too many unread lines to list. */
bool run_is_flooded(const Run *run, SourceId source);

/* Gives the number of unread lines, unless each has a warning. In a flood, it replaces those. */
void run_warn_of_unread_lines(Run *run, SourceId id);

/* The plan to which this log adds. All the logs of a run add to the same one. */
Plan *run_open_plan(Run *run, SourceId source);
