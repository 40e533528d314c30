#include "analysis/findings/strain.h"

#include "analysis/findings/wording.h"

#define NOTABLE_CHANGE 1.25
#define NOTABLE_LOAD 0.05

/* The past that counts is as long as the strain, within these bounds. */
enum { LEAST_PAST = 200, MOST_PAST = 5000, LEAST_HISTORY = 3, CHILDREN_SOUGHT = 4096 };

typedef struct {
    uint32_t count, handled;
    Interval sent;
    Nanos busy, longest_time;
    DeliveryId longest;
    bool inferred;
} Tally;

typedef struct {
    const Stream *stream;
    Tally before, during;
    bool is_weighed;
} Account;

static void count(const Survey *survey, Tally *tally, DeliveryId id)
{
    tally->sent.end = survey_sent(survey, id);
    if (tally->count++ == 0)
        tally->sent.start = tally->sent.end;
    if (survey_between(survey, id, STAGE_STARTED, STAGE_ENDED) == NANOS_UNKNOWN)
        return;
    const Nanos took = survey->timed ? run_elapsed(survey->run, id, STAGE_STARTED, STAGE_ENDED) : 0;
    tally->handled++;
    tally->busy = lengths_sum(tally->busy, took);
    tally->inferred |= (delivery_inferred(&survey->run->deliveries, id) &
                        (INFERRED_STARTED | INFERRED_ENDED)) != 0;
    if (took >= tally->longest_time) {
        tally->longest_time = took;
        tally->longest = id;
    }
}

static Pace pace_of(const Tally *tally)
{
    return (Pace){tally->count, tally->handled,
                  tally->count > 1 ? (tally->sent.end - tally->sent.start) / (tally->count - 1) : 0,
                  tally->handled > 0 ? tally->busy / tally->handled : 0};
}

/* What its messages would have taken if all had been handled, as a share of `length`. */
static double load_of(const Tally *tally, Nanos length)
{
    return (double)pace_of(tally).handling * tally->count / (double)MAX(length, 1);
}

static GHashTable *open_accounts(const Survey *survey, IdList inbox, uint32_t past, uint32_t first,
                                 uint32_t last)
{
    GHashTable *accounts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Account *account = NULL;
    for (uint32_t i = past; i <= last; i++) {
        Stream *stream = survey_stream(survey, inbox.ids[i]);
        if (!account || account->stream != stream)
            account = g_hash_table_lookup(accounts, stream);
        if (!account) {
            account = g_memdup2(&(Account){.stream = stream}, sizeof(Account));
            g_hash_table_insert(accounts, stream, account);
        }
        count(survey, i < first ? &account->before : &account->during, inbox.ids[i]);
    }
    return accounts;
}

static DeliveryId longest_query(const Survey *survey, DeliveryId handler)
{
    const Deliveries *all = &survey->run->deliveries;
    DeliveryId longest = DELIVERY_NONE;
    Nanos longest_wait = 0;
    for (DeliveryId id = handler + 1; id <= all->count && id - handler < CHILDREN_SOUGHT; id++) {
        if (delivery_parent(all, id) != handler || !survey_stream(survey, id)->is_query)
            continue;
        const Nanos wait = survey_between(survey, id, STAGE_SENT, STAGE_ENDED);
        longest = wait > longest_wait ? id : longest;
        longest_wait = MAX(longest_wait, wait);
    }
    return longest;
}

static void compare(const Survey *survey, const Account *account, Strain *strain)
{
    const Pace before = strain->before = pace_of(&account->before);
    const Pace during = strain->during = pace_of(&account->during);
    const Nanos longest = account->during.longest_time;
    strain->stream = account->stream;
    strain->longest = account->during.longest;
    strain->inferred = account->during.inferred;
    strain->arrivals_changed = before.count >= LEAST_HISTORY && during.count >= LEAST_HISTORY &&
                               (double)before.interval > NOTABLE_CHANGE * (double)during.interval;
    strain->handling_changed = before.handled >= LEAST_HISTORY &&
                               (double)during.handling > NOTABLE_CHANGE * (double)before.handling +
                                                             (double)survey->tick / 4;
    const double usual = (double)before.handling;
    const double excess = (double)account->during.busy - usual * during.handled;
    strain->stalled = longest > survey->noise && (double)longest > 4 * usual &&
                      (during.handled == 1 || 4 * ((double)longest - usual) > 3 * excess);
    if (strain->longest == DELIVERY_NONE)
        return;
    if (2 * survey_blocked(survey, strain->longest) > longest)
        strain->query = longest_query(survey, strain->longest);
    else
        strain->query = survey_stuck_on(survey, strain->longest);
}

