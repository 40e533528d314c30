#include "query/matches.h"

#include "base/parallel.h"
#include "base/progress.h"

enum {
    STEP_MICROSECONDS = 6000,
    /* Deliveries for each worker in one update: at first, and the bounds as that is fitted to the
       time */
    FIRST_QUICK_SHARE = 1 << 17,
    FIRST_READING_SHARE = 1 << 13,
    SMALLEST_SHARE = 1 << 7,
    LARGEST_SHARE = 1 << 20,
    WORTH_A_THREAD = 1 << 13,
};

typedef struct {
    Matches *matches;
    DeliveryId first, end;
    QueryContext context;
    GArray *open;
} Share;

struct Matches {
    const Run *run;
    Query *query;
    Bitset set;
    DeliveryId tried; /* the highest id so far */
    GArray *open;     /* those that had not ended when they were tried */
    uint64_t growth_seen;
    Nanos asked_start;
    uint32_t changes_of_mind;
    uint32_t renamings_seen;
    Matches *original; /* of a frozen copy, which borrows its query */
    uint32_t share_size;
    guint share_count;
    Share shares[PARALLEL_LIMIT];
};

Matches *matches_new(const Run *run, const char *query, QuerySpan *where, GError **error)
{
    Query *compiled = query_new(run, query, where, error);
    if (!compiled)
        return NULL;
    Matches *matches = g_rc_box_new(Matches);
    *matches = (Matches){
        .run = run,
        .query = compiled,
        .open = g_array_new(FALSE, FALSE, sizeof(DeliveryId)),
        .asked_start = run->asked.start,
        .share_size = query_reads_payloads(compiled) ? FIRST_READING_SHARE : FIRST_QUICK_SHARE,
        .share_count = parallel_width(),
    };
    for (guint i = 0; i < matches->share_count; i++)
        matches->shares[i] = (Share){matches, 0, 0, query_context_new(run),
                                     g_array_new(FALSE, FALSE, sizeof(DeliveryId))};
    return matches;
}

static void clear(void *data)
{
    Matches *matches = data;
    for (guint i = 0; i < matches->share_count; i++) {
        query_context_clear(&matches->shares[i].context);
        g_array_unref(matches->shares[i].open);
    }
    if (matches->original)
        matches_unref(matches->original);
    else
        query_free(matches->query);
    bitset_clear(&matches->set);
    g_array_unref(matches->open);
}

static Bitset copy_of(const Bitset *set)
{
    return (Bitset){g_memdup2(set->words, set->word_count * sizeof *set->words), set->word_count};
}

Matches *matches_freeze(Matches *matches)
{
    Matches *copy = g_rc_box_dup(sizeof *matches, matches);
    copy->original = matches_ref(matches);
    copy->set = copy_of(&matches->set);
    copy->open = g_array_new(FALSE, FALSE, sizeof(DeliveryId));
    copy->share_count = 0;
    return copy;
}

Matches *matches_ref(Matches *matches)
{
    return g_rc_box_acquire(matches);
}

void matches_unref(Matches *matches)
{
    g_rc_box_release_full(matches, clear);
}

void matches_add_names(Matches *matches, const char *const *names)
{
    query_add_names(matches->query, names);
}

uint64_t matches_version(const Matches *matches)
{
    return matches->growth_seen + matches->tried;
}

static bool is_match(const Matches *matches, DeliveryId id, QueryContext *context)
{
    return run_lists(matches->run, id) && query_matches(matches->query, id, context);
}

static void try_share(void *shares, guint index)
{
    Share *share = (Share *)shares + index;
    Matches *matches = share->matches;
    /* A copy of its own keeps the threads from writing to one cache line. */
    QueryContext context = share->context;
    for (DeliveryId id = share->first; id < share->end; id++) {
        if (is_match(matches, id, &context))
            bitset_put(&matches->set, id, true);
        if (!delivery_is_over(&matches->run->deliveries, id))
            g_array_append_val(share->open, id);
    }
    share->context = context;
}

static void try_new(Matches *matches)
{
    const uint32_t count = matches->run->deliveries.count;
    const uint32_t size =
        MIN(MAX((count - matches->tried) / matches->share_count + 64, WORTH_A_THREAD),
            matches->share_size);
    const gint64 began_at = g_get_monotonic_time();
    bitset_reserve(&matches->set, count);
    guint used = 0;
    for (; used < matches->share_count && matches->tried < count; used++) {
        Share *share = &matches->shares[used];
        share->first = matches->tried + 1;
        /* Shares end on a word of the set, so that no two threads write to the same one. */
        share->end = MIN((share->first + size) / 64 * 64, count + 1);
        matches->tried = share->end - 1;
    }
    parallel_for(used, try_share, matches->shares);
    for (guint i = 0; i < used; i++) {
        Share *share = &matches->shares[i];
        g_array_append_vals(matches->open, share->open->data, share->open->len);
        g_array_set_size(share->open, 0);
    }
    if (matches->tried < count) {
        const gint64 fitting =
            (gint64)size * STEP_MICROSECONDS / MAX(g_get_monotonic_time() - began_at, 1);
        matches->share_size =
            (uint32_t)CLAMP(fitting, MAX(size / 4, SMALLEST_SHARE), MIN(2 * size, LARGEST_SHARE));
    }
}

