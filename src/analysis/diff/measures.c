/* Changes in the rate, handling time, queue time and faults of handlers that both runs have. */
#include "analysis/diff/change.h"
#include "analysis/diff/shift.h"
#include "analysis/significance.h"
#include "base/progress.h"

#include <math.h>

/* Of showing any change that is not there, among all that are tested. */
#define FALSE_ALARM_CHANCE 0.01

/* Lesser factors between two means are not worth a mention, however sure. */
#define LEAST_FACTOR 1.1
#define LEAST_COUNT_FACTOR 1.2
#define LEAST_WAIT_FACTOR 1.5
#define LEAST_FAULT_SHARE 0.01

/* Waking a thread takes up to about this long, in nanoseconds, and differs from day to day. */
#define SCHEDULING_NOISE 1e5

/* Messages stop early if they miss this share of one run, and less than half as much of the other.
 */
#define LEAST_SILENCE 0.2

typedef enum { OF_GAP, OF_HANDLING, OF_OWN_WORK, OF_QUEUE, OF_FAULT } Quantity;

typedef struct {
    const Pairing *pairing;
    GArray *series[BOTH_SIDES]; /* of the latest quantity */
    double *rounds[BOTH_SIDES]; /* by module: how long it takes over one burst of each message */
    GArray *chances;            /* of every test made */
    GPtrArray *candidates;      /* in step with those: a Change, or NULL if it is too small */
} Tester;

static double known(Nanos length)
{
    return length == NANOS_UNKNOWN ? -1 : (double)length;
}

/* Negative if the log does not tell. */
static double observe(const Pairing *pairing, RunSide side, const GArray *ids, guint index,
                      Quantity quantity)
{
    const PairedRun *paired = &pairing->runs[side];
    const Run *run = paired->run;
    const DeliveryId id = id_at(ids, index);
    const Outcome outcome = delivery_outcome(&run->deliveries, id);
    if (quantity == OF_GAP)
        return index == 0 ? -1
                          : (pairing_progress(pairing, side, id) -
                             pairing_progress(pairing, side, id_at(ids, index - 1))) *
                                pairing_length(pairing, side);
    if (quantity == OF_FAULT)
        return outcome == OUTCOME_OPEN ? -1 : outcome_is_fault(outcome);
    if (quantity == OF_QUEUE)
        return delivery_inferred(&run->deliveries, id) & INFERRED_SENT ? -1
                                                                       : known(run_queued(run, id));
    const double took = known(run_elapsed(run, id, STAGE_STARTED, STAGE_ENDED));
    return quantity == OF_HANDLING || took < 0
               ? took
               : fmax(took - (double)paired->waited[id - run->deliveries.forgotten], 0);
}

double mean_handling(const Pairing *pairing, RunSide side, const GArray *ids)
{
    double sum = 0;
    guint count = 0;
    for (guint i = 0; i < ids->len; i++) {
        const double took = observe(pairing, side, ids, i, OF_HANDLING);
        sum += fmax(took, 0);
        count += took >= 0;
    }
    return sum / MAX(count, 1);
}

/* False if either run has fewer than two values. */
static bool measure(Tester *tester, const Handler *handler, Quantity quantity, double grain,
                    Shift *shift)
{
    for (RunSide side = 0; side < BOTH_SIDES; side++) {
        const GArray *ids = handler->sent[side];
        g_array_set_size(tester->series[side], 0);
        for (guint i = 0; i < ids->len; i++) {
            const Observation observation = {
                observe(tester->pairing, side, ids, i, quantity),
                (float)pairing_progress(tester->pairing, side, id_at(ids, i)), id_at(ids, i)};
            if (observation.value >= 0)
                g_array_append_val(tester->series[side], observation);
        }
        if (tester->series[side]->len < 2)
            return false;
    }
    *shift = shift_between(tester->series, grain);
    return true;
}

static bool differ(const double values[BOTH_SIDES], double least_factor, double least_difference)
{
    const double low = fmin(values[SIDE_OLD], values[SIDE_NEW]);
    const double high = fmax(values[SIDE_OLD], values[SIDE_NEW]);
    return high >= low * least_factor && high - low > least_difference;
}

static Change change_of(const Handler *handler, ChangeKind kind, const Shift *shift)
{
    return (Change){.handler = handler,
                    .from = handler->from,
                    .kind = kind,
                    .values = {shift->means[SIDE_OLD], shift->means[SIDE_NEW]},
                    .examples = {shift->examples[SIDE_OLD], shift->examples[SIDE_NEW]},
                    .chance = shift->chance};
}

