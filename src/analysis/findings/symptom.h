/* What the detectors notice. Symptoms that another one explains are effects; the rest are gathered
 * into findings by their detector, module, name and subject. */
#pragma once

#include "analysis/findings/survey.h"

/* Where two symptoms could each explain the other, the earlier type here is taken as the cause. */
typedef enum {
    SYMPTOM_ABSENCE, /* a module has not joined yet, or left in good order: no fault */
    SYMPTOM_CRASH,
    SYMPTOM_DEADLOCK,
    SYMPTOM_UNANSWERED,
    SYMPTOM_HANG,
    SYMPTOM_FAILURE,
    SYMPTOM_LOSS,
    SYMPTOM_PAUSE,
    SYMPTOM_DROP,
    SYMPTOM_BACKLOG,
    SYMPTOM_SLOWNESS,
    SYMPTOM_SHAPE,
    SYMPTOM_ORDER,
    SYMPTOM_PERIOD,
    SYMPTOM_INTERLEAVING, /* a change in the order of messages that have timers of their own */
    SYMPTOM_TYPE_COUNT,
} SymptomType;

typedef struct Symptom Symptom;

struct Symptom {
    SymptomType type;
    Verdict verdict;
    Symbol module, name;
    const char *subject;  /* static, or NULL */
    const Stream *stream; /* on which it shows; may be NULL */
    Interval span;        /* while it disturbs the system */
    uint32_t first_occurrence, occurrence_count;
    LineNumber line; /* an occurrence that is no delivery */
    bool inferred;
    bool may_be_routine; /* it would be, if it came again and again */
    bool only_explains;  /* it is never reported itself */

    /* What may have caused it */
    Nanos onset, slack; /* the cause was at work at the onset, give or take the slack */
    Symbol waits_on;    /* trouble in this module would */
    bool is_queued;     /* so would anything that holds up its own module */
    bool from_upstream; /* trouble with its stream would */
    IdList involved;    /* for an order: a part of the inbox that holds a usual cycle */

    /* For the sentence */
    DeliveryId worst;
    Nanos shown; /* when it shows, which may be long after the onset */
    Nanos usual, actual;
    uint32_t depth;
    const char *usual_text, *actual_text, *remark;
    bool lasts; /* to the end of the run */

    const Symptom *cause;
};

/* A skip or a stop. */
static inline bool symptom_is_gap(const Symptom *symptom)
{
    return symptom->type == SYMPTOM_PERIOD &&
           symptom->actual == symptom->span.end - symptom->span.start;
}

typedef struct {
    GArray *list;        /* of Symptom */
    GArray *occurrences; /* of DeliveryId */
    GStringChunk *strings;
} Symptoms;

Symptoms symptoms_new(void);
void symptoms_clear(Symptoms *symptoms);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Symptoms, symptoms_clear)

/* It sets in and shows at the span's start. The pointer holds until the next symptom is added. */
Symptom *symptoms_add(Symptoms *symptoms, SymptomType type, Symbol module, Interval span);

/* The same, for the receiver and name of a delivery, which becomes the worst. */
Symptom *symptoms_add_at(Symptoms *symptoms, const Survey *survey, SymptomType type, DeliveryId id,
                         Interval span);

/* Looks for the cause at the receiver of a query that the handler sent, unless that is none. */
void symptom_blame_query(Symptom *symptom, const Survey *survey, DeliveryId query);

/* Adds an occurrence to the latest symptom. */
void symptoms_note(Symptoms *symptoms, DeliveryId id);

/* A formatted string that lives as long as the symptoms. */
const char *symptoms_format(const Symptoms *symptoms, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The symptoms of one finding, in order of onset, and the finding with their occurrences. */
typedef struct {
    const Survey *survey;
    const Symptoms *all;
    const Symptom *const *symptoms;
    guint count;
    const Symptom *worst; /* the one with the greatest `actual` */
    Finding *finding;
    GString *text;
} Case;

typedef void Detector(const Survey *survey, Symptoms *symptoms);

/* Writes the sentence, and fills in whatever else the finding needs. */
typedef void Describer(const Case *found);

Detector detect_crashes, detect_deadlocks, detect_overdue, detect_failures, detect_drops,
    detect_backlogs, detect_slowness, detect_shapes, detect_orders, detect_periods, detect_pauses;
Describer describe_crash, describe_loss, describe_deadlock, describe_unanswered, describe_hang,
    describe_failure, describe_drops, describe_backlog, describe_slowness, describe_shape,
    describe_order, describe_period, describe_pause;
