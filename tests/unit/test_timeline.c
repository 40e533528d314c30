/* The timeline's indexes against plain scans of the deliveries. */
#include "simulator.h"
#include "support.h"

typedef void RowCheck(const Workspace *workspace, const Row *row, GRand *random);

/* Half of the logs arrive in pieces, and some are two runs joined with the later one first. */
static void check_rows(const void *check)
{
    for (guint32 seed = 0; seed < 12; seed++) {
        g_auto(Simulation) simulation = simulate(seed, "mstrp", 5000);
        g_auto(Simulation) other = simulate(seed + 50, "mstrp", 1000);
        if (seed % 3 == 0)
            text_append(simulation.log, text_of_string(other.log));
        const Text log = text_of_string(simulation.log);
        g_autoptr(Workspace) workspace =
            seed % 2 ? load_in_pieces(log, seed, 3000) : load_text(log);
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_assert_cmpuint(timeline_row_count(workspace->timeline), >=, 2);
        for (guint i = 0; i < timeline_row_count(workspace->timeline); i++)
            (*(RowCheck *const *)check)(workspace, timeline_row(workspace->timeline, i), random);
    }
}

static Nanos position_near_traffic(const Run *run, GRand *random)
{
    const DeliveryId id =
        (DeliveryId)g_rand_int_range(random, 1, (gint32)run->deliveries.count + 1);
    return delivery_position(&run->deliveries, id, STAGE_SENT) +
           g_rand_int_range(random, -1, 2) * (Nanos)g_rand_int_range(random, 0, 30000000);
}

static bool is_handled_in(const Workspace *workspace, DeliveryId id, const Row *row, guint lane)
{
    return run_route(workspace->run, id)->to == row->module &&
           span_was_started(&workspace->run->deliveries, id) &&
           timeline_lane(workspace->timeline, id) == lane;
}

static void collect(const Span *span, void *spans)
{
    g_array_append_vals(spans, span, 1);
}

/* Every handler in the window lies in a visited span that is at least as bad as it is. */
static void check_window(const Workspace *workspace, const Row *row, guint lane, Interval window,
                         Nanos grain)
{
    const Run *run = workspace->run;
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(Span));
    track_visit(row->lanes[lane].handling, run, window, (Grain){.any = grain}, collect, spans);
    guint expected = 0;
    for (DeliveryId id = 1; id <= run->deliveries.count; id++) {
        const Interval handling = span_handling(&run->deliveries, id);
        if (!is_handled_in(workspace, id, row, lane) || handling.start > window.end ||
            handling.end < window.start)
            continue;
        expected++;
        bool covered = false;
        for (guint i = 0; i < spans->len; i++) {
            const Span *span = &g_array_index(spans, Span, i);
            g_assert_true(span->count == 1 || span->end - span->start <= grain);
            covered |=
                span->start <= handling.start && span->end >= handling.end &&
                (!status_is_fault(span_status(run, id)) || span->value >= span_status(run, id));
        }
        g_assert_true(covered);
    }
    if (grain == 0)
        g_assert_cmpuint(spans->len, ==, expected);
}

static void check_visits(const Workspace *workspace, const Row *row, GRand *random)
{
    for (guint lane = 0; lane < row->lane_count; lane++) {
        for (int i = 0; i < 8; i++) {
            const Nanos start = position_near_traffic(workspace->run, random);
            const Interval window = {start,
                                     start + g_rand_int_range(random, 0, 2000) * NANOS_MILLISECOND};
            check_window(workspace, row, lane, window,
                         (Nanos)(i % 4) * i * 200 * NANOS_MILLISECOND);
        }
    }
}