static void submit(Tester *tester, const Change *change, bool is_large)
{
    g_array_append_val(tester->chances, change->chance);
    g_ptr_array_add(tester->candidates, is_large ? g_memdup2(change, sizeof *change) : NULL);
}

static double calls_per_nanosecond(const Pairing *pairing, const Handler *handler, RunSide side)
{
    return handler->sent[side]->len / pairing_length(pairing, side);
}

static double longest_gap(const Tester *tester)
{
    double longest = 0;
    for (RunSide side = 0; side < BOTH_SIDES; side++)
        for (guint i = 0; i < tester->series[side]->len; i++)
            longest = fmax(longest, g_array_index(tester->series[side], Observation, i).value);
    return longest;
}

/* Gaps say nothing of the silence after the last message. Needs the series of gaps. */
static bool stops_early(const Tester *tester, const Handler *handler, Shift *shift)
{
    const Pairing *pairing = tester->pairing;
    Shift stop = {0};
    double ends[BOTH_SIDES];
    for (RunSide side = 0; side < BOTH_SIDES; side++) {
        stop.examples[side] = id_at(handler->sent[side], handler->sent[side]->len - 1);
        stop.means[side] = 1 / calls_per_nanosecond(pairing, handler, side);
        ends[side] = pairing_progress(pairing, side, stop.examples[side]);
    }
    const RunSide early = ends[SIDE_NEW] < ends[SIDE_OLD] ? SIDE_NEW : SIDE_OLD;
    const RunSide late = other_side(early);
    const double length = pairing_length(pairing, early);
    /* The other run must show them going on for longer. */
    if (ends[early] > 1 - LEAST_SILENCE || ends[late] < 1 - LEAST_SILENCE / 2 ||
        ends[late] * pairing_length(pairing, late) < ends[early] * length * LEAST_FACTOR)
        return false;
    const double gaps = tester->series[SIDE_OLD]->len + tester->series[SIDE_NEW]->len;
    stop.chance = pow(1 + (1 - ends[early]) * length / (longest_gap(tester) + 1e-9) / gaps, -gaps);
    if (stop.chance >= shift->chance)
        return false;
    *shift = stop;
    return true;
}

static void test_rate(Tester *tester, const Handler *handler)
{
    const Pairing *pairing = tester->pairing;
    const double grain =
        pairing->timed ? (double)handler->tick : 1.0 / pairing->runs[SIDE_OLD].count;
    Shift shift;
    if (!measure(tester, handler, OF_GAP, grain, &shift))
        return;
    const double fewest = MIN(tester->series[SIDE_OLD]->len, tester->series[SIDE_NEW]->len);
    const bool stops = stops_early(tester, handler, &shift);
    Change change = change_of(handler, pairing->timed ? CHANGE_RATE : CHANGE_COUNT, &shift);
    change.detail = stops ? DETAIL_STOPS : DETAIL_NONE;
    double rates[BOTH_SIDES];
    for (RunSide side = 0; side < BOTH_SIDES; side++) {
        rates[side] = pairing->timed ? 1 / fmax(shift.means[side], grain / fewest)
                                     : calls_per_nanosecond(pairing, handler, side);
        change.values[side] =
            pairing->timed ? rates[side] * NANOS_SECOND : handler->sent[side]->len;
    }
    if (pairing->timed)
        change.load = (rates[SIDE_NEW] - rates[SIDE_OLD]) *
                      mean_handling(pairing, SIDE_NEW, handler->sent[SIDE_NEW]);
    submit(tester, &change,
           pairing->timed ? differ(shift.means, LEAST_FACTOR, 2 * grain / fewest)
                          : differ(rates, LEAST_COUNT_FACTOR, 0));
}

static void test_handling(Tester *tester, const Handler *handler)
{
    const double tick = (double)handler->tick;
    Shift whole;
    Shift own;
    if (!measure(tester, handler, OF_HANDLING, tick, &whole))
        return;
    Change change = change_of(handler, CHANGE_HANDLING, &whole);
    const double calls = calls_per_nanosecond(tester->pairing, handler, SIDE_OLD);
    change.load = (whole.means[SIDE_NEW] - whole.means[SIDE_OLD]) * calls;
    const double error = rounding_error(tester->pairing, handler);
    const bool whole_differs = differ(whole.means, LEAST_FACTOR, error);
    if (handler->waits[SIDE_OLD] == 0 || handler->waits[SIDE_NEW] == 0 ||
        !measure(tester, handler, OF_OWN_WORK, tick, &own)) {
        submit(tester, &change, whole_differs);
        return;
    }
    Change work = change_of(handler, CHANGE_HANDLING, &own);
    work.load = (own.means[SIDE_NEW] - own.means[SIDE_OLD]) * calls;
    if (whole_differs && change_rises(&work) == change_rises(&change))
        memcpy(work.values, change.values, sizeof work.values);
    else
        work.detail = DETAIL_OWN_WORK;
    const double pieces = 1 + (double)handler->waits[SIDE_OLD] / handler->sent[SIDE_OLD]->len;
    const bool is_most = whole_differs && work.load / change.load > 0.5;
    submit(tester, &work, differ(own.means, LEAST_FACTOR, is_most ? error : tick * pieces));
    change.detail = DETAIL_WAITS;
    submit(tester, &change, whole_differs);
}

