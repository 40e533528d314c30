/* Modules that crash, and what is lost with them. Those that come and go in good order are noted
 * too, since that explains the messages that start and stop with them. */
#include "analysis/findings/wording.h"

typedef struct {
    const Survey *survey;
    Symptoms *symptoms;
    bool *has_traffic; /* by module */
    GArray **lost;     /* by module, of DeliveryId */
    guint *next_event; /* by event: the same module's next, or the count of events */
    Nanos last_sending;
    guint final_crashes, final_exits; /* once the traffic has ended */
    guint first_final_exit;           /* an event's index */
} Roll;

static const ModuleEvent *event_at(const Survey *survey, guint index)
{
    const GArray *events = survey->events;
    return index < events->len ? &g_array_index(events, ModuleEvent, index) : NULL;
}

static bool is_final(const Roll *roll, guint index)
{
    const ModuleEvent *event = event_at(roll->survey, index);
    return !event_at(roll->survey, roll->next_event[index]) &&
           event->position >= roll->last_sending - roll->survey->shut_down;
}

static void call_roll(Roll *roll)
{
    const Survey *survey = roll->survey;
    const guint count = survey->events->len;
    for (uint32_t i = 0; i < survey->stream_count; i++) {
        const Stream *stream = &survey->streams[i];
        roll->has_traffic[stream->from] = roll->has_traffic[stream->to] = true;
        roll->last_sending = MAX(roll->last_sending, survey->log_ends[stream->log].sources);
    }
    g_autofree guint *from_end = g_new0(guint, survey->symbol_limit);
    for (guint i = count; i-- > 0;) {
        const ModuleEvent *event = event_at(survey, i);
        roll->next_event[i] = count - from_end[event->module];
        from_end[event->module] = count - i;
        if (event->change == MODULE_CONNECTED || !is_final(roll, i))
            continue;
        roll->final_crashes += event->change == MODULE_CRASHED;
        roll->final_exits += event->change == MODULE_LEFT;
        if (event->change == MODULE_LEFT && roll->has_traffic[event->module])
            roll->first_final_exit = i;
    }
    for (guint i = 0; i < survey->unwell->len; i++) {
        const DeliveryId id = g_array_index(survey->unwell, DeliveryId, i);
        GArray **lost = &roll->lost[survey_stream(survey, id)->to];
        if (survey_outcome(survey, id) != OUTCOME_LOST)
            continue;
        *lost = *lost ? *lost : g_array_new(FALSE, FALSE, sizeof(DeliveryId));
        g_array_append_val(*lost, id);
    }
}

/* Many programs end without saying goodbye, or are all killed at once. */
static bool is_shut_down(const Roll *roll, guint index)
{
    return is_final(roll, index) &&
           (roll->final_crashes > MAX(roll->final_exits, 1) || roll->first_final_exit < index);
}

/* Moves to the latest symptom what the module lost before that line. */
static void claim_lost(Roll *roll, Symbol module, LineNumber before)
{
    GArray *lost = roll->lost[module];
    guint count = 0;
    for (; lost && count < lost->len; count++) {
        const DeliveryId id = g_array_index(lost, DeliveryId, count);
        if (delivery_line(&roll->survey->run->deliveries, id, STAGE_SENT) >= before)
            break;
        symptoms_note(roll->symptoms, id);
    }
    if (count > 0)
        g_array_remove_range(lost, 0, count);
}

