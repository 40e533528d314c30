/* A plan and what has happened of it, whatever format recorded it. Its names are the symbols of the
 * run that holds it, and its times count from its own origin. One thread. */
#pragma once

#include "model/run.h"

/* Counts from 1 in the order of declaration. */
typedef uint32_t TokenId;
#define TOKEN_NONE ((TokenId)0)

/* The origin, or one end of a token. */
typedef uint32_t PointId;
#define POINT_ORIGIN ((PointId)0)

typedef enum { EDGE_START, EDGE_END, EDGE_COUNT } Edge;

static inline PointId point_of(TokenId token, Edge edge)
{
    return 2 * token - 1 + edge;
}

static inline TokenId point_token(PointId point)
{
    return (point + 1) / 2;
}

static inline Edge point_edge(PointId point)
{
    return point % 2 == 1 ? EDGE_START : EDGE_END;
}

/* An open side is NANOS_UNKNOWN below and NANOS_FOREVER above. */
typedef struct {
    Nanos low, high;
} Range;

#define RANGE_ANY ((Range){NANOS_UNKNOWN, NANOS_FOREVER})
#define RANGE_ONWARD ((Range){0, NANOS_FOREVER})
#define RANGE_ZERO ((Range){0, 0})

typedef struct {
    Symbol name;
    LineNumber line;
    bool ordered; /* its tokens run one after another; otherwise they may overlap */
    Range gap;
    bool gap_stated;
    uint32_t token_count;
    TokenId first, last;
    TokenId last_started;
} PlanTimeline;

typedef enum {
    ENDING_LOGGED,
    ENDING_IMPLIED,
    ENDING_FAILED,
    ENDING_SKIPPED,
    ENDING_WITHDRAWN, /* its planner took it back; if it had not started, it takes no time */
} Ending;

typedef struct {
    Symbol id, value;
    uint32_t timeline;
    uint32_t place; /* on its timeline, from 0 */
    TokenId previous, next;
    TokenId master; /* the token that it was planned for, in formats that say so */
    LineNumber line;
    Nanos declared;   /* it counts from this time on; NANOS_UNKNOWN from the outset */
    Interval planned; /* NANOS_UNKNOWN unless the format gives times instead of constraints */

    Nanos happened[EDGE_COUNT]; /* NANOS_UNKNOWN until logged */
    LineNumber event_lines[EDGE_COUNT];
    Ending ending;
    Symbol reason; /* why it failed */
    bool inferred; /* the log does not say that these events are this token's */
} Token;

typedef enum {
    CONSTRAINT_START,
    CONSTRAINT_END,
    CONSTRAINT_DURATION,
    CONSTRAINT_GAP,
    CONSTRAINT_RELATION,
} ConstraintKind;

/* Counts from 1 in the order of declaration. */
typedef uint32_t ConstraintId;
#define CONSTRAINT_NONE ((ConstraintId)0)

/* The time of `to` minus the time of `from` lies in the range. */
typedef struct {
    ConstraintKind kind;
    bool stated; /* rather than a default of the format */
    PointId from, to;
    Range range;
    const char *relation; /* static: "before"; NULL for the other kinds */
    LineNumber line;
    Nanos declared;
} Constraint;

/* A point that happened, or with POINT_ORIGIN just the passing of time. */
typedef struct {
    Nanos time;
    PointId point;
    LineNumber line;
} PlanEvent;

struct Plan {
    Symbol name;
    Nanos origin;       /* on the clock of a message log, or NANOS_UNKNOWN */
    bool origin_of_day; /* it is a time of day, so the message log tells the day */
    bool origin_is_date;
    int32_t origin_zone;
    Nanos offset;     /* that the user gave its log */
    Nanos resolution; /* all its times are multiples of this power of ten */
    GArray *timelines, *tokens, *constraints;
    GArray *events; /* by time, once plan_order_events has been called */
    bool events_in_order;
    GArray *tokens_by_symbol, *timelines_by_symbol;
    GArray *waiting;       /* see plan_events.h */
    GHashTable *pairings;  /* likewise */
    Nanos declared;        /* of the last declaration */
    uint64_t version;      /* rises with every change */
    uint32_t revision;     /* rises when the change is not just at the end */
    uint32_t renumberings; /* rises when the ids of tokens and constraints change their meaning */
};

Plan *plan_new(void);
void plan_free(Plan *plan);

static inline uint32_t plan_token_count(const Plan *plan)
{
    return plan->tokens->len;
}

static inline Token *plan_token(const Plan *plan, TokenId id)
{
    return &g_array_index(plan->tokens, Token, id - 1);
}

static inline PlanTimeline *plan_timeline(const Plan *plan, uint32_t index)
{
    return &g_array_index(plan->timelines, PlanTimeline, index);
}

static inline const Constraint *plan_constraint(const Plan *plan, ConstraintId id)
{
    return &g_array_index(plan->constraints, Constraint, id - 1);
}

static inline const PlanEvent *plan_event(const Plan *plan, uint32_t index)
{
    return &g_array_index(plan->events, PlanEvent, index);
}

/* When the point happened, or NANOS_UNKNOWN. */
static inline Nanos plan_happened(const Plan *plan, PointId point)
{
    return point == POINT_ORIGIN
               ? 0
               : plan_token(plan, point_token(point))->happened[point_edge(point)];
}

/* A value without its arguments. */
Text token_value_name(const Run *run, const Token *token);

/* "430 s" */
Caption plan_time_caption(Nanos time);

const char *constraint_kind_name(ConstraintKind kind);

TokenId plan_find_token(const Plan *plan, Symbol id);

/* NULL if there is none. The pointer holds until the next new timeline. */
PlanTimeline *plan_find_timeline(const Plan *plan, Symbol name);

/* How many events come no later than `time`. */
uint32_t plan_events_until(const Plan *plan, Nanos time);

/* How many tokens and constraints count at `time`; they are always the first ones. */
uint32_t plan_tokens_declared(const Plan *plan, Nanos time);
uint32_t plan_constraints_declared(const Plan *plan, Nanos time);

/* Writing. Names must be new. */

/* What is declared from here on counts from this time, unless an earlier call gave a later one. */
void plan_declare_from(Plan *plan, Nanos time);

/* Likewise, for a log that lags behind another: what was declared later counts from then too. */
void plan_declare_back_from(Plan *plan, Nanos time);

/* Takes its name, line, order and gap. */
PlanTimeline *plan_add_timeline(Plan *plan, PlanTimeline timeline);

/* Adds no constraint. */
TokenId plan_add_token(Plan *plan, const PlanTimeline *timeline, Symbol id, Symbol value,
                       LineNumber line);
void plan_set_planned(Plan *plan, TokenId token, Interval planned);

/* `kind` is a start, an end or a duration. */
void plan_constrain_token(Plan *plan, TokenId token, ConstraintKind kind, Range range, bool stated);
void plan_add_constraint(Plan *plan, Constraint constraint);

/* Removes tokens that have not started, with their constraints and the timelines that they leave
 * empty, and numbers the rest anew. `removed` is indexed by TokenId. */
void plan_remove_tokens(Plan *plan, const bool *removed);

/* Sets the point's time without any check; readers go through plan_events.h. */
void plan_add_event(Plan *plan, PlanEvent event);
void plan_order_events(Plan *plan);
