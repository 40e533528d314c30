/* What users write: queries, payload fields, rules and contracts, and key files. */
#include "analysis/blame/blame.h"
#include "analysis/findings/dismissals.h"
#include "analysis/plan/plan_clock.h"
#include "analysis/statistics.h"
#include "base/files.h"
#include "energy/cost_model.h"
#include "inputs.h"
#include "query/payload.h"
#include "query/token_query.h"
#include "report/blame_text.h"
#include "report/findings.h"
#include "report/rules.h"
#include "targets.h"
#include "uses.h"

enum { STATE_LIMIT = 500, LISTED_FIELDS = 100, CHART_RARITY = 8 };

static void search_tokens(const Run *run, const char *query)
{
    g_autoptr(Playhead) playhead = playhead_new(run);
    playhead_update(playhead);
    Bitset tokens = token_query_run(playhead, query);
    bitset_clear(&tokens);
}

void fuzz_query(Text query_and_logs)
{
    g_autofree char *query = take_string(&query_and_logs);
    g_autoptr(Workspace) workspace = load_parts_or_sample(query_and_logs);
    if (!workspace)
        return;
    const Run *run = workspace->run;
    QuerySpan where = {0};
    g_autoptr(Matches) matches = matches_new(run, query, &where, NULL);
    if (!matches) {
        g_autoptr(GString) pointer = g_string_new(NULL);
        text_append_pointer(pointer, text_of(query), where.start, where.end);
    } else if (matches_finish(matches, NULL)) {
        g_array_unref(statistics_compute(run, matches, GROUP_BY_MODULE));
    }
    if (!run->plan)
        return;
    Nanos time = 0;
    plan_time_parse(run, query, &time, NULL);
    plan_point_named(run, query, NULL);
    if (query_lists_tokens(run, query))
        search_tokens(run, query);
}

void fuzz_payload(Text field_and_payload)
{
    g_autofree char *written = take_string(&field_and_payload);
    const Text payload = field_and_payload;
    g_autoptr(Run) run = run_new();
    field_names_apply(run, written, NULL);
    g_auto(FieldName) name = {0};
    Text value;
    if (field_name_parse(&name, written, NULL))
        payload_field(payload, name.path, &value);

    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(PayloadField));
    payload_list_fields(payload, LISTED_FIELDS, fields);
    for (guint i = 0; i < fields->len; i++) {
        const PayloadField *field = &g_array_index(fields, PayloadField, i);
        long double number = 0;
        payload_number(field->value, &number);
        payload_field(payload, field->path, &value);
        g_free(field_path_caption(field->path, run, SYMBOL_NONE));
    }
}

void fuzz_rules(Text rules_and_logs)
{
    const Text rules = take_part(&rules_and_logs);
    g_autoptr(Workspace) workspace = load_parts_or_sample(rules_and_logs);
    g_autoptr(GError) error = NULL;
    g_autoptr(Monitor) monitor =
        workspace ? rules_accept(workspace->run, "a.rules", rules, &error) : NULL;
    if (!monitor || !monitor_finish(monitor, NULL))
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) findings = findings_new();
    monitor_report(monitor, findings);
    blame_report(monitor, false, findings);
    for (guint i = 0; i < findings->len; i++)
        finding_describe(text, workspace->run, findings->pdata[i]);
    const BlameOptions options = {.state_limit = STATE_LIMIT,
                                  .is_suffix = is_one_in(3, rules),
                                  .uses_prefixes = is_one_in(4, rules)};
    g_autoptr(Blame) blame = blame_new(monitor, &options, NULL);
    if (blame)
        blame_describe(text, blame);
}

/* One file is taken for a view, a list of dismissals and an energy model. */
void fuzz_key_files(Text file)
{
    const char *path = input_file("a.ini", file);
    CostModel model;
    cost_model_read(&model, path, NULL);
    g_autoptr(Dismissals) dismissals = dismissals_open(path, NULL);
    if (dismissals)
        dismissals_hold(dismissals, "backlog");

    g_autoptr(GKeyFile) keys = key_file_read(path, NULL);
    View *view = keys ? view_new(keys, NULL) : NULL;
    if (!view)
        return;
    g_autoptr(Workspace) workspace = load_parts(sample_parts(), &(LoadOptions){0});
    view_name_fields(view, workspace->run);
    use_chart(workspace, view, is_one_in(CHART_RARITY, file));
}
