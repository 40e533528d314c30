#include "readers/stretch.h"

#include "readers/day_clock.h"

enum {
    CONVINCING_LINES = 8,
    LEAST_MAJORITY = 4, /* believed lines for each wild one */
    SUSPECT_RATIO = 100,
    ABSURD_RATIO = 1000,
};

typedef struct {
    LineNumber first, last;
} Lines;

Stretch stretch_new(void)
{
    return (Stretch){.believed = {NANOS_FOREVER, NANOS_UNKNOWN}};
}

static Nanos distance(const Stretch *stretch, Nanos time)
{
    return MAX(stretch->believed.start - time, time - stretch->believed.end);
}

static Nanos length_of(const Stretch *stretch)
{
    return stretch->believed.end - stretch->believed.start;
}

static bool is_far(const Stretch *stretch, Nanos time)
{
    return stretch->believed_lines == 0 ||
           distance(stretch, time) > MAX(length_of(stretch), LONGEST_ORDINARY_STEP);
}

static bool dwarfs(const Stretch *stretch, Nanos time, int ratio)
{
    return is_far(stretch, time) &&
           distance(stretch, time) / ratio > MAX(length_of(stretch), NANOS_SECOND);
}

static bool is_absurd(const Stretch *stretch, Nanos time)
{
    return distance(stretch, time) > NANOS_DAY && dwarfs(stretch, time, ABSURD_RATIO);
}

static void believe(Stretch *stretch, Dated dated)
{
    stretch->believed = (Interval){MIN(stretch->believed.start, dated.time),
                                   MAX(stretch->believed.end, dated.time)};
    stretch->believed_lines += dated.item != stretch->last_believed_line;
    stretch->last_believed_line = dated.item;
}

static void doubt(Stretch *stretch, Dated dated)
{
    const uint32_t count = stretch->doubted_count++;
    stretch->doubted_lines += count == 0 || stretch->doubted[count - 1].item != dated.item;
    stretch->doubted[count] = dated;
}

/* Where a log has many such times, they are a part of it. */
static void condemn(Stretch *stretch, Dated dated)
{
    Dated *last = &stretch->wild[STRETCH_WILD_LIMIT - 1];
    if (stretch->wild_count < STRETCH_WILD_LIMIT) {
        stretch->wild[stretch->wild_count++] = dated;
    } else if (is_absurd(stretch, dated.time)) {
        stretch->unlisted_wild_lines += last->item != dated.item;
        *last = dated;
    } else {
        believe(stretch, dated);
    }
}

/* Each time that is believed may bring the next within reach. Returns how many are left. */
static uint32_t believe_what_is_near(Stretch *stretch, Dated *times, uint32_t count)
{
    for (uint32_t before = count + 1; count < before;) {
        before = count;
        count = 0;
        for (uint32_t i = 0; i < before; i++) {
            if (is_far(stretch, times[i].time))
                times[count++] = times[i];
            else
                believe(stretch, times[i]);
        }
    }
    return count;
}

static Dated median_doubted(const Stretch *stretch)
{
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(Dated));
    time_sort(g_array_append_vals(sorted, stretch->doubted, stretch->doubted_count));
    return g_array_index(sorted, Dated, sorted->len / 2);
}

static void believe_lone_end(Stretch *stretch)
{
    if (stretch->lone_end.item != LINE_NONE)
        stretch->believed.end = MAX(stretch->believed.end, stretch->lone_end.time);
    stretch->lone_end.item = LINE_NONE;
}

/* Two far ends confirm each other. */
static void hold_end(Stretch *stretch, Dated end)
{
    const bool is_confirmed =
        stretch->lone_end.item != LINE_NONE && is_far(stretch, stretch->lone_end.time);
    believe_lone_end(stretch);
    stretch->lone_end = end;
    stretch->lone_handler =
        stretch->last_handler_line == end.item ? stretch->last_handler : SYMBOL_NONE;
    stretch->lone_end_is_passed = false;
    if (is_confirmed)
        believe_lone_end(stretch);
}

/* Returns its line if it is believed and yet suspect. */
static LineNumber judge_lone_end(Stretch *stretch)
{
    const Dated end = stretch->lone_end;
    if (end.item == LINE_NONE)
        return LINE_NONE;
    const bool is_suspect = dwarfs(stretch, end.time, SUSPECT_RATIO);
    if (is_suspect && (stretch->lone_end_is_passed || dwarfs(stretch, end.time, ABSURD_RATIO))) {
        condemn(stretch, end);
        return LINE_NONE;
    }
    believe_lone_end(stretch);
    return is_suspect ? end.item : LINE_NONE;
}

