/* View files: what was once saved stays readable, and fits another run. */
#include "draw/chart.h"
#include "support.h"

/* Format 1 as it was first written. Users have such files, so never change this. */
static const char format_1[] =
    "[runview]\nformat=1\n"
    "[rows]\nsort=custom\nfilter=\n"
    "[colours]\nby=name\ndropped=#102030\nqueued=#405060\n"
    "[order]\n1=rcs\n2=no such module\n3=imu\n4=exec\n5=planner\n6=acs\n7=navigator\n"
    "[pinned]\n1=sc_interface\n"
    "[hidden modules]\n1=telemetry\n"
    "[hidden messages]\n1=plan_goal\n"
    "[hidden queries]\n1=name:/\\\\d/\n"
    "[group 1]\ntitle=Planning\ncollapsed=true\n1=exec\n2=planner\n"
    "[colour 1]\nquery=queued>2s\ncolour=#d9480f\n"
    "[mark 1]\ntime=60002500000000\nnote=two\\nlines\n"
    "[fields 1]\nmessage=imu_sample\n1=seq\n2=\n3=rates\n"
    "[from a later version]\nkey=value\n";

static View *view_of(const char *text, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_assert_true(g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_NONE, NULL));
    return view_new(file, error);
}

static void check_list(GStrv list, const char *expected)
{
    g_autofree char *joined = g_strjoinv(",", list);
    g_assert_cmpstr(joined, ==, expected);
}

static void test_format_1(void)
{
    g_autoptr(View) view = view_of(format_1, NULL);
    g_assert_cmpint(view->sort, ==, SORT_CUSTOM);
    g_assert_true(view->colour_by_name);
    g_assert_cmphex(view->status_colours[STATUS_DROPPED], ==, 0x102030);
    g_assert_cmphex(view->status_colours[STATUS_COUNT], ==, 0x405060);
    g_assert_cmphex(view->status_colours[STATUS_LOST], ==, COLOUR_UNSET);
    check_list(view->order, "rcs,no such module,imu,exec,planner,acs,navigator");
    check_list(view->pinned, "sc_interface");
    check_list(view->hidden_modules, "telemetry");
    check_list(view->hidden_messages, "plan_goal");
    check_list(view->hidden_queries, "name:/\\d/");
    check_list(g_array_index(view->groups, RowGroup, 0).modules, "exec,planner");
    check_list(g_array_index(view->fields, FieldNames, 0).names, "seq,,rates");
    g_assert_cmpstr(g_array_index(view->rules, ColourRule, 0).query, ==, "queued>2s");
    g_assert_cmphex(g_array_index(view->rules, ColourRule, 0).colour, ==, 0xd9480f);
    g_assert_cmpint(g_array_index(view->marks, Bookmark, 0).position, ==, 60002500000000);
    g_assert_cmpstr(g_array_index(view->marks, Bookmark, 0).note, ==, "two\nlines");
}

static void check_rows(const char *sample, const char *expected)
{
    g_autoptr(GString) log = sample_text(sample);
    g_autoptr(Workspace) workspace = load_text(text_of_string(log));
    g_autoptr(Chart) chart =
        chart_new(palette_named("light", NULL), CHART_DEFAULT_FONT, CHART_DEFAULT_FONT_SIZE);
    chart_set_run(chart, workspace->run, workspace->timeline);
    chart_set_size(chart, 900, 900);
    g_assert_true(chart_arrange(chart, view_of(format_1, NULL), NULL));
    while (chart_update(chart, workspace_freshness(workspace)))
        continue;
    g_autoptr(GString) titles = g_string_new(NULL);
    Box box;
    const Row *row = NULL;
    for (guint i = 0; (row = chart_shown_row(chart, i, &box)); i++)
        text_append(g_string_append(titles, i > 0 ? "," : ""), row_title(row, workspace->run));
    g_assert_cmpstr(titles->str, ==, expected);
}

/* A collapsed group goes by its first module here. */
static void test_other_runs(void)
{
    check_rows("backlog.log", "sc_interface,rcs,imu,exec,acs,navigator");
    check_rows("healthy-no-ids.log", "sc_interface,rcs,imu,exec,acs,navigator");
    check_rows("pattern.log", "sequencer,bus_driver");
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"[runview]\nformat=2", "The view was saved by a later version of runview."},
        {"[runview]\nformat=1.5", "The view was saved by a later version of runview."},
        {"[runview]\nformat=1 # old", "In [runview] of the view, format must be a number, without "
                                      "quotes or a comment, not \"1 # old\"."},
        {"[rows]\nsort=size", "In [rows] of the view, sort must be flow or name or load or wait or "
                              "custom, not \"size\"."},
        {"[group 1]\ncollapsed=maybe",
         "In [group 1] of the view, collapsed must be false or true, not \"maybe\"."},
        {"[colour 1]\ncolour=red",
         "In [colour 1] of the view, colour must be a colour like #2a6be0, not \"red\"."},
        {"[mark 1]\ntime=16:40:02",
         "In [mark 1] of the view, time must be whole nanoseconds, not \"16:40:02\"."},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(view_of(cases[i][0], &error));
        g_assert_cmpstr(error->message, ==, cases[i][1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/view/format-1", test_format_1);
    g_test_add_func("/view/other-runs", test_other_runs);
    g_test_add_func("/view/refusals", test_refusals);
    return g_test_run();
}
