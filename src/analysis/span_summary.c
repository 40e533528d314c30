#include "analysis/span_summary.h"

/* A profile in the making. Places are counted in cells. */
typedef struct {
    Nanos start;
    float cells_per_nano;
    SummaryKind kind;
    float cells[PROFILE_CELLS + 1]; /* the last catches what rounding pushes over the end */
} Sketch;

/* The least that a bin is filled, and the least length of an item, lest they be taken for empty. */
#define TRACE 1e-6F
#define INSTANT 1e-4F
#define LAST_PLACE (PROFILE_CELLS - 0.001F)

static inline void read_profile(const Span *span, uint8_t levels[PROFILE_CELLS])
{
    for (size_t i = 0; i < PROFILE_CELLS / 2; i++) {
        levels[i] = span->profile[i] & PROFILE_FULL;
        levels[i + PROFILE_CELLS / 2] = span->profile[i] >> 4U;
    }
}

/* A profile is exact unless its depths are further apart than it has levels. */
static inline float depth_per_level(const Span *span)
{
    return MAX(((float)span->value - span->shallowest) / (PROFILE_FULL - 1), 1);
}

/* A cell counts for the bin that holds its middle. The two ends are exact, and so always count. */
static inline void spread_depths(const Span *span, const uint8_t *levels, float offset, float width,
                                 float *bins, guint count)
{
    enum { ONE = 1 << 16 };
    uint8_t greatest[PROFILE_CELLS + 2] = {0};
    const uint32_t step = (uint32_t)(width * ONE / PROFILE_CELLS);
    uint32_t place = (uint32_t)(offset * ONE) + step / 2;
    greatest[0] = levels[0];
    greatest[count - 1] = MAX(greatest[count - 1], levels[PROFILE_CELLS - 1]);
    for (size_t i = 0; i < PROFILE_CELLS; i++, place += step)
        greatest[place / ONE] = MAX(greatest[place / ONE], levels[i]);
    const float unit = depth_per_level(span);
    for (guint i = 0; i < count; i++)
        bins[i] = (float)(greatest[i] > 0) * (span->shallowest + (float)(greatest[i] - 1) * unit);
}

/* Likewise for whether anything happened, but how much is shared out by area. */
static inline void spread_fullness(const Span *span, const uint8_t *levels, float offset,
                                   float width, float *bins, guint count)
{
    int before[PROFILE_CELLS + 1] = {0};
    for (size_t i = 0; i < PROFILE_CELLS; i++)
        before[i + 1] = before[i] + levels[i];
    const float density = span->filled / (float)MAX(span->end - span->start, 1);
    const float unit = density * width / (float)MAX(before[PROFILE_CELLS], 1);
    const float cells_per_bin = PROFILE_CELLS / MAX(width, TRACE);
    float area = 0;
    int middles = 0;
    for (guint i = 0; i < count; i++) {
        const float edge = MIN(((float)(i + 1) - offset) * cells_per_bin, LAST_PLACE);
        const int cell = (int)edge;
        const float area_to_edge = (float)before[cell] + (edge - (float)cell) * (float)levels[cell];
        const int middles_to_edge = before[(int)(edge + 0.5F)];
        const int happened = (middles_to_edge > middles) | (i == 0) | (i == count - 1);
        bins[i] = (float)happened * (MAX(area_to_edge - area, 0) * unit + TRACE);
        area = area_to_edge;
        middles = middles_to_edge;
    }
}

/* Likewise for whether anything happened, which takes one bit a cell. */
static inline void spread_marks(const Span *span, float offset, float width, float *bins,
                                guint count)
{
    uint64_t cells = 0;
    for (size_t i = 0; i < PROFILE_CELLS / 2; i += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, span->profile + i, sizeof word);
        word = GUINT64_FROM_LE(word);
        word |= word >> 1U | word >> 2U | word >> 3U;
        /* The multiplication gathers each byte's lowest bit in the highest byte. */
        const uint64_t lowest_bits = UINT64_C(0x0101010101010101);
        const uint64_t gather = UINT64_C(0x0102040810204080);
        cells |= ((word & lowest_bits) * gather >> 56U) << i;
        cells |= ((word >> 4U & lowest_bits) * gather >> 56U) << (i + PROFILE_CELLS / 2);
    }
    const float cells_per_bin = PROFILE_CELLS / MAX(width, TRACE);
    for (guint i = 0; i < count; i++) {
        const float edge = MIN(((float)(i + 1) - offset) * cells_per_bin, LAST_PLACE);
        const uint64_t passed = (UINT64_C(1) << (int)(edge + 0.5F)) - 1;
        bins[i] = (float)((cells & passed) != 0);
        cells &= ~passed;
    }
    bins[0] = bins[count - 1] = 1;
}

guint span_spread(const Span *span, SummaryKind kind, float offset, float width,
                  float bins[PROFILE_CELLS + 1])
{
    width = MIN(width, LAST_PLACE);
    const guint count = (guint)(offset + width) + 1;
    if (kind == SUMMARY_OF_MARKS) {
        spread_marks(span, offset, width, bins, count);
        return count;
    }
    uint8_t levels[PROFILE_CELLS];
    read_profile(span, levels);
    if (kind == SUMMARY_OF_DEPTHS)
        spread_depths(span, levels, offset, width, bins, count);
    else
        spread_fullness(span, levels, offset, width, bins, count);
    return count;
}

