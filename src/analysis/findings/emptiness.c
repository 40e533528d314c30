#include "analysis/findings/emptiness.h"

static void collect(void *data, G_GNUC_UNUSED const Horizon *horizon, GPtrArray *findings)
{
    const Run *run = *(const Run **)data;
    if (run_listed_count(run) > 0 || run->plan)
        return;
    findings_add(findings, "empty", SYMBOL_NONE, SYMBOL_NONE)->text =
        g_strdup_printf("The %s has no deliveries and no plan, so nothing could be checked.",
                        run_is_partial(run) ? "range" : "log");
}

void checker_refuse_emptiness(Checker *checker, const Run *run)
{
    static const ExaminerKind kind = {NULL, collect, g_free};
    checker_set_examiner(checker, &kind, g_memdup2((const void *)&run, sizeof(const Run *)));
}
