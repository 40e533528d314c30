/* The key to the chart's colours and marks. It wraps when the chart is narrow. */
#include "draw/chart_parts.h"

#include "report/summary.h"

typedef enum {
    SAMPLE_BOX,
    SAMPLE_TICK,
    SAMPLE_BARS,
    SAMPLE_FAULT,
    SAMPLE_MODULE,
    SAMPLE_CROWD,
    SAMPLE_COLOUR,
    SAMPLE_TOKEN,
    SAMPLE_WHISKER,
    SAMPLE_PLANNED,
    SAMPLE_NONE
} SampleKind;

typedef struct {
    const char *label;
    SampleKind kind;
    unsigned value; /* a Status, a TokenStatus, a ModuleChange or a Colour */
} Entry;

static const Entry entries[] = {
    {"sending", SAMPLE_TICK, STATUS_SENDING},
    {"handling", SAMPLE_BOX, STATUS_BROADCAST},
    {"crowded: fill is load", SAMPLE_CROWD, 0},
    {"query", SAMPLE_BOX, STATUS_QUERY},
    {"awaiting reply", SAMPLE_BOX, STATUS_WAITING},
    {"queued", SAMPLE_BARS, 0},
    {"unfinished", SAMPLE_BOX, STATUS_UNFINISHED},
    {"failed", SAMPLE_FAULT, STATUS_FAILED},
    {"unanswered", SAMPLE_FAULT, STATUS_UNANSWERED},
    {"dropped", SAMPLE_FAULT, STATUS_DROPPED},
    {"lost", SAMPLE_FAULT, STATUS_LOST},
    {"joined", SAMPLE_MODULE, MODULE_CONNECTED},
    {"left", SAMPLE_MODULE, MODULE_LEFT},
    {"crashed", SAMPLE_MODULE, MODULE_CRASHED},
};

static const Entry token_entries[] = {
    {"pending", SAMPLE_TOKEN, TOKEN_PENDING},     {"active", SAMPLE_TOKEN, TOKEN_ACTIVE},
    {"completed", SAMPLE_TOKEN, TOKEN_COMPLETED}, {"failed", SAMPLE_TOKEN, TOKEN_FAILED},
    {"at risk", SAMPLE_TOKEN, TOKEN_AT_RISK},     {"violated", SAMPLE_TOKEN, TOKEN_VIOLATED},
};

static void draw_sample(const Chart *chart, const Painter *painter, const Entry *entry, Box box)
{
    const Metrics *metrics = &chart->metrics;
    const int x = (box.left + box.right) / 2;
    switch (entry->kind) {
    case SAMPLE_BOX:
        draw_handler_box(chart, painter, box, entry->value, chart->palette.statuses[entry->value]);
        break;
    case SAMPLE_CROWD:
        draw_crowded_sample(chart, painter, box);
        break;
    case SAMPLE_COLOUR:
        painter_rounded_box(painter, box, metrics->radius, entry->value);
        break;
    case SAMPLE_TOKEN:
        draw_token_box(chart, painter, box, entry->value, token_colour(chart, entry->value));
        break;
    case SAMPLE_WHISKER:
        draw_whisker(chart, painter, box.left, box.right, box_middle(box),
                     chart_colour(chart, ROLE_MUTED));
        break;
    case SAMPLE_PLANNED:
        painter_box(
            painter,
            (Box){box.left, box.bottom - 4 * metrics->line, box.right, box.bottom - metrics->line},
            chart_colour(chart, ROLE_MUTED));
        break;
    case SAMPLE_NONE:
        break;
    case SAMPLE_TICK:
        painter_box(painter, (Box){x, box.top, x + 2 * metrics->line, box.bottom},
                    chart->palette.statuses[entry->value]);
        break;
    case SAMPLE_BARS:
        for (int bar = 0; bar < 3; bar++) {
            const int bottom = box.bottom - bar * metrics->bar_pitch;
            painter_box(painter,
                        (Box){box.left + bar * metrics->bar_pitch, bottom - metrics->bar_height,
                              box.right, bottom},
                        chart_colour(chart, ROLE_QUEUE));
        }
        break;
    case SAMPLE_FAULT:
        painter_mark(painter, fault_mark(entry->value), x, box_middle(box), metrics->mark * 0.9,
                     chart->palette.statuses[entry->value]);
        break;
    case SAMPLE_MODULE:
        painter_mark(painter, module_mark(entry->value), x, box_middle(box), metrics->mark * 0.9,
                     module_mark_colour(chart, entry->value));
        break;
    }
}

static bool has_waits(const Row *row)
{
    for (guint lane = 0; lane < row->lane_count; lane++) {
        if (row->lanes[lane].blocked)
            return true;
    }
    return row->awaiting;
}