static void check_neighbours(const Workspace *workspace, const Row *row, GRand *random)
{
    const Run *run = workspace->run;
    for (int i = 0; i < 40 && row->lane_count > 0; i++) {
        const Nanos position = position_near_traffic(run, random);
        Nanos before = NANOS_UNKNOWN;
        Nanos after = NANOS_FOREVER;
        for (DeliveryId id = 1; id <= run->deliveries.count; id++) {
            const Nanos start = span_handling(&run->deliveries, id).start;
            if (is_handled_in(workspace, id, row, 0) && start <= position)
                before = MAX(before, start);
            else if (is_handled_in(workspace, id, row, 0))
                after = MIN(after, start);
        }
        Span back = {.start = NANOS_UNKNOWN};
        Span forward = {.start = NANOS_FOREVER};
        track_find(row->lanes[0].handling, run, position, UINT32_MAX, DIRECTION_BACK, &back);
        track_find(row->lanes[0].handling, run, position, UINT32_MAX, DIRECTION_FORWARD, &forward);
        g_assert_cmpint(back.start, ==, before);
        g_assert_cmpint(forward.start, ==, after);
    }
}

static bool is_queued_at(const Run *run, DeliveryId id, const Row *row, Nanos position)
{
    const Interval queued = span_queued(&run->deliveries, id);
    return run_route(run, id)->to == row->module && queued.start <= position &&
           queued.end > position;
}

static void check_queue(const Workspace *workspace, const Row *row, GRand *random)
{
    const Run *run = workspace->run;
    for (int i = 0; i < 40; i++) {
        const Nanos position = position_near_traffic(run, random);
        uint32_t depth = 0;
        for (DeliveryId id = 1; id <= run->deliveries.count; id++)
            depth += is_queued_at(run, id, row, position);
        Nanos sent_before = NANOS_UNKNOWN;
        for (uint32_t place = 1; place <= depth; place++) {
            const DeliveryId member = track_queue_member(row->queue, run, position, place);
            g_assert_true(is_queued_at(run, member, row, position));
            g_assert_cmpint(span_queued(&run->deliveries, member).start, >, sent_before);
            sent_before = span_queued(&run->deliveries, member).start;
        }
        g_assert_cmpuint(track_queue_member(row->queue, run, position, depth + 1), ==,
                         DELIVERY_NONE);
        g_assert_cmpuint(row->deepest_queue, >=, depth);
    }
}

static void check_lanes(const Workspace *workspace, const Row *row, GRand *random)
{
    (void)random;
    for (guint lane = 0; lane < row->lane_count; lane++) {
        g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(Span));
        track_visit(row->lanes[lane].handling, workspace->run,
                    (Interval){NANOS_UNKNOWN, NANOS_FOREVER}, (Grain){0}, collect, spans);
        for (guint i = 1; i < spans->len; i++)
            g_assert_cmpint(g_array_index(spans, Span, i - 1).end, <=,
                            g_array_index(spans, Span, i).start);
    }
}

enum { BIN_COUNT = 200 };

typedef struct {
    SummaryKind kind;
    Interval window;
    float bins[BIN_COUNT + PROFILE_CELLS + 1];
} Picture;

static double bin_of(const Picture *picture, Nanos position)
{
    return (double)(MIN(position, picture->window.end) - picture->window.start) * BIN_COUNT /
           (double)(picture->window.end - picture->window.start + 1);
}

static void add_to_picture(const Span *span, void *data)
{
    Picture *picture = data;
    const double from = bin_of(picture, span->start);
    const double to = bin_of(picture, span->end);
    const int first = (int)from;
    float spread[PROFILE_CELLS + 1] = {0};
    if (span->count > 1)
        span_spread(span, picture->kind, (float)(from - first), (float)(to - from), spread);
    const bool of_depths = picture->kind == SUMMARY_OF_DEPTHS;
    for (int bin = first; bin <= (int)to; bin++) {
        const float exact =
            of_depths ? (float)span->value : (float)(MIN(to, bin + 1) - MAX(from, bin) + 1e-6);
        const float amount = span->count > 1 ? spread[bin - first] : exact;
        picture->bins[bin] =
            of_depths ? MAX(picture->bins[bin], amount) : picture->bins[bin] + amount;
    }
}

static float greatest_near(const Picture *picture, int bin)
{
    float greatest = 0;
    for (int i = MAX(bin - 2, 0); i <= bin + 2; i++)
        greatest = MAX(greatest, picture->bins[i]);
    return greatest;
}

