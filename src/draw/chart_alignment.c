/* Gives the charts of two runs the same rows, so that one can be read against the other. */
#include "draw/chart_parts.h"

static Slot *slot_titled(Symbols *slots, Text title)
{
    const Symbol symbol = symbols_intern(slots, title);
    void **slot = symbols_value(slots, symbol);
    if (!*slot)
        *slot = g_memdup2(&(Slot){.title = symbols_text(slots, symbol)}, sizeof(Slot));
    return *slot;
}

static void make_room_for(Symbols *slots, Chart *chart)
{
    chart_lay_out(chart);
    for (guint i = 0; i < chart->shown->len; i++) {
        const Row *row = chart->shown->pdata[i];
        Row *shape = &slot_titled(slots, row_title(row, chart->run))->shape;
        shape->lane_count = MAX(shape->lane_count, row->lane_count);
        shape->deepest_queue = MAX(shape->deepest_queue, row->deepest_queue);
        shape->plan_timeline = MAX(shape->plan_timeline, row->plan_timeline);
    }
}

void chart_align(Chart *first, Chart *second)
{
    Chart *const charts[] = {first, second};
    Symbols *const slots[] = {symbols_new(g_free), symbols_new(g_free)};
    for (size_t i = 0; i < G_N_ELEMENTS(charts); i++) {
        make_room_for(slots[i], first);
        make_room_for(slots[i], second);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(charts); i++) {
        g_clear_pointer(&charts[i]->slots, symbols_free);
        charts[i]->slots = slots[i];
        charts[i]->laid_out_version = 0;
    }
}

void chart_set_reach(Chart *chart, Interval reach)
{
    chart->reach = reach;
    chart->laid_out_version = 0;
}

void arrange_in_slots(Chart *chart)
{
    g_autofree const Row **rows = g_new0(const Row *, symbols_count(chart->slots) + 1);
    for (guint i = 0; i < chart->rows->len; i++) {
        const Row *row = chart_row(chart, i);
        rows[symbols_find(chart->slots, row_title(row, chart->run))] = row;
    }
    for (Symbol title = 1; title <= symbols_count(chart->slots); title++) {
        const Band band = {.first = chart->shown->len,
                           .count = rows[title] != NULL,
                           .slot = *symbols_value(chart->slots, title)};
        g_array_append_val(chart->bands, band);
        if (!rows[title])
            continue;
        RowLayout *layout = row_layout(chart, rows[title]);
        *layout = (RowLayout){
            .shown = true, .place = chart->shown->len, .visible_depth = layout->visible_depth};
        g_ptr_array_add(chart->shown, (void *)rows[title]);
    }
}