static void note_departure(Roll *roll, guint index)
{
    const Survey *survey = roll->survey;
    const ModuleEvent *event = event_at(survey, index);
    const ModuleEvent *next = event_at(survey, roll->next_event[index]);
    const Nanos start = MAX(event->position, survey->run->extent.start);
    const bool returns = next && next->change == MODULE_CONNECTED;
    const Nanos end = next ? MAX(next->position, start) : survey->horizon.now;
    const bool listed = start >= survey->period.start && start <= survey->period.end;
    const bool crashed = event->change == MODULE_CRASHED && listed && !is_shut_down(roll, index) &&
                         (roll->has_traffic[event->module] || start > survey->start_up);
    const bool loses = listed && roll->lost[event->module] && !is_final(roll, index);
    /* It takes a while to subscribe when it returns. */
    symptoms_add(roll->symptoms, SYMPTOM_ABSENCE, event->module,
                 (Interval){start, MAX(start, end) + (returns ? survey->shut_down / 2 : 0)});
    if (crashed || loses) {
        Symptom *symptom = symptoms_add(roll->symptoms, crashed ? SYMPTOM_CRASH : SYMPTOM_LOSS,
                                        event->module, (Interval){start, MAX(start, end)});
        symptom->line = event->line;
        symptom->lasts = !returns;
    }
    claim_lost(roll, event->module, next ? next->line : LINE_LIMIT);
    const Symptom *added =
        &g_array_index(roll->symptoms->list, Symptom, roll->symptoms->list->len - 1);
    if (added->type == SYMPTOM_LOSS && added->occurrence_count == 0)
        g_array_set_size(roll->symptoms->list, roll->symptoms->list->len - 1);
}

/* Some formats tell of lost messages, but not of modules. */
static void note_other_losses(Roll *roll, Symbol module)
{
    const GArray *lost = roll->lost[module];
    if (!lost || lost->len == 0)
        return;
    const Interval span = {
        survey_sent(roll->survey, g_array_index(lost, DeliveryId, 0)),
        survey_sent(roll->survey, g_array_index(lost, DeliveryId, lost->len - 1))};
    symptoms_add(roll->symptoms, SYMPTOM_LOSS, module, span);
    claim_lost(roll, module, LINE_LIMIT);
}

void detect_crashes(const Survey *survey, Symptoms *symptoms)
{
    const guint count = survey->events->len;
    g_autofree bool *has_traffic = g_new0(bool, survey->symbol_limit);
    g_autofree GArray **lost = g_new0(GArray *, survey->symbol_limit);
    g_autofree guint *next_event = g_new(guint, count + 1);
    Roll roll = {survey,
                 symptoms,
                 has_traffic,
                 lost,
                 next_event,
                 .last_sending = survey->period.start,
                 .first_final_exit = count};
    call_roll(&roll);
    for (guint i = 0; i < count; i++) {
        const ModuleEvent *event = event_at(survey, i);
        if (event->change != MODULE_CONNECTED)
            note_departure(&roll, i);
        else if (event->position > survey->period.start)
            symptoms_add(symptoms, SYMPTOM_ABSENCE, event->module,
                         (Interval){event->position, event->position + survey->shut_down / 2});
    }
    for (Symbol module = 0; module < survey->symbol_limit; module++) {
        note_other_losses(&roll, module);
        g_clear_pointer(&lost[module], g_array_unref);
    }
}

void describe_crash(const Case *found)
{
    const Survey *survey = found->survey;
    const Symptom *last = found->symptoms[found->count - 1];
    const GArray *lost = found->finding->deliveries;
    phrase(found->text, survey, "%M crashed", last->module);
    phrase_when(found);
    if (last->lasts)
        phrase(found->text, survey, ", and %s not come back.",
               survey->horizon.final ? "did" : "has");
    else
        phrase(found->text, survey, ", and was %sback after %D.", found->count > 1 ? "last " : "",
               as_logged(survey, last->span.end - last->span.start));
    g_string_append(found->text, lost->len == 0 ? " Nothing" : " ");
    phrase_names(found->text, survey, lost);
    phrase(found->text, survey, " %s lost with it.", lost->len > 1 ? "were" : "was");
    const Symptom *first = found->symptoms[0];
    const Nanos start = first->occurrence_count > 0
                            ? survey_sent(survey, g_array_index(lost, DeliveryId, 0))
                            : first->span.start - survey->noise;
    found->finding->evidence =
        (Interval){start, first->lasts ? first->span.start + survey->noise : first->span.end};
}

void describe_loss(const Case *found)
{
    const GArray *lost = found->finding->deliveries;
    phrase_names(found->text, found->survey, lost);
    phrase(found->text, found->survey, " sent to %M %s lost", found->finding->module,
           lost->len > 1 ? "were" : "was");
    if (found->worst->line != LINE_NONE) {
        g_string_append(found->text, " when it left");
        phrase_when(found);
    }
    g_string_append_c(found->text, '.');
}