/* How many messages come at once, as a message sees it. */
static double burst_size(const Pairing *pairing, RunSide side, const Handler *handler)
{
    const GArray *ids = handler->sent[side];
    const double close = pairing_length(pairing, side) / MAX(ids->len, 1) / 20;
    double bursts = 1;
    for (guint i = 1; i < ids->len; i++)
        bursts += observe(pairing, side, ids, i, OF_GAP) > close;
    return ids->len / bursts;
}

static double round_of(const Pairing *pairing, RunSide side, const Handler *handler)
{
    return mean_handling(pairing, side, handler->sent[side]) * burst_size(pairing, side, handler);
}

/* Timers that happen to fire together in one run wait for each other all through it. A wait has
 * changed only if it differs by more than a round of the receiver's other messages. */
static void test_queue(Tester *tester, const Handler *handler)
{
    Shift shift;
    if (!measure(tester, handler, OF_QUEUE, (double)handler->tick, &shift))
        return;
    double others = INFINITY;
    for (RunSide side = 0; side < BOTH_SIDES; side++)
        others = fmin(others,
                      tester->rounds[side][handler->to] - round_of(tester->pairing, side, handler));
    const Change change = change_of(handler, CHANGE_QUEUE, &shift);
    submit(tester, &change,
           differ(shift.means, LEAST_WAIT_FACTOR,
                  fmax((double)handler->tick, SCHEDULING_NOISE) + others));
}

static void test_faults(Tester *tester, const Handler *handler)
{
    Shift shift;
    if (!measure(tester, handler, OF_FAULT, 1, &shift) ||
        shift.means[SIDE_OLD] + shift.means[SIDE_NEW] == 0)
        return;
    const Change change = change_of(handler, CHANGE_FAULTS, &shift);
    submit(tester, &change, differ(shift.means, LEAST_WAIT_FACTOR, LEAST_FAULT_SHARE));
}

/* A handler's own work is tested just before its whole time, and says more. */
static void keep_believable(Tester *tester, GPtrArray *changes)
{
    significance_correct((double *)(void *)tester->chances->data, tester->chances->len);
    const Change *last = NULL;
    for (guint i = 0; i < tester->candidates->len; i++) {
        g_autofree Change *change = tester->candidates->pdata[i];
        if (!change)
            continue;
        change->chance = g_array_index(tester->chances, double, i);
        if (change->chance >= FALSE_ALARM_CHANCE ||
            (last && last->handler == change->handler && last->kind == change->kind))
            continue;
        last = change;
        g_ptr_array_add(changes, g_steal_pointer(&change));
    }
}

void find_measured_changes(const Pairing *pairing, GPtrArray *changes)
{
    g_autoptr(GArray) chances = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    Tester tester = {.pairing = pairing, .chances = chances, .candidates = candidates};
    for (RunSide side = 0; side < BOTH_SIDES; side++) {
        tester.series[side] = g_array_new(FALSE, FALSE, sizeof(Observation));
        tester.rounds[side] = g_new0(double, symbols_count(pairing->names) + 1);
        for (guint i = 0; pairing->timed && i < pairing->handlers->len; i++) {
            const Handler *handler = pairing->handlers->pdata[i];
            tester.rounds[side][handler->to] += round_of(pairing, side, handler);
        }
    }
    progress_stage(1);
    for (guint i = 0; i < pairing->handlers->len && progress_report(i, pairing->handlers->len);
         i++) {
        const Handler *handler = pairing->handlers->pdata[i];
        test_rate(&tester, handler);
        test_faults(&tester, handler);
        if (pairing->timed) {
            test_handling(&tester, handler);
            test_queue(&tester, handler);
        }
    }
    keep_believable(&tester, changes);
    for (RunSide side = 0; side < BOTH_SIDES; side++) {
        g_array_unref(tester.series[side]);
        g_free(tester.rounds[side]);
    }
}