static inline float place_of(const Sketch *sketch, Nanos position)
{
    const float place = (float)(position - sketch->start) * sketch->cells_per_nano;
    return MIN(place, LAST_PLACE);
}

static inline float overlap(int cell, float from, float to)
{
    return MIN(to, (float)(cell + 1)) - MAX(from, (float)cell);
}

/* It goes over all cells, which is quicker than a loop whose length cannot be foreseen. */
static inline void sketch_item(Sketch *sketch, const Span *span)
{
    const float from = place_of(sketch, span->start);
    const float to = place_of(sketch, span->end) + INSTANT;
    const float depth = (float)span->value;
    float *cells = sketch->cells;
    if (sketch->kind == SUMMARY_OF_DEPTHS) {
        for (int i = 0; i < PROFILE_CELLS; i++) {
            const float here = overlap(i, from, to) > 0 ? depth : 0;
            cells[i] = MAX(cells[i], here);
        }
    } else {
        for (int i = 0; i < PROFILE_CELLS; i++) {
            const float more = cells[i] + overlap(i, from, to);
            cells[i] = MAX(cells[i], more);
        }
    }
}

static inline void sketch_summary(Sketch *sketch, const Span *span)
{
    const float from = place_of(sketch, span->start);
    float *cells = sketch->cells + (int)from;
    float bins[PROFILE_CELLS + 1];
    const guint count = span_spread(span, sketch->kind, from - (float)(int)from,
                                    place_of(sketch, span->end) - from, bins);
    for (guint i = 0; i < count; i++)
        cells[i] = sketch->kind == SUMMARY_OF_DEPTHS ? MAX(cells[i], bins[i]) : cells[i] + bins[i];
}

static void write_profile(Span *sum, const Sketch *sketch)
{
    float zero = 0;
    float scale = PROFILE_FULL;
    if (sketch->kind == SUMMARY_OF_DEPTHS) {
        int shallowest = INT_MAX;
        for (size_t i = 0; i < PROFILE_CELLS; i++) {
            const int depth = (int)sketch->cells[i];
            shallowest = MIN(shallowest, depth > 0 ? depth : INT_MAX);
        }
        sum->shallowest = (float)shallowest;
        zero = sum->shallowest - depth_per_level(sum);
        scale = 1 / depth_per_level(sum);
    }
    uint8_t levels[PROFILE_CELLS];
    for (size_t i = 0; i < PROFILE_CELLS; i++) {
        const int level = (int)((sketch->cells[i] - zero) * scale + 0.5F);
        const int capped = MIN(level, PROFILE_FULL);
        const int unless_empty = -(sketch->cells[i] != 0);
        levels[i] = (uint8_t)(MAX(capped, 1) & unless_empty);
    }
    for (size_t i = 0; i < PROFILE_CELLS / 2; i++)
        sum->profile[i] = (uint8_t)(levels[i] | levels[i + PROFILE_CELLS / 2] << 4U);
}

static void draw_profile(Span *sum, SummaryKind kind, const Span *spans, guint count)
{
    Sketch sketch = {
        .start = sum->start,
        .cells_per_nano = PROFILE_CELLS / (float)MAX(sum->end - sum->start, 1),
        .kind = kind,
    };
    float longest = 0;
    for (const Span *span = spans; span < spans + count; span++) {
        if (span->count == 0)
            continue;
        const float length = (float)(span->end - span->start);
        if (span->count == 1)
            sketch_item(&sketch, span);
        else
            sketch_summary(&sketch, span);
        longest =
            MAX(longest, span->count == 1 ? length : length * (float)span->longest / LONGEST_FULL);
    }
    const float share = longest * sketch.cells_per_nano / PROFILE_CELLS;
    sum->longest = (uint8_t)MIN(share * LONGEST_FULL + 1, LONGEST_FULL);

    write_profile(sum, &sketch);
}

Span span_summarise(SummaryKind kind, const Span *spans, guint count)
{
    Span sum = SPAN_NONE;
    float most_filled = -1;
    unsigned total = 0;
    for (const Span *span = spans; span < spans + count; span++) {
        if (span->count == 0)
            continue;
        sum.mixed |= span->mixed || (total > 0 && span->value != sum.value);
        const bool by_rank = kind != SUMMARY_OF_HANDLERS || status_is_fault(sum.value) ||
                             status_is_fault(span->value);
        if (by_rank ? span->value >= sum.value : span->filled > most_filled) {
            sum.value = span->value;
            sum.item = span->item;
        }
        most_filled = MAX(most_filled, span->filled);
        sum.start = MIN(sum.start, span->start);
        sum.end = MAX(sum.end, span->end);
        sum.filled += span->filled;
        total += span->count;
    }
    sum.count = (uint16_t)MIN(total, UINT16_MAX);
    /* A module's first event may have no place, and so may not be measured from. */
    if (total > 1 && sum.start != NANOS_UNKNOWN && sum.end != NANOS_FOREVER)
        draw_profile(&sum, kind, spans, count);
    return sum;
}
