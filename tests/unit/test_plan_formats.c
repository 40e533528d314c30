/* Other people's plans come out the same however their text arrives, and survive being cut. */
#include "analysis/plan/playhead.h"
#include "model/plan_events.h"
#include "support.h"

#include <inttypes.h>

static char *dump_tokens(const Playhead *playhead)
{
    const Run *run = playhead->run;
    GString *dump = g_string_new(NULL);
    for (TokenId id = 1; id <= plan_token_count(run->plan); id++) {
        const Token *token = plan_token(run->plan, id);
        const Interval expected = playhead_expected(playhead, id);
        g_string_append_printf(
            dump, "%s on %s: %s %s, %" PRId64 " to %" PRId64 ", for %" PRIu32 "\n",
            run_text(run, token->id).bytes,
            run_text(run, plan_timeline(run->plan, token->timeline)->name).bytes,
            run_text(run, token->value).bytes, token_status_name(playhead_status(playhead, id)),
            expected.start, expected.end, token->master);
    }
    g_string_append_printf(dump, "%u timelines", run->plan->timelines->len);
    return g_string_free(dump, FALSE);
}

/* Does after every step what following does whenever the log is quiet. */
static void follow(const Run *run, void *data)
{
    Playhead **playhead = data;
    if (!run->plan)
        return;
    plan_events_settle((Run *)run, false);
    if (!*playhead)
        *playhead = playhead_new(run);
    playhead_update(*playhead);
}

static void check_pieces(Text text)
{
    g_autoptr(Workspace) whole = load_text(text);
    g_autoptr(Playhead) reference = playhead_new(whole->run);
    playhead_update(reference);
    g_autofree char *expected = dump_tokens(reference);
    for (guint32 seed = 0; seed < 3; seed++) {
        Playhead *playhead = NULL;
        g_autoptr(Workspace) pieces = load_watched(text, seed, 30, follow, &playhead);
        follow(pieces->run, &playhead);
        g_autofree char *found = dump_tokens(playhead);
        playhead_unref(playhead);
        g_assert_cmpstr(found, ==, expected);
    }
}

static void test_pieces(const void *name)
{
    g_autoptr(GString) text = sample_text(name);
    check_pieces(text_of_string(text));
}

static void test_replaced_dump(void)
{
    g_autoptr(GString) text = sample_text("plans/telescope.europa.txt");
    g_autofree char *last = g_strdup(text->str);
    g_string_replace(text, "mount", "tripod", 0);
    g_string_replace(text, "[20, 40]", "[21, 22]", 0);
    check_pieces(text_of_string(g_string_append(text, last)));
}

static void test_late_role(void)
{
    check_pieces(text_of("0: (ping)\n1: (pong)\n2: start (a)\n3: (ping)\n4: end (a)\n"));
}

static void test_cut(const void *name)
{
    g_autoptr(GString) text = sample_text(name);
    for (size_t length = 1; length < text->len; length++) {
        g_autoptr(Workspace) workspace = load_text((Text){text->str, length});
        if (workspace)
            g_assert_cmpuint(workspace->run->mistakes, <=, 2);
    }
}

static void test_trex_without_start(void)
{
    g_autoptr(GString) text = sample_text("plans/glider.tr.log");
    const size_t second_tick = (size_t)(strstr(strstr(text->str, "</tick>"), "<tick") - text->str);
    const size_t first_tick = (size_t)(strstr(text->str, "<tick") - text->str);
    g_autoptr(Workspace) whole = load_text(text_of_string(text));
    g_autoptr(Workspace) rest = load_text(text_skip(text_of_string(text), second_tick));
    g_assert_cmpuint(plan_token_count(rest->run->plan), >, 0);
    for (size_t cut = 1; cut < second_tick; cut++) {
        g_autoptr(Workspace) workspace = load_text(text_skip(text_of_string(text), cut));
        const Run *expected = cut <= first_tick ? whole->run : rest->run;
        g_assert_cmpuint(plan_token_count(workspace->run->plan), ==,
                         plan_token_count(expected->plan));
        g_assert_cmpuint(workspace->run->mistakes, ==, 0);
    }
}

int main(int argc, char **argv)
{
    static const char *const samples[] = {"plans/telescope.europa.txt", "plans/orchard.pddl.txt",
                                          "plans/orchard.happenings", "plans/glider.tr.log"};
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *pieces = g_strconcat("/pieces/", samples[i], NULL);
        g_autofree char *cut = g_strconcat("/cut/", samples[i], NULL);
        g_test_add_data_func(pieces, samples[i], test_pieces);
        g_test_add_data_func(cut, samples[i], test_cut);
    }
    g_test_add_func("/pieces/replaced-dump", test_replaced_dump);
    g_test_add_func("/pieces/late-role", test_late_role);
    g_test_add_func("/cut/trex-start", test_trex_without_start);
    return g_test_run();
}
