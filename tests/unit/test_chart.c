/* What the chart puts in its pixels, without a display. */
#include "simulator.h"
#include "support.h"

#include "draw/chart.h"

enum { WIDTH = 900, HEIGHT = 600 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_surface_t, cairo_surface_destroy)

static const Palette *light(void)
{
    return palette_named("light", NULL);
}

static Chart *chart_of(const Workspace *workspace)
{
    Chart *chart = chart_new(light(), CHART_DEFAULT_FONT, CHART_DEFAULT_FONT_SIZE);
    chart_set_run(chart, workspace->run, workspace->timeline);
    chart_set_size(chart, WIDTH, HEIGHT);
    return chart;
}

static cairo_surface_t *draw(Chart *chart)
{
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    cairo_t *cr = cairo_create(image);
    chart_draw(chart, cr);
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    cairo_destroy(cr);
    return image;
}

static int pixels_of(cairo_surface_t *image, Box box, Colour colour)
{
    const uint32_t *pixels = (const uint32_t *)(void *)cairo_image_surface_get_data(image);
    box = box_intersection(box, (Box){0, 0, WIDTH, HEIGHT});
    int count = 0;
    for (int y = box.top; y < box.bottom; y++) {
        for (int x = box.left; x < box.right; x++)
            count += (pixels[y * WIDTH + x] & 0xffffffU) == colour;
    }
    return count;
}

static Box around(Chart *chart, DeliveryId id, int above)
{
    Box box;
    g_assert_true(chart_delivery_box(chart, id, &box));
    return (Box){box.left - 3, box.top - above, box.right + 3, box.bottom};
}

static void put_time(GString *log, int tick)
{
    g_string_append_printf(log, " 10:%02d:%02d.%02d\n", tick / 6000, tick / 100 % 60, tick % 100);
}

static void test_outliers_stay_visible_at_any_zoom(void)
{
    enum { COUNT = 100000, FAILED = 31234, QUEUED = 77777 };
    g_autoptr(GString) log = g_string_new(NULL);
    for (int id = 1; id <= COUNT; id++) {
        if (id == QUEUED) {
            g_string_append(log, "Broadcast m {0}: a {-1} --> Resource b (Pending)");
            put_time(log, id / 4);
        }
        g_string_append_printf(log, "Broadcast m {0}: %s --> b (Sent)",
                               id == QUEUED ? "Resource b" : "a {-1}");
        put_time(log, id / 4);
        g_string_append(log, id == FAILED ? "  Failure m {0}: no" : "  Done m {0}:");
        put_time(log, id / 4);
    }
    g_autoptr(Workspace) workspace = load_text(text_of_string(log));
    g_autoptr(Chart) chart = chart_of(workspace);
    const DeliveryId outliers[] = {FAILED, QUEUED};
    const Colour colours[] = {light()->statuses[STATUS_FAILED], light()->roles[ROLE_QUEUE]};
    for (size_t i = 0; i < G_N_ELEMENTS(outliers); i++) {
        const Nanos centre =
            delivery_position(&workspace->run->deliveries, outliers[i], STAGE_STARTED);
        for (Nanos reach = 300 * NANOS_SECOND; reach > 100 * NANOS_MICROSECOND; reach /= 3) {
            chart_set_view(chart, (Interval){centre - reach, centre + reach});
            g_autoptr(cairo_surface_t) image = draw(chart);
            g_assert_cmpint(pixels_of(image, around(chart, outliers[i], 8), colours[i]), >=, 3);
        }
    }
}

static void test_deliveries_of_one_tick_are_visible_and_in_order(void)
{
    g_autoptr(GString) log = g_string_new(NULL);
    for (int i = 0; i < 5; i++)
        g_string_append(log, "Broadcast m: a --> b (Sent) 10:00:00.00\n  Done m: 10:00:00.00\n");
    g_autoptr(Workspace) workspace = load_text(text_of_string(log));
    g_autoptr(Chart) chart = chart_of(workspace);
    g_autoptr(cairo_surface_t) image = draw(chart);
    int right = 0;
    for (DeliveryId id = 1; id <= 5; id++) {
        const Box box = around(chart, id, 0);
        g_assert_cmpint(box.left, >, right);
        g_assert_cmpint(pixels_of(image, box, light()->statuses[STATUS_BROADCAST]), >, 20);
        g_assert_cmpuint(chart_hit(chart, box.left + 4, box_middle(box)).delivery, ==, id);
        right = box.right;
    }
}

static void test_backlog_shows_a_growing_queue(void)
{
    g_autoptr(GString) log = sample_text("backlog.log");
    g_autoptr(Workspace) workspace = load_text(text_of_string(log));
    g_autoptr(Chart) chart = chart_of(workspace);
    g_autoptr(cairo_surface_t) image = draw(chart);
    const Box plot = chart_plot(chart);
    int previous = 0;
    for (int tenth = 0; tenth < 7; tenth++) {
        const int left = plot.left + box_width(plot) * tenth / 10;
        const int orange =
            pixels_of(image, (Box){left, plot.top, left + box_width(plot) / 10, plot.bottom},
                      light()->roles[ROLE_QUEUE]);
        g_assert_cmpint(orange, >, previous);
        previous = orange;
    }
}

