#include "analysis/findings/wording.h"

#include <math.h>

enum {
    NAMES_COUNTED = 3,
    NAMES_IN_SEQUENCE = 60, /* more than the longest cycle, lest two differ only in what is cut */
};

static void phrase_symbol(GString *out, const Survey *survey, Symbol symbol, const char *unknown)
{
    text_append_printable(out,
                          symbol == SYMBOL_NONE ? text_of(unknown) : run_text(survey->run, symbol));
}

static void phrase_length(GString *out, const Survey *survey, Nanos length)
{
    if (!survey->timed) {
        g_string_append_printf(out, "%s %ss",
                               count_as_caption((uint64_t)(length / ORDER_STEP)).text,
                               run_order_unit(survey->run));
        return;
    }
    if (length < survey->tick / 20)
        g_string_append_printf(out, "under %s", nanos_as_duration(survey->tick).text);
    else /* A mean is known more finely than the tick, but not by much. */
        g_string_append(out, nanos_as_duration(
                                 nanos_floor(length + survey->tick / 20, MAX(survey->tick / 10, 1)))
                                 .text);
}

static void phrase_times(GString *out, uint32_t count)
{
    if (count == 1 || count == 2)
        g_string_append(out, count == 1 ? "once" : "twice");
    else
        g_string_append_printf(out, "%s times", count_as_caption(count).text);
}

static void phrase_position(GString *out, const Survey *survey, Nanos position)
{
    if (survey->timed)
        g_string_append_printf(out, " at %s",
                               run_position_caption(survey->run, position, NANOS_MILLISECOND).text);
}

/* NOLINTBEGIN(clang-analyzer-valist.Uninitialized): it misses va_start in all files but its first
 */
void phrase(GString *out, const Survey *survey, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    for (const char *at = format; *at; at++) {
        if (*at != '%') {
            g_string_append_c(out, *at);
            continue;
        }
        const char conversion = *++at;
        if (conversion == 's')
            g_string_append(out, va_arg(values, const char *));
        else if (conversion == 'u')
            g_string_append(out, count_as_caption(va_arg(values, uint32_t)).text);
        else if (conversion == 'M')
            phrase_symbol(out, survey, va_arg(values, Symbol), "an unknown module");
        else if (conversion == 'N')
            phrase_symbol(out, survey, va_arg(values, Symbol), "an unnamed message");
        else if (conversion == 'D')
            phrase_length(out, survey, va_arg(values, Nanos));
        else if (conversion == '@')
            phrase_position(out, survey, va_arg(values, Nanos));
        else if (conversion == 'x')
            phrase_times(out, va_arg(values, uint32_t));
        else if (conversion == 'p')
            g_string_append_printf(out, "%ld%%", lround(100 * va_arg(values, double)));
        else
            g_assert_not_reached();
    }
    va_end(values);
}
/* NOLINTEND(clang-analyzer-valist.Uninitialized) */

Nanos as_logged(const Survey *survey, Nanos length)
{
    return nanos_floor(length + survey->tick / 2, survey->tick);
}

void phrase_names(GString *out, const Survey *survey, const GArray *ids)
{
    g_autofree uint32_t *counts = g_new0(uint32_t, survey->symbol_limit);
    for (guint i = 0; i < ids->len; i++)
        counts[survey_stream(survey, g_array_index(ids, DeliveryId, i))->name]++;
    uint32_t left = ids->len;
    for (guint named = 0; left > 0 && named < NAMES_COUNTED; named++) {
        Symbol most = 0;
        for (Symbol name = 1; name < survey->symbol_limit; name++)
            most = counts[name] > counts[most] ? name : most;
        left -= counts[most];
        phrase(out, survey, "%s%u %N", named == 0 ? "" : (left == 0 ? " and " : ", "), counts[most],
               most);
        counts[most] = 0;
    }
    if (left > 0)
        phrase(out, survey, " and %u more", left);
}

const char *sequence_in_words(const Symptoms *symptoms, const Survey *survey, IdList messages,
                              bool receivers)
{
    g_autoptr(GString) text = g_string_new(messages.count == 0 ? "nothing" : "");
    uint32_t at = 0;
    for (guint named = 0; at < messages.count && named < NAMES_IN_SEQUENCE; named++) {
        const Stream *stream = survey_stream(survey, messages.ids[at]);
        const uint32_t first = at;
        while (at < messages.count && survey_stream(survey, messages.ids[at]) == stream)
            at++;
        phrase(text, survey, "%s%N", named > 0 ? ", " : "", stream->name);
        if (receivers)
            phrase(text, survey, " → %M", stream->to);
        if (at - first == 2 && !receivers)
            phrase(text, survey, ", %N", stream->name);
        else if (at - first > 1)
            phrase(text, survey, " ×%u", at - first);
    }
    return symptoms_format(symptoms, "%s%s", text->str, at < messages.count ? ", …" : "");
}

Nanos first_shown(const Case *found)
{
    Nanos first = NANOS_FOREVER;
    for (guint i = 0; i < found->count; i++)
        first = MIN(first, found->symptoms[i]->shown);
    return first;
}

void phrase_when(const Case *found)
{
    if (found->count > 1)
        phrase(found->text, found->survey, " %x%s", found->count,
               found->survey->timed ? ", first" : "");
    phrase(found->text, found->survey, "%@", first_shown(found));
}

void phrase_doubt_of_gap(GString *out, Nanos gap)
{
    if (gap >= NANOS_HOUR && gap < NANOS_HOUR + NANOS_MINUTE)
        g_string_append(out, " A clock that was set forward by an hour would look the same.");
}