/* Neither picture has anything that the other lacks within two bins, and handlers fill as much. */
static void check_picture(const Run *run, const Track *track, SummaryKind kind)
{
    Picture exact = {.kind = kind, .window = run->extent};
    Picture quick = exact;
    const Nanos bin = (run->extent.end - run->extent.start) / BIN_COUNT;
    track_visit(track, run, run->extent, (Grain){0}, add_to_picture, &exact);
    track_visit(track, run, run->extent,
                (Grain){.profiled = PROFILE_CELLS * bin, .item = NANOS_FOREVER}, add_to_picture,
                &quick);
    float exact_sum = 0;
    float quick_sum = 0;
    for (int i = 0; i < BIN_COUNT; i++) {
        g_assert_true(exact.bins[i] == 0 || greatest_near(&quick, i) > 0);
        g_assert_true(quick.bins[i] == 0 || greatest_near(&exact, i) > 0);
        exact_sum += exact.bins[i];
        quick_sum += quick.bins[i];
        if (kind == SUMMARY_OF_DEPTHS)
            g_assert_cmpfloat(greatest_near(&quick, i), >=, exact.bins[i] * 0.95);
    }
    if (kind == SUMMARY_OF_HANDLERS)
        g_assert_cmpfloat_with_epsilon(quick_sum, exact_sum, exact_sum * 0.15 + 0.01);
}

static void check_profiles(const Workspace *workspace, const Row *row, GRand *random)
{
    (void)random;
    check_picture(workspace->run, row->queue, SUMMARY_OF_DEPTHS);
    check_picture(workspace->run, row->sends, SUMMARY_OF_MARKS);
    check_picture(workspace->run, row->lanes[0].handling, SUMMARY_OF_HANDLERS);
}

static void check_load(const Workspace *workspace, const Row *row, GRand *random)
{
    (void)random;
    const Run *run = workspace->run;
    const Nanos tick = run_tick(run);
    const Nanos first = run->extent.start / tick;
    const Nanos ticks = run_duration(run) / tick;
    g_autofree bool *busy = g_new0(bool, (gsize)ticks + 1);
    Nanos busy_ticks = 0;
    uint32_t received = 0;
    for (DeliveryId id = 1; id <= run->deliveries.count; id++) {
        if (run_route(run, id)->to != row->module)
            continue;
        received++;
        const Interval handling = span_handling(&run->deliveries, id);
        const Nanos end =
            span_was_started(&run->deliveries, id) ? MIN(handling.end / tick - first, ticks) : 0;
        for (Nanos at = handling.start / tick - first; at < end; at++) {
            busy_ticks += !busy[at];
            busy[at] = true;
        }
    }
    g_assert_cmpuint(row->received, ==, received);
    g_assert_cmpfloat_with_epsilon(row_load(row, run), (double)busy_ticks / (double)ticks, 1e-12);
}

static void test_hiding_invents_no_sends(void)
{
    g_autoptr(Workspace) workspace = load_text(text_of("Inform go {1}: a {-1} --> b (Sent)\n"
                                                       "Broadcast m {2}: b {1} --> c (Sent)\n"
                                                       "Broadcast m {3}: b {1} --> d (Sent)\n"
                                                       "Broadcast m {4}: b {1} --> e (Sent)\n"
                                                       "Broadcast m {5}: b {1} --> f (Sent)\n"));
    g_auto(Bitset) hidden = {0};
    bitset_put(&hidden, 1, true);
    bitset_put(&hidden, 2, true);
    bitset_put(&hidden, 4, true);
    g_autoptr(Timeline) timeline = timeline_new(workspace->run, &hidden);
    while (timeline_update(timeline, FRESH_FINAL, UINT32_MAX))
        continue;
    const Row *sender = timeline_row_of(timeline, run_route(workspace->run, 1)->to);
    g_assert_null(sender->sends);
    g_assert_cmpuint(sender->sent, ==, 1);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *path;
        RowCheck *check;
    } checks[] = {
        {"/timeline/visits", check_visits}, {"/timeline/neighbours", check_neighbours},
        {"/timeline/queue", check_queue},   {"/timeline/lanes", check_lanes},
        {"/timeline/load", check_load},     {"/timeline/profiles", check_profiles},
    };
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
        g_test_add_data_func(checks[i].path, &checks[i].check, check_rows);
    g_test_add_func("/timeline/hiding", test_hiding_invents_no_sends);
    return g_test_run();
}
