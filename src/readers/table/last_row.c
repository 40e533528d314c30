#include "readers/table/last_row.h"

enum { EPOCH_DIGITS = 9 };

void row_order_note(RowOrder *order, const TableRow *row, const Entry *entry)
{
    for (Stage stage = 0; stage < STAGE_COUNT && !order->is_unordered; stage++) {
        const Text cell = row->cells[COLUMN_SENT + stage];
        if (entry->times[stage].time == NANOS_UNKNOWN)
            continue;
        order->is_unordered = cell.length >= sizeof order->written.text ||
                              (*order->written.text && entry->times[stage].time < order->time);
        order->time = entry->times[stage].time;
        const size_t length = order->is_unordered ? 0 : cell.length;
        memcpy(order->written.text, cell.bytes, length);
        order->written.text[length] = '\0';
        return;
    }
}

static size_t leading_digits(Text text)
{
    size_t count = 0;
    while (count < text.length && g_ascii_isdigit(text.bytes[count]))
        count++;
    return count;
}

static bool has_zone(Text time)
{
    const char *colon = memchr(time.bytes, ':', time.length);
    for (const char *at = colon; at && at < time.bytes + time.length; at++) {
        if (*at == 'Z' || *at == '+' || *at == '-')
            return true;
    }
    return false;
}

/* `before` is a time of the same row, which the cell's cannot precede, or that of an earlier row,
 * which it only should not. */
static Cut judge_time(Text cell, Text before, bool is_of_same_row)
{
    Timestamp time;
    Timestamp earlier;
    if (cell.length >= before.length || !timestamp_parse_loosely(cell, &time) ||
        !timestamp_parse_loosely(before, &earlier))
        return CUT_UNSEEN;
    if (has_zone(before) && !has_zone(cell))
        return CUT_EVIDENT;
    const size_t digits = leading_digits(before);
    const bool lacks_digits = leading_digits(cell) == cell.length && cell.length < digits &&
                              (digits < before.length || digits >= EPOCH_DIGITS);
    if (time.kind == earlier.kind && time.time >= earlier.time)
        return CUT_UNSEEN;
    if (!lacks_digits && !text_starts_with(before, cell))
        return CUT_UNSEEN;
    return is_of_same_row || time.kind != earlier.kind ? CUT_EVIDENT : CUT_POSSIBLE;
}

Cut last_row_judge_time(const TableRow *row, const RowOrder *order)
{
    Text before = text_of(order->written.text);
    bool is_of_same_row = false;
    for (Column column = COLUMN_SENT; column <= COLUMN_ENDED; column++) {
        const Text cell = row->cells[column];
        if (cell.length == 0)
            continue;
        if (column_set_has(row->open_cell, column))
            return judge_time(cell, before, is_of_same_row);
        before = cell;
        is_of_same_row = true;
    }
    return CUT_UNSEEN;
}

/* node1 is as likely a name as node10. */
static bool is_cut_name(const TableRow *row, Column column, const Run *run, Symbol known)
{
    const Text cell = row->cells[column];
    const Text whole = run_text(run, known);
    return column_set_has(row->open_cell, column) && cell.length > 0 &&
           cell.length < whole.length && text_starts_with(whole, cell) &&
           !(g_ascii_isdigit(whole.bytes[cell.length - 1]) &&
             g_ascii_isdigit(whole.bytes[cell.length])) &&
           symbols_find(run->symbols, cell) == SYMBOL_NONE;
}

bool last_row_may_have_cut_name(const TableRow *row, const Run *run, const Route *route)
{
    for (Column module = COLUMN_FROM; module <= COLUMN_TO; module++) {
        if (is_cut_name(row, module, run, route->from) || is_cut_name(row, module, run, route->to))
            return true;
    }
    return is_cut_name(row, COLUMN_NAME, run, route->name) ||
           is_cut_name(row, COLUMN_KIND, run, route->kind);
}
