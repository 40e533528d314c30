#include "analysis/findings/cycle.h"

#include <gsl/gsl_sort_double.h>

enum { AGREEING_CYCLES = 8, CANDIDATE_LIMIT = 64, LONGEST_WINDOW = 4096 };

/* A stream with a timer of its own keeps step if its phase stays within this share of a cycle. */
#define PHASE_SPREAD 0.2

typedef struct {
    const Stream *stream;
    uint32_t counts[LEARNING_CYCLES];
    double phases[LEARNING_CYCLES]; /* of its first message in each cycle */
} Candidate;

typedef struct {
    const Survey *survey;
    IdList inbox;
    uint32_t bounds[LEARNING_CYCLES + 1]; /* indexes into the inbox */
    Candidate candidates[CANDIDATE_LIMIT];
    uint32_t candidate_count;
} Window;

uint32_t cycle_count(const Cycle *cycle, const Stream *stream)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < cycle->length; i++)
        count += cycle->steps[i] == stream;
    return count;
}

static bool find_bounds(Window *window, const Stream *anchor, uint32_t first)
{
    const Survey *survey = window->survey;
    if (first + LEARNING_CYCLES >= anchor->sent.count)
        return false;
    uint32_t at = survey_find(survey, window->inbox, survey_sent(survey, anchor->sent.ids[first]));
    const uint32_t end = MIN(at + LONGEST_WINDOW, window->inbox.count);
    for (uint32_t i = 0; i <= LEARNING_CYCLES; i++) {
        while (at < end && window->inbox.ids[at] != anchor->sent.ids[first + i])
            at++;
        window->bounds[i] = at;
    }
    return at < end;
}

/* A member shows in one of the first three cycles, or it could not agree in enough of them. */
static void count_candidates(Window *window, const bool *taken)
{
    const Survey *survey = window->survey;
    for (uint32_t cycle = 0; cycle < LEARNING_CYCLES; cycle++) {
        const Nanos start = survey_sent(survey, window->inbox.ids[window->bounds[cycle]]);
        for (uint32_t i = window->bounds[cycle] + 1; i < window->bounds[cycle + 1]; i++) {
            const Stream *stream = survey_stream(survey, window->inbox.ids[i]);
            Candidate *candidate = window->candidates;
            while (candidate < window->candidates + window->candidate_count &&
                   candidate->stream != stream)
                candidate++;
            if (candidate == window->candidates + window->candidate_count) {
                if (taken[stream->index] || window->candidate_count == CANDIDATE_LIMIT ||
                    cycle > LEARNING_CYCLES - AGREEING_CYCLES)
                    continue;
                window->candidates[window->candidate_count++] = (Candidate){.stream = stream};
            }
            if (candidate->counts[cycle]++ == 0)
                candidate->phases[cycle] =
                    (double)(survey_sent(survey, window->inbox.ids[i]) - start);
        }
    }
}

static bool keeps_step(const Window *window, const Stream *anchor, const Candidate *candidate)
{
    const Survey *survey = window->survey;
    double phases[LEARNING_CYCLES];
    uint32_t agreeing = 0;
    for (uint32_t model = 0; model <= LEARNING_CYCLES - AGREEING_CYCLES; model++) {
        agreeing = 0;
        for (uint32_t i = 0; candidate->counts[model] > 0 && i < LEARNING_CYCLES; i++) {
            if (candidate->counts[i] == candidate->counts[model])
                phases[agreeing++] = candidate->phases[i];
        }
        if (agreeing >= AGREEING_CYCLES)
            break;
    }
    if (agreeing < AGREEING_CYCLES)
        return false;
    gsl_sort(phases, 1, agreeing);
    const double length =
        (double)(survey_sent(survey, window->inbox.ids[window->bounds[LEARNING_CYCLES]]) -
                 survey_sent(survey, window->inbox.ids[window->bounds[0]])) /
        LEARNING_CYCLES;
    const double spread = phases[agreeing - 2] - phases[1];
    return streams_share_origin(anchor, candidate->stream) ||
           (survey->timed && spread <= PHASE_SPREAD * length);
}

/* The members' messages in one cycle of the window. Too long a one is empty. */
static Cycle read_cycle(const Window *window, uint32_t index, const Cycle *members,
                        const Stream *newcomer)
{
    Cycle cycle;
    cycle.length = 0;
    cycle.example = window->bounds[index];
    cycle.example_end = window->bounds[index + 1];
    for (uint32_t i = cycle.example; i < cycle.example_end; i++) {
        const Stream *stream = survey_stream(window->survey, window->inbox.ids[i]);
        if (stream != newcomer && cycle_count(members, stream) == 0)
            continue;
        if (cycle.length == CYCLE_LIMIT)
            return (Cycle){0};
        cycle.steps[cycle.length++] = stream;
    }
    return cycle;
}

/* Takes the stream in if most cycles then still have one order. */
static void try_member(const Window *window, const Stream *newcomer, Cycle *members)
{
    Cycle cycles[LEARNING_CYCLES];
    for (uint32_t i = 0; i < LEARNING_CYCLES; i++)
        cycles[i] = read_cycle(window, i, members, newcomer);
    for (const Cycle *model = cycles; model <= cycles + LEARNING_CYCLES - AGREEING_CYCLES;
         model++) {
        uint32_t agreeing = 0;
        for (uint32_t i = 0; i < LEARNING_CYCLES; i++)
            agreeing +=
                cycles[i].length == model->length &&
                memcmp(cycles[i].steps, model->steps, model->length * sizeof(Stream *)) == 0;
        if (agreeing >= AGREEING_CYCLES && model->length > members->length) {
            *members = *model;
            return;
        }
    }
}

bool cycle_learn(const Survey *survey, const Stream *anchor, uint32_t first, const bool *taken,
                 Membership membership, Cycle *cycle)
{
    Window window;
    window.survey = survey;
    window.inbox = survey->inboxes[anchor->to];
    window.candidate_count = 0;
    if (!find_bounds(&window, anchor, first))
        return false;
    count_candidates(&window, taken);
    *cycle = (Cycle){.steps = {anchor}, .length = 1};
    for (uint32_t i = 0; i < window.candidate_count; i++) {
        const Candidate *candidate = &window.candidates[i];
        if (streams_share_origin(anchor, candidate->stream) ==
                (membership == MEMBERS_OF_ONE_ORIGIN) &&
            keeps_step(&window, anchor, candidate))
            try_member(&window, candidate->stream, cycle);
    }
    return cycle->length > 1;
}
