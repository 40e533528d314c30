/* The timing contracts of the components, tried on the deliveries that each received. */
#pragma once

#include "analysis/blame/ensemble.h"
#include "analysis/blame/parentage.h"

typedef struct {
    uint32_t component;
    const Promise *promise;
    const Bitset *answers;
    Bitset requests;    /* the deliveries that it had to answer */
    Bitset given;       /* those with which it did */
    Bitset unanswered;  /* some of the requests */
    Bitset doubted;     /* others, of which the log does not tell whether they were answered */
    bool is_mistyped;   /* its answer's name, it seems */
    Nanos excused_from; /* when its assumption was broken, or NANOS_FOREVER */
} Duty;

typedef struct {
    const Ensemble *ensemble;
    const Run *run;
    Coverage coverage;
    Parentage parentage;
    GArray *list;                           /* of Duty */
    DeliveryId *first_child, *next_sibling; /* by slot */
} Duties;

Duties *duties_new(const Ensemble *ensemble);
void duties_free(Duties *duties);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Duties, duties_free)

/* Notes how the component's timing contracts fared. */
void duties_assess(const Duties *duties, uint32_t component, Standing *standing);

static inline const Duty *duties_at(const Duties *duties, guint index)
{
    return &g_array_index(duties->list, Duty, index);
}

/* Counts the deliveries that the run still has, for arrays of one more than their number. */
static inline uint32_t duties_slot(const Duties *duties, DeliveryId id)
{
    return id - duties->run->deliveries.forgotten;
}

#define FOR_EACH_CHILD(child, duties, parent)                                                      \
    for (DeliveryId child = (duties)->first_child[duties_slot(duties, parent)];                    \
         (child) != DELIVERY_NONE; (child) = (duties)->next_sibling[duties_slot(duties, child)])

/* Whether it was sent within the part of the run that is judged. */
bool duties_cover(const Duties *duties, DeliveryId id);

/* When it, or its broadcast, was sent; or NANOS_UNKNOWN. */
Nanos duties_sent(const Duties *duties, DeliveryId id);

/* Either may be DELIVERY_NONE. */
DeliveryId duties_earlier(const Duties *duties, DeliveryId a, DeliveryId b);

bool duty_is_excused(const Duties *duties, const Duty *duty, DeliveryId request);

Ruling duties_rule(const Duties *duties, DeliveryId request, DeliveryId answer, Nanos bound);

/* How a promise fared on all its requests. */
typedef struct {
    uint32_t counts[RULING_COUNT];
    DeliveryId first_late, first_late_answer;
    uint32_t doubted; /* those of the undecided for which the log lacks causes */
    bool is_mistyped;
} Punctuality;

/* Counts one request. A late one becomes a violation of the standing. */
Ruling punctuality_add(Punctuality *punctuality, const Duties *duties, const Promise *promise,
                       DeliveryId request, DeliveryId answer, Standing *standing);
void punctuality_doubt(Punctuality *punctuality);
void punctuality_note(const Punctuality *punctuality, const Duties *duties, const Promise *promise,
                      Standing *standing);