static void check_reachable(Chart *chart, const Run *run, DeliveryId id)
{
    chart_select(chart, id);
    chart_frame_selection(chart);
    cairo_surface_destroy(draw(chart));
    Box box;
    g_assert_true(chart_delivery_box(chart, id, &box));
    const int x = (box.left + box.right) / 2;
    g_assert_true(box_holds(chart_plot(chart), x, box_middle(box)));
    if (span_was_started(&run->deliveries, id) && box_width(box) > 4)
        g_assert_cmpuint(chart_hit(chart, x, box_middle(box)).delivery, ==, id);
    Arrow arrows[ARROW_LIMIT];
    g_assert_cmpuint(chart_arrows(chart, arrows), >=,
                     span_was_queued(&run->deliveries, id) ? 3 : 1);
}

static void test_every_delivery_can_be_framed_and_clicked(void)
{
    for (guint32 seed = 0; seed < 6; seed++) {
        g_auto(Simulation) simulation = simulate(seed, seed % 3 ? "mstrp" : "ms", 1500);
        g_autoptr(Workspace) workspace = load_text(text_of_string(simulation.log));
        g_autoptr(Chart) chart = chart_of(workspace);
        for (DeliveryId id = 1; id <= workspace->run->deliveries.count; id += 3)
            check_reachable(chart, workspace->run, id);
    }
}

static void test_stepping_visits_a_row_in_order(void)
{
    g_autoptr(GString) log = sample_text("faults.log");
    g_autoptr(Workspace) workspace = load_text(text_of_string(log));
    g_autoptr(Chart) chart = chart_of(workspace);
    const Run *run = workspace->run;
    const DeliveryId first = 2;
    g_assert_cmpstr(run_text(run, run_route(run, first)->to).bytes, ==, "downlink manager");
    chart_select(chart, first);
    g_assert_false(chart_step_along(chart, DIRECTION_BACK));
    int count = 1;
    for (; chart_step_along(chart, DIRECTION_FORWARD); count++)
        g_assert_cmpuint(run_route(run, chart_selection(chart))->to, ==, run_route(run, first)->to);
    g_assert_cmpint(count, ==, 115);
    while (chart_step_along(chart, DIRECTION_BACK))
        count--;
    g_assert_cmpint(count, ==, 1);
    g_assert_cmpuint(chart_selection(chart), ==, first);
}

static void test_a_mark_covers_no_time(void)
{
    g_autoptr(GString) log = sample_text("backlog.log");
    g_autoptr(Workspace) workspace = load_text(text_of_string(log));
    g_autoptr(Chart) chart = chart_of(workspace);
    g_autoptr(cairo_surface_t) plain = draw(chart);
    const Box above_rows = {chart_plot(chart).left, 0, WIDTH, chart_plot(chart).top};
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_set_string(file, "mark 1", "time", "60002500000000");
    g_key_file_set_string(file, "mark 1", "note", "a note that is wider than a step of the ruler");
    g_assert_true(chart_arrange(chart, view_new(file, NULL), NULL));
    g_autoptr(cairo_surface_t) marked = draw(chart);
    const Colour ink = light()->roles[ROLE_TEXT];
    g_assert_cmpint(pixels_of(marked, above_rows, ink), ==, pixels_of(plain, above_rows, ink));
    const Box strip = {above_rows.left, above_rows.bottom, WIDTH, chart_plot(chart).top};
    g_assert_cmpint(pixels_of(marked, strip, ink), >, 500);
}

static void test_an_unfinished_chart_does_not_say_that_all_is_hidden(void)
{
    g_autoptr(GString) log = sample_text("backlog.log");
    g_autoptr(Workspace) workspace = load_text(text_of_string(log));
    g_autoptr(Chart) chart = chart_of(workspace);
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_set_string(file, "hidden queries", "1", "id>0");
    g_assert_true(chart_arrange(chart, view_new(file, NULL), NULL));
    g_assert_cmpstr(chart_why_empty(chart), ==, "Arranging the chart…");
    while (chart_update(chart, workspace_freshness(workspace)))
        continue;
    g_assert_cmpstr(chart_why_empty(chart), ==, "Every message is hidden");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/chart/outliers", test_outliers_stay_visible_at_any_zoom);
    g_test_add_func("/chart/one-tick", test_deliveries_of_one_tick_are_visible_and_in_order);
    g_test_add_func("/chart/backlog", test_backlog_shows_a_growing_queue);
    g_test_add_func("/chart/reachable", test_every_delivery_can_be_framed_and_clicked);
    g_test_add_func("/chart/stepping", test_stepping_visits_a_row_in_order);
    g_test_add_func("/chart/unfinished", test_an_unfinished_chart_does_not_say_that_all_is_hidden);
    g_test_add_func("/chart/mark", test_a_mark_covers_no_time);
    return g_test_run();
}
