#include "analysis/findings/finding.h"

static void finding_free(void *data)
{
    Finding *finding = data;
    g_free(finding->subject);
    g_free(finding->text);
    g_free(finding->usual);
    g_free(finding->actual);
    g_array_unref(finding->deliveries);
    g_array_unref(finding->lines);
    g_free(finding);
}

GPtrArray *findings_new(void)
{
    return g_ptr_array_new_with_free_func(finding_free);
}

Finding *findings_add(GPtrArray *findings, const char *kind, Symbol module, Symbol name)
{
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){
        .kind = kind,
        .module = module,
        .name = name,
        .deliveries = g_array_new(FALSE, FALSE, sizeof(DeliveryId)),
        .lines = g_array_new(FALSE, FALSE, sizeof(LineNumber)),
    };
    g_ptr_array_add(findings, finding);
    return finding;
}

void finding_add_delivery(Finding *finding, const Run *run, DeliveryId id)
{
    const LineNumber line = delivery_line(&run->deliveries, id, STAGE_SENT);
    g_array_append_val(finding->deliveries, id);
    g_array_append_val(finding->lines, line);
}
