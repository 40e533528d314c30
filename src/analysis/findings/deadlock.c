/* Modules that wait for each other's replies in a circle. */
#include "analysis/findings/wording.h"
#include "analysis/spans.h"

enum { CIRCLE_LIMIT = 32 };

typedef struct {
    DeliveryId queries[CIRCLE_LIMIT]; /* the first closed it */
    uint32_t length;
    Interval span;
} Circle;

static Nanos end_of(const Survey *survey, DeliveryId id)
{
    return survey_whole(survey, id).end;
}

/* `waiting` holds each module's latest query, of those that took long. */
static bool close_circle(const Survey *survey, const DeliveryId *waiting, DeliveryId query,
                         Circle *circle)
{
    const Symbol asker = survey_stream(survey, query)->from;
    *circle = (Circle){.span = {survey_sent(survey, query), NANOS_FOREVER}};
    while (query != DELIVERY_NONE && circle->length < CIRCLE_LIMIT &&
           end_of(survey, query) > circle->span.start) {
        const Stream *stream = survey_stream(survey, query);
        if (stream->sender_goes_on)
            return false;
        circle->queries[circle->length++] = query;
        circle->span.end = MIN(circle->span.end, end_of(survey, query));
        if (stream->to == asker)
            return true;
        query = waiting[stream->to];
    }
    return false;
}

static Verdict judge(const Survey *survey, const Circle *circle)
{
    const Deliveries *all = &survey->run->deliveries;
    uint32_t queued = 0;
    uint32_t nested = 0;
    uint32_t holding_handlers = 0;
    Nanos patience = 0;
    for (uint32_t i = 0; i < circle->length; i++) {
        const DeliveryId query = circle->queries[i];
        const DeliveryId parent = delivery_parent(all, query);
        queued += span_queued(all, query).end >= circle->span.end;
        nested += parent == circle->queries[(i + circle->length - 1) % circle->length];
        holding_handlers += parent != DELIVERY_NONE && end_of(survey, parent) >= circle->span.end;
        patience = MAX(patience, survey_patience(survey, survey_stream(survey, query)));
    }
    /* A module that is called back while it waits is not in its own way. */
    if (queued == 0 && nested + 1 >= circle->length)
        return VERDICT_UNDECIDED;
    const Nanos standstill = survey->least_patience;
    if (circle->span.end != NANOS_FOREVER)
        return circle->span.end - circle->span.start >= standstill ? VERDICT_FAULT
                                                                   : VERDICT_UNDECIDED;
    /* Handlers that all wait, one for a query queued behind another, can never go on. The log may
     * well end there. */
    const bool hopeless = queued > 0 && holding_handlers == circle->length;
    if (hopeless && survey->horizon.final)
        return VERDICT_FAULT;
    return horizon_verdict(&survey->horizon,
                           circle->span.start + (hopeless ? standstill : patience));
}

static void add_circle(const Survey *survey, Symptoms *symptoms, const Circle *circle,
                       Verdict verdict)
{
    const Interval span = {circle->span.start, MIN(circle->span.end, survey->horizon.now)};
    g_autoptr(GString) links = g_string_new(NULL);
    /* It is filed under the first name in the alphabet, whoever closes it. */
    DeliveryId filed = circle->queries[0];
    Nanos first_asked = span.start;
    bool resolved = false;
    for (uint32_t i = 1; i <= circle->length; i++) {
        const DeliveryId query = circle->queries[i % circle->length];
        const Stream *stream = survey_stream(survey, query);
        phrase(links, survey, "%s%M waits for %N from %M",
               i == 1 ? "" : (i == circle->length ? ", and " : ", "), stream->from, stream->name,
               stream->to);
        if (strcmp(run_text(survey->run, stream->to).bytes,
                   run_text(survey->run, survey_stream(survey, filed)->to).bytes) < 0)
            filed = query;
        first_asked = MIN(first_asked, survey_sent(survey, query));
        resolved |= survey_outcome(survey, query) != OUTCOME_OPEN &&
                    survey_outcome(survey, query) != OUTCOME_LOST;
    }
    /* Each module of the circle stands still, so each gets a symptom of the one finding. */
    for (uint32_t i = 0; i < circle->length; i++) {
        const DeliveryId query = circle->queries[i];
        Symptom *symptom = symptoms_add_at(symptoms, survey, SYMPTOM_DEADLOCK, query,
                                           (Interval){first_asked, span.end});
        symptom->verdict = verdict;
        symptom->onset = symptom->shown = span.start;
        symptom->actual = span.end - span.start;
        symptom->lasts = !resolved;
        symptom->remark = symptoms_format(symptoms, "%s", links->str);
        symptom->only_explains = query != filed;
        for (uint32_t j = 0; query == filed && j < circle->length; j++)
            symptoms_note(symptoms, circle->queries[j]);
    }
}

static int by_sending(const void *a, const void *b, void *survey)
{
    const Nanos first = survey_sent(survey, *(const DeliveryId *)a);
    const Nanos second = survey_sent(survey, *(const DeliveryId *)b);
    return (first > second) - (first < second);
}

static GArray *long_queries(const Survey *survey)
{
    GArray *queries = g_array_new(FALSE, FALSE, sizeof(DeliveryId));
    for (uint32_t i = 0; i < survey->stream_count; i++) {
        const Stream *stream = &survey->streams[i];
        if (!stream->is_query || stream->from == SYMBOL_NONE || stream->to == SYMBOL_NONE)
            continue;
        for (uint32_t j = 0; j < stream->sent.count; j++) {
            const DeliveryId id = stream->sent.ids[j];
            if (end_of(survey, id) >= survey_sent(survey, id) + survey->least_patience)
                g_array_append_val(queries, id);
        }
    }
    g_array_sort_with_data(queries, by_sending, (void *)survey);
    return queries;
}

void detect_deadlocks(const Survey *survey, Symptoms *symptoms)
{
    g_autoptr(GArray) queries = long_queries(survey);
    g_autofree DeliveryId *waiting = g_new0(DeliveryId, survey->symbol_limit);
    for (guint i = 0; i < queries->len; i++) {
        const DeliveryId query = g_array_index(queries, DeliveryId, i);
        Circle circle;
        const Verdict verdict = close_circle(survey, waiting, query, &circle)
                                    ? judge(survey, &circle)
                                    : VERDICT_UNDECIDED;
        waiting[survey_stream(survey, query)->from] = query;
        if (verdict == VERDICT_UNDECIDED)
            continue;
        add_circle(survey, symptoms, &circle, verdict);
        for (uint32_t j = 0; j < circle.length; j++)
            waiting[survey_stream(survey, circle.queries[j])->from] = DELIVERY_NONE;
    }
}

void describe_deadlock(const Case *found)
{
    const Symptom *worst = found->worst;
    g_string_append(found->text, "Queries wait on each other in a circle");
    phrase_when(found);
    phrase(found->text, found->survey, ": %s.", worst->remark);
    if (worst->lasts)
        g_string_append(found->text, " None has been answered.");
    else
        phrase(found->text, found->survey, " That lasted %D.",
               as_logged(found->survey, worst->actual));
}