Strain strain_measure(const Survey *survey, Symbol module, uint32_t first, uint32_t last)
{
    const IdList inbox = survey->inboxes[module];
    const uint32_t past = first - MIN(first, CLAMP(last - first, LEAST_PAST, MOST_PAST));
    const Nanos start = survey_sent(survey, inbox.ids[first]);
    const Nanos length = survey_sent(survey, inbox.ids[last]) - start + survey->tick;
    const Nanos past_length = start - survey_sent(survey, inbox.ids[past]);
    g_autoptr(GHashTable) accounts = open_accounts(survey, inbox, past, first, last);
    const Account *worst = g_hash_table_lookup(accounts, survey_stream(survey, inbox.ids[last]));
    double worst_rise = 0;
    double load = 0;
    for (uint32_t i = first; i <= last; i++) {
        Account *account = g_hash_table_lookup(accounts, survey_stream(survey, inbox.ids[i]));
        if (account->is_weighed)
            continue;
        account->is_weighed = true;
        load += load_of(&account->during, length);
        const double rise =
            load_of(&account->during, length) -
            (account->before.count >= LEAST_HISTORY ? load_of(&account->before, past_length) : 0);
        worst = rise > worst_rise ? account : worst;
        worst_rise = MAX(worst_rise, rise);
    }
    Strain strain = {.other_load = load - load_of(&worst->during, length)};
    compare(survey, worst, &strain);
    return strain;
}

static void phrase_change(GString *out, const Survey *survey, const Strain *strain)
{
    if (strain->arrivals_changed && strain->handling_changed)
        phrase(out, survey, " Both changed: it used to arrive every %D and take %D.",
               strain->before.interval, strain->before.handling);
    else if (strain->arrivals_changed)
        phrase(out, survey, " The arrivals changed: it used to come every %D.",
               strain->before.interval);
    else if (strain->handling_changed)
        phrase(out, survey, " The handling changed: it used to take %D.", strain->before.handling);
}

static void phrase_strain(GString *out, const Survey *survey, const Strain *strain)
{
    const Pace *during = &strain->during;
    const Symbol name = strain->stream->name;
    if (strain->stalled) {
        phrase(out, survey, " The handling changed: one %N took %D", name,
               run_elapsed(survey->run, strain->longest, STAGE_STARTED, STAGE_ENDED));
        if (strain->before.handled >= LEAST_HISTORY)
            phrase(out, survey, "; it usually takes %D and arrives every %D",
                   strain->before.handling, strain->before.interval);
        g_string_append_c(out, '.');
    } else if (during->count > 1) {
        if (during->interval * (during->count - 1) < survey->tick)
            phrase(out, survey, " %u %N arrive at once", during->count, name);
        else
            phrase(out, survey, " %N arrives every %D", name, during->interval);
        if (during->handled > 0)
            phrase(out, survey, " and take%s %D to handle",
                   during->interval * (during->count - 1) < survey->tick ? "" : "s",
                   during->handling);
        if (strain->other_load >= NOTABLE_LOAD && strain->other_load < 2)
            phrase(out, survey, ", while other messages need %p of the time", strain->other_load);
        g_string_append_c(out, '.');
        phrase_change(out, survey, strain);
    }
    if (strain->query != DELIVERY_NONE)
        phrase(out, survey, " The handler waits for %N from %M.",
               survey_stream(survey, strain->query)->name,
               survey_stream(survey, strain->query)->to);
}

void strain_apply(const Strain *strain, const Survey *survey, const Symptoms *symptoms,
                  Symptom *symptom)
{
    g_autoptr(GString) remark = g_string_new(NULL);
    if (survey->timed)
        phrase_strain(remark, survey, strain);
    symptom->remark = symptoms_format(symptoms, "%s", remark->str);
    symptom->stream = strain->stream;
    symptom->name = strain->stream->name;
    symptom->inferred |= strain->inferred;
    symptom->is_queued = true;
    /* Where both changed, the one that changed far more decides. */
    symptom->from_upstream =
        strain->arrivals_changed &&
        (!strain->handling_changed ||
         (double)strain->before.interval * (double)strain->before.handling >
             2 * (double)strain->during.interval * (double)strain->during.handling);
    symptom->slack = 2 * MAX(strain->before.interval, strain->during.interval);
    symptom_blame_query(symptom, survey, strain->query);
}