/* `begun` is a line whose first time was believed, if this may be its end. */
static void settle(Stretch *stretch, Dated dated, bool is_surrounded, LineNumber begun)
{
    const bool is_end = dated.item == begun && dated.time > stretch->believed.end;
    if (is_absurd(stretch, dated.time) || (is_far(stretch, dated.time) && is_surrounded && !is_end))
        condemn(stretch, dated);
    else if (is_far(stretch, dated.time) && is_end)
        hold_end(stretch, dated);
    else
        believe(stretch, dated);
}

/* Those within `around` have believed lines on both sides. Those from the line `open` on
 * stay in doubt. */
static void settle_doubts(Stretch *stretch, Lines around, LineNumber begun, LineNumber open)
{
    const uint32_t count = stretch->doubted_count;
    stretch->doubted_count = stretch->doubted_lines = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Dated dated = stretch->doubted[i];
        if (dated.item >= open && is_far(stretch, dated.time) && !is_absurd(stretch, dated.time))
            doubt(stretch, dated);
        else
            settle(stretch, dated, dated.item >= around.first && dated.item <= around.last, begun);
    }
}

/* The log is back on this line. A later line that was read ahead of it stays in doubt. */
static void come_back(Stretch *stretch, LineNumber line)
{
    const LineNumber last = stretch->last_believed_line;
    settle_doubts(stretch, (Lines){LINE_NONE, LINE_LIMIT}, last == line ? LINE_NONE : last,
                  line + 1);
}

/* The log has begun, or has gone on elsewhere. A wild time may be among those that show it. */
static void follow_doubted(Stretch *stretch)
{
    Stretch own = stretch_new();
    believe(&own, median_doubted(stretch));
    LineNumber first = LINE_LIMIT;
    LineNumber last = LINE_NONE;
    const uint32_t count = stretch->doubted_count;
    stretch->doubted_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Dated dated = stretch->doubted[i];
        if (is_far(&own, dated.time)) {
            stretch->doubted[stretch->doubted_count++] = dated;
        } else {
            believe(stretch, dated);
            first = MIN(first, dated.item);
            last = MAX(last, dated.item);
        }
    }
    settle_doubts(stretch, (Lines){first, last}, first, last + 1);
}

bool stretch_note(Stretch *stretch, Nanos time, LineNumber line)
{
    /* What has no line of its own goes with the last. */
    line = stretch->last_line = line != LINE_NONE ? line : MAX(stretch->last_line, 1);
    if (!is_far(stretch, time)) {
        const bool was_in_doubt = stretch_is_in_doubt(stretch);
        if (was_in_doubt)
            come_back(stretch, line);
        believe(stretch, (Dated){time, line});
        return !was_in_doubt &&
               stretch->believed_lines > (LEAST_MAJORITY + 1) * stretch->wild_count;
    }
    doubt(stretch, (Dated){time, line});
    if (stretch->doubted_lines > CONVINCING_LINES || stretch->doubted_count == STRETCH_DOUBT_LIMIT)
        follow_doubted(stretch);
    return false;
}

void stretch_note_handler(Stretch *stretch, Symbol module)
{
    stretch->lone_end_is_passed |= module != SYMBOL_NONE && module == stretch->lone_handler &&
                                   stretch->last_line != stretch->lone_end.item;
    stretch->last_handler = module;
    stretch->last_handler_line = stretch->last_line;
}

StretchVerdict stretch_verdict(const Stretch *stretch)
{
    if (stretch->doubted_count == 0 && stretch->wild_count == 0 &&
        stretch->lone_end.item == LINE_NONE)
        return (StretchVerdict){.covered = stretch->believed};
    Stretch ended = *stretch;
    if (ended.believed_lines == 0)
        follow_doubted(&ended);
    settle_doubts(&ended, (Lines){LINE_LIMIT, LINE_NONE}, ended.last_believed_line, LINE_LIMIT);
    const LineNumber suspect_line = judge_lone_end(&ended);
    const uint32_t count = believe_what_is_near(&ended, ended.wild, ended.wild_count);
    uint32_t lines = ended.unlisted_wild_lines;
    for (uint32_t i = 0; i < count; i++)
        lines += i == 0 || ended.wild[i].item != ended.wild[i - 1].item;
    if (lines <= ended.believed_lines / LEAST_MAJORITY)
        return (StretchVerdict){ended.believed, lines, ended.wild[0].item, suspect_line};
    for (uint32_t i = 0; i < count; i++)
        believe(&ended, ended.wild[i]);
    return (StretchVerdict){.covered = ended.believed, .suspect_line = suspect_line};
}

void warn_of_wild_times(Run *run, uint32_t count, LineNumber first_line)
{
    if (count == 1)
        run_warn(run, first_line, "This time is far from those around it; it is kept as written.");
    else if (count > 1)
        run_warn(
            run, first_line,
            "%s times are far from those around them and are kept as written; this is the first.",
            count_as_caption(count).text);
}

void warn_of_suspect_end(Run *run, LineNumber line)
{
    if (line != LINE_NONE)
        run_warn(run, line, "This ends long after everything else; it is taken to be a long job.");
}