static void try_open_again(Matches *matches)
{
    const Deliveries *all = &matches->run->deliveries;
    guint kept = 0;
    for (guint i = 0; i < matches->open->len; i++) {
        const DeliveryId id = g_array_index(matches->open, DeliveryId, i);
        if (!delivery_exists(all, id))
            continue;
        const bool matched = is_match(matches, id, &matches->shares[0].context);
        matches->changes_of_mind += matched != bitset_has(&matches->set, id);
        bitset_put(&matches->set, id, matched);
        if (!delivery_is_over(all, id))
            g_array_index(matches->open, DeliveryId, kept++) = id;
    }
    g_array_set_size(matches->open, kept);
}

static void drop_what_left_the_period(Matches *matches)
{
    const Run *run = matches->run;
    matches->tried = MAX(matches->tried, run->deliveries.forgotten);
    if (matches->asked_start == run->asked.start)
        return;
    matches->asked_start = run->asked.start;
    BITSET_FOR_EACH (id, &matches->set) {
        if (!delivery_exists(&run->deliveries, id) || !run_lists(run, id))
            bitset_put(&matches->set, id, false);
    }
}

/* A module has another name, or the period has gone back with the log's clock. */
static void begin_again_if_outdated(Matches *matches)
{
    if (matches->renamings_seen == matches->run->renamings &&
        matches->asked_start <= matches->run->asked.start)
        return;
    matches->renamings_seen = matches->run->renamings;
    matches->changes_of_mind += matches->tried > 0;
    BITSET_FOR_EACH (id, &matches->set)
        bitset_put(&matches->set, id, false);
    g_array_set_size(matches->open, 0);
    matches->tried = 0;
}

bool matches_update(Matches *matches)
{
    const Run *run = matches->run;
    if (matches->original)
        return false;
    query_prepare(matches->query);
    begin_again_if_outdated(matches);
    drop_what_left_the_period(matches);
    if (run->growth != matches->growth_seen)
        try_open_again(matches);
    matches->growth_seen = run->growth;
    try_new(matches);
    return matches->tried < run->deliveries.count;
}

const GError *matches_trouble(const Matches *matches)
{
    for (guint i = 0; i < matches->share_count; i++) {
        if (matches->shares[i].context.error)
            return matches->shares[i].context.error;
    }
    return NULL;
}

bool matches_finish(Matches *matches, GError **error)
{
    return matches_find_first(matches, UINT32_MAX, error);
}

double matches_progress(const Matches *matches)
{
    return (double)matches->tried / MAX(matches->run->deliveries.count, 1);
}

static bool has_first(const Matches *matches, uint32_t count)
{
    const Deliveries *all = &matches->run->deliveries;
    return count <= matches->tried && !all->out_of_line_order && matches_count(matches) >= count;
}

bool matches_find_first(Matches *matches, uint32_t count, GError **error)
{
    progress_stage(query_reads_payloads(matches->query) ? 0.8 : 0.2);
    while (matches_update(matches) && !has_first(matches, count)) {
        if (!progress_report_or_fail(matches->tried, matches->run->deliveries.count, error))
            return false;
    }
    const GError *trouble = matches_trouble(matches);
    if (trouble)
        g_propagate_error(error, g_error_copy(trouble));
    return !trouble;
}

const Bitset *matches_set(const Matches *matches)
{
    return &matches->set;
}

uint32_t matches_count(const Matches *matches)
{
    return bitset_count_below(&matches->set, BITSET_END);
}

const Query *matches_query(const Matches *matches)
{
    return matches->query;
}

const Query *matches_prepared_query(Matches *matches)
{
    query_prepare(matches->query);
    return matches->query;
}

Bitset matches_sent_at_any_time(const Matches *matches)
{
    const Run *run = matches->run;
    const Interval bounds = query_time_bounds(matches->query);
    const Nanos start = MAX(bounds.start, run->asked.start);
    Bitset set = copy_of(&matches->set);
    if (start == NANOS_UNKNOWN)
        return set;
    QueryContext context = query_context_new(run);
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        const Nanos ended = delivery_position(&run->deliveries, id, STAGE_ENDED);
        if (run_time(run, id, STAGE_SENT) <= start && (ended == NANOS_UNKNOWN || ended >= start) &&
            query_matches_at_any_time(matches->query, id, &context))
            bitset_put(&set, id, true);
    }
    query_context_clear(&context);
    return set;
}

uint32_t matches_changes_of_mind(const Matches *matches)
{
    return matches->changes_of_mind;
}