static bool may_show(const Row *row, const Entry *entry)
{
    static const Outcome outcomes[STATUS_COUNT] = {[STATUS_FAILED] = OUTCOME_FAILED,
                                                   [STATUS_UNANSWERED] = OUTCOME_UNANSWERED,
                                                   [STATUS_DROPPED] = OUTCOME_DROPPED,
                                                   [STATUS_LOST] = OUTCOME_LOST};
    switch (entry->kind) {
    case SAMPLE_TICK:
        return row->sends;
    case SAMPLE_BARS:
        return row->deepest_queue > 0;
    case SAMPLE_FAULT:
        return row->faults_by_outcome[outcomes[entry->value]] > 0;
    case SAMPLE_MODULE:
        return entry->value == MODULE_CRASHED ? row->crash_count > 0 : row->events != NULL;
    default:
        return entry->kind != SAMPLE_BOX || entry->value != STATUS_WAITING || has_waits(row);
    }
}

/* What no row has needs no key. */
static bool is_needed(const Chart *chart, const Entry *entry)
{
    for (guint i = 0; i < chart->shown->len; i++) {
        if (may_show(chart->shown->pdata[i], entry))
            return true;
    }
    return false;
}

static void add_entry(GArray *list, Entry entry)
{
    g_array_append_val(list, entry);
}

static GArray *list_entries(const Chart *chart, const char *hidden_note)
{
    const View *view = chart->scene->view;
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Entry));
    if (chart->plan) {
        const Plan *plan = chart->run->plan;
        g_array_append_vals(list, token_entries, G_N_ELEMENTS(token_entries));
        add_entry(list,
                  plan_token_count(plan) > 0 && plan_token(plan, 1)->planned.start != NANOS_UNKNOWN
                      ? (Entry){"as planned", SAMPLE_PLANNED, 0}
                      : (Entry){"earliest to latest", SAMPLE_WHISKER, 0});
    }
    for (const Entry *entry = entries;
         entry < entries + G_N_ELEMENTS(entries) && !run_is_only_plan(chart->run); entry++) {
        const bool by_name = view->colour_by_name && entry->kind == SAMPLE_BOX &&
                             (entry->value == STATUS_BROADCAST || entry->value == STATUS_QUERY);
        if (by_name && entry->value == STATUS_BROADCAST)
            add_entry(list, (Entry){"handling, coloured by name", SAMPLE_COLOUR,
                                    colour_for_name(text_of(""))});
        if (!by_name && is_needed(chart, entry))
            add_entry(list, *entry);
    }
    for (guint i = 0; i < view->rules->len; i++) {
        const ColourRule *rule = &g_array_index(view->rules, ColourRule, i);
        add_entry(list, (Entry){rule->query, SAMPLE_COLOUR, rule->colour});
    }
    if (chart->trace.mode == TRACING_ORDER) {
        add_entry(list, (Entry){"happened before", SAMPLE_COLOUR, chart_colour(chart, ROLE_PAST)});
        add_entry(list, (Entry){"after", SAMPLE_COLOUR, chart_colour(chart, ROLE_FUTURE)});
    }
    if (hidden_note)
        add_entry(list, (Entry){hidden_note, SAMPLE_NONE, 0});
    return list;
}

int draw_legend(const Chart *chart, const Painter *painter)
{
    const int em = chart->metrics.em;
    const int size = em * 10 / 13;
    const int margin = em / 4;
    const int line_height = em * 3 / 2;
    int x = em;
    int top = margin;
    const HiddenCounts hidden = hidden_counts(chart);
    g_autofree char *hidden_note =
        summary_hidden_caption(hidden.deliveries, hidden.tokens, hidden.rows, chart->plan != NULL);
    g_autoptr(GArray) list = list_entries(chart, hidden_note);
    for (guint i = 0; i < list->len; i++) {
        const Entry *entry = &g_array_index(list, Entry, i);
        const int text_offset = entry->kind == SAMPLE_NONE ? 0 : size + em / 3;
        const int width =
            text_offset + fonts_label(chart->fonts, FONT_SMALL, text_of(entry->label), 0)->width;
        if (x > em && x + width > chart->width - margin) {
            x = em;
            top += line_height;
        }
        if (painter) {
            const int y = chart->legend.top + top + line_height / 2;
            draw_sample(chart, painter, entry,
                        (Box){x, y - size / 2, x + size, y - size / 2 + size});
            painter_text(
                painter, text_of(entry->label), x + text_offset, y,
                (TextStyle){
                    FONT_SMALL,
                    chart_colour(chart, entry->kind == SAMPLE_NONE ? ROLE_QUEUE_TEXT : ROLE_MUTED),
                    ANCHOR_LEFT, 0});
        }
        x += width + em * 10 / 13;
    }
    return top + line_height + margin;
}
