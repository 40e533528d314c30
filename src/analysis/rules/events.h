/* The instants that a selector picks, in the order in which they happened. */
#pragma once

#include "analysis/rules/keys.h"
#include "query/matches.h"

/* Equal where the payload fields that a rule compares are. */
typedef uint32_t Key;
#define KEY_UNKNOWN ((Key)0)
#define KEY_IGNORED ((Key)1) /* of every event, if the rule compares no fields */

typedef struct {
    Nanos position;
    Nanos time; /* as logged, or NANOS_UNKNOWN */
    LineNumber line;
    DeliveryId id; /* of a sending, the first of its deliveries that was selected */
    Key key;
    Stage stage;
} Event;

typedef struct {
    Stage stage;
    bool by_delivery; /* otherwise a broadcast's sending is one event */
    GArray *chosen;   /* of DeliveryId: those behind the events, rising */
    GArray *list;     /* of Event */
    Inferred inferred;
    GArray *by_key;     /* indexes of the list, grouped by key; NULL without keys */
    GArray *key_starts; /* where each group begins, and the last ends */
} Events;

Event event_of(const Run *run, DeliveryId id, Stage stage);

/* The delivery that stands for all those that share the instant. */
DeliveryId event_origin(const Run *run, DeliveryId id, Stage stage);

/* The log's order decides between events of one tick. */
static inline int event_compare(const Event *a, const Event *b)
{
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return (int)a->stage - (int)b->stage;
}

static inline const Event *events_at(const Events *events, uint32_t index)
{
    return &g_array_index(events->list, Event, index);
}

Events events_new(Stage stage, bool by_delivery);
void events_clear(Events *events);

/* Replaces the events by those of a query, up to the position `end`. Takes over its matches' ids.
 */
void events_collect(Events *events, const Run *run, const Query *query, GArray *ids, Nanos end);

/* Gives the events their keys, which `keys` numbers for all lists that are compared. */
void events_group(Events *events, const Run *run, const KeyTable *table, Symbols *keys);

/* How many of the events come before another, or with `inclusive` also with it. */
uint32_t events_rank(const Events *events, const Event *other, bool inclusive);

/* The nearest event after or before another that has the key, or NULL. With `leniently`, also one
 * that might have it. */
const Event *events_next(const Events *events, const Event *other, Key key, bool leniently);
const Event *events_previous(const Events *events, const Event *other, Key key, bool leniently);
