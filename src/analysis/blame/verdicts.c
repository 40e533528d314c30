#include "analysis/blame/verdicts.h"

enum { STEPS_EACH_SIDE = 30 };

Standing standing_new(const char *name)
{
    return (Standing){name, CONDUCT_KEPT, g_string_new(NULL),
                      g_array_new(FALSE, FALSE, sizeof(DeliveryId)), false};
}

void standing_clear(Standing *standing)
{
    g_string_free(standing->text, TRUE);
    g_array_unref(standing->deliveries);
}

void standing_note(Standing *standing, Conduct conduct, const char *format, ...)
{
    standing->conduct = MAX(standing->conduct, conduct);
    if (standing->text->len > 0)
        g_string_append_c(standing->text, ' ');
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(standing->text, format, arguments);
    va_end(arguments);
}

char *standing_title(const Standing *standing, bool is_system)
{
    if (!is_system)
        return g_strdup_printf("The contract of %s", standing->name);
    return g_str_equal(standing->name, "system")
               ? g_strdup("The system contract")
               : g_strdup_printf("The system contract \"%s\"", standing->name);
}

char *describe_delivery(const Run *run, DeliveryId id)
{
    const FilePlace place =
        log_text_place(run->text, delivery_line(&run->deliveries, id, STAGE_SENT));
    GString *text = g_string_new(NULL);
    text_append_valid(text, run_text(run, run_route(run, id)->name));
    g_string_append_printf(text, " at line %u", place.line);
    if (run->sources->len > 1)
        g_string_append_printf(text, " of %s", log_text_source_name(run->text, place.source));
    return g_string_free(text, FALSE);
}

static void culprit_clear(void *data)
{
    Culprit *culprit = data;
    for (Question question = 0; question < QUESTION_COUNT; question++) {
        g_clear_pointer(&culprit->judgements[question].witness.steps, g_array_unref);
        g_clear_pointer(&culprit->judgements[question].actual.steps, g_array_unref);
    }
}

Inquiry *inquiry_new(const char *name)
{
    const Inquiry inquiry = {.standing = standing_new(name),
                             .design_holds = TRUTH_UNKNOWN,
                             .design_text = g_string_new(NULL),
                             .culprits = g_array_new(FALSE, FALSE, sizeof(Culprit))};
    g_array_set_clear_func(inquiry.culprits, culprit_clear);
    return g_memdup2(&inquiry, sizeof inquiry);
}

void inquiry_free(Inquiry *inquiry)
{
    standing_clear(&inquiry->standing);
    g_string_free(inquiry->design_text, TRUE);
    g_array_unref(inquiry->culprits);
    g_free(inquiry);
}

Witness witness_around(const GArray *steps, uint32_t focus)
{
    if (!steps)
        return (Witness){0};
    const uint32_t first = MIN(focus - MIN(focus, STEPS_EACH_SIDE), steps->len);
    const uint32_t count = MIN(steps->len - first, 2 * STEPS_EACH_SIDE);
    GArray *copy = g_array_sized_new(FALSE, FALSE, sizeof(WitnessStep), count);
    if (count > 0)
        g_array_append_vals(copy, &g_array_index(steps, WitnessStep, first), count);
    return (Witness){copy, first, steps->len - first - count};
}

void witness_describe(GString *out, const Witness *witness)
{
    if (witness->steps->len == 0)
        g_string_append(out, "nothing happens");
    if (witness->earlier > 0)
        g_string_append(out, "… ");
    for (guint i = 0; i < witness->steps->len; i++) {
        const WitnessStep *step = &g_array_index(witness->steps, WitnessStep, i);
        g_string_append(out, i == 0 ? "" : step->module ? ", " : " ");
        text_append_valid(out, text_of(step->event));
        if (step->after == NANOS_FOREVER)
            g_string_append(out, " never");
        else if (i > 0 && step->after != NANOS_UNKNOWN)
            g_string_append_printf(out, " after %s%s", step->is_later ? "more than " : "",
                                   nanos_as_duration(step->after).text);
    }
    if (witness->later > 0)
        g_string_append(out, " …");
}

const char *conduct_name(Conduct conduct)
{
    static const char *const names[] = {[CONDUCT_KEPT] = "kept",
                                        [CONDUCT_UNLOGGED] = "unlogged",
                                        [CONDUCT_UNDECIDED] = "undecided",
                                        [CONDUCT_EXCUSED] = "excused",
                                        [CONDUCT_UNMATCHED] = "unmatched",
                                        [CONDUCT_POSSIBLY_VIOLATED] = "possibly violated",
                                        [CONDUCT_UNDECIDABLE] = "undecided",
                                        [CONDUCT_VIOLATED] = "violated"};
    return names[conduct];
}
