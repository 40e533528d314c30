#include "analysis/plan/plan_words.h"

#include "base/text_prefix.h"

enum { LONGEST_NAME = 120 };

Words words_new(const Playhead *playhead)
{
    return (Words){playhead, g_ptr_array_new_with_free_func(g_free)};
}

void words_clear(Words *words)
{
    g_clear_pointer(&words->kept, g_ptr_array_unref);
}

void words_forget(const Words *words)
{
    g_ptr_array_set_size(words->kept, 0);
}

void *words_keep(const Words *words, void *block)
{
    g_ptr_array_add(words->kept, block);
    return block;
}

const char *say(const Words *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return words_keep(words, text);
}

const char *say_seconds(const Words *words, Nanos time)
{
    return words_keep(words, g_strdup(plan_time_caption(time).text));
}

const char *say_count(const Words *words, uint64_t count, const char *noun)
{
    return say(words, "%s %s%s", count_as_caption(count).text, noun, count == 1 ? "" : "s");
}

static const char *say_text(const Words *words, Text text)
{
    GString *printable = g_string_new(NULL);
    text_append_printable(printable, text_prefix(text, LONGEST_NAME));
    if (text.length > LONGEST_NAME)
        g_string_append(printable, "…");
    return words_keep(words, g_string_free(printable, FALSE));
}

const char *say_symbol(const Words *words, Symbol symbol)
{
    return say_text(words, run_text(words->playhead->run, symbol));
}

const char *say_id(const Words *words, PointId point)
{
    return say_symbol(words, plan_token(words->playhead->plan, point_token(point))->id);
}

const char *say_token(const Words *words, PointId point)
{
    const Token *token = plan_token(words->playhead->plan, point_token(point));
    const Text value = token_value_name(words->playhead->run, token);
    if (text_starts_with(run_text(words->playhead->run, token->id), value))
        return say_id(words, point);
    return say(words, "%s (%s)", say_text(words, value), say_id(words, point));
}

const char *say_verb(PointId point, Tense tense)
{
    static const char *const verbs[][3] = {
        [EDGE_START] = {"start", "starts", "started"}, [EDGE_END] = {"end", "ends", "ended"}};
    return verbs[point_edge(point)][tense];
}

const char *say_range(const Words *words, Range range)
{
    if (range.low == NANOS_UNKNOWN)
        return range.high == NANOS_FOREVER
                   ? "any"
                   : say(words, "at most %s", say_seconds(words, range.high));
    if (range.high == NANOS_FOREVER)
        return say(words, "at least %s", say_seconds(words, range.low));
    return range.low == range.high ? say_seconds(words, range.low)
                                   : say(words, "%s to %s", nanos_as_number(range.low).text,
                                         say_seconds(words, range.high));
}

const char *say_least_distance(const Words *words, Nanos least)
{
    if (least == 0)
        return "no earlier than";
    return least > 0 ? say(words, "at least %s after", say_seconds(words, least))
                     : say(words, "at most %s before", say_seconds(words, -least));
}

static const char *say_window(const Words *words, Range range)
{
    if (range.low == NANOS_UNKNOWN)
        return range.high == NANOS_FOREVER ? "at any time"
                                           : say(words, "by %s", say_seconds(words, range.high));
    if (range.high == NANOS_FOREVER)
        return say(words, "at %s or later", say_seconds(words, range.low));
    return say(words, range.low == range.high ? "at %s" : "from %s", say_range(words, range));
}

static const char *say_distance(const Words *words, Range range)
{
    if (range.low == 0 && range.high == 0)
        return "when";
    if (range.low != NANOS_UNKNOWN && range.high == NANOS_FOREVER)
        return say_least_distance(words, range.low);
    if (range.low == NANOS_UNKNOWN && range.high == NANOS_FOREVER)
        return "any time before or after";
    return say(words, "%s after", say_range(words, range));
}

const char *say_constraint(const Words *words, const Constraint *constraint)
{
    const PointId to = constraint->to;
    if (constraint->kind == CONSTRAINT_DURATION)
        return say(words, "%s takes %s", say_id(words, to), say_range(words, constraint->range));
    if (constraint->from == POINT_ORIGIN)
        return say(words, "%s %s %s", say_id(words, to), say_verb(to, TENSE_PRESENT),
                   say_window(words, constraint->range));
    return say(words, "%s %s %s %s %s", say_id(words, to), say_verb(to, TENSE_PRESENT),
               say_distance(words, constraint->range), say_id(words, constraint->from),
               say_verb(constraint->from, TENSE_PRESENT));
}
