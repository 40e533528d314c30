#include "readers/central/payloads.h"

void payloads_begin(Payloads *payloads, DeliveryId delivery, LineNumber message_line, bool of_reply)
{
    payloads->expected = true;
    payloads->of_reply = of_reply;
    payloads->delivery = delivery;
    payloads->message_line = payloads->last_line = message_line;
    payloads->uncounted = (Text){0};
    payloads->in_string = false;
}

static void publish(const Payloads *payloads)
{
    const uint32_t count = payloads->last_line - payloads->message_line;
    if (payloads->delivery == DELIVERY_NONE || count == 0)
        return;
    if (!payloads->of_reply) {
        deliveries_set_data_lines(&payloads->run->deliveries, payloads->delivery, count);
        return;
    }
    run_add_remark(payloads->run, (Remark){payloads->delivery, REMARK_REPLY_DATA,
                                           payloads->message_line + 1, count, SYMBOL_NONE});
}

static Text trimmed(Text text)
{
    while (text.length > 0 && g_ascii_isspace(text.bytes[text.length - 1]))
        text.length--;
    return text;
}

/* Strings are not escaped, so an even number of quotes can also leave one open. Then the text does
 * not end the way that a value does. */
static void count_quotes(Payloads *payloads)
{
    while (payloads->uncounted.length > 0) {
        const Text text = trimmed(text_take_line(&payloads->uncounted));
        const size_t quotes = text_count(text, '"');
        if (quotes % 2 == 1)
            payloads->in_string = !payloads->in_string;
        else if (quotes > 0 && !strchr("}]>\",.", text.bytes[text.length - 1]))
            payloads->in_string = true;
    }
}

void payloads_leave_block(Payloads *payloads)
{
    count_quotes(payloads);
    /* The next line may be long in coming, and the payload should be seen meanwhile. */
    if (payloads->expected)
        publish(payloads);
}

static void accept_lines(Payloads *payloads, Text text, LineNumber last)
{
    payloads->uncounted = text;
    payloads->last_line = last;
    payloads->doubtful_count = 0;
}

void payloads_expect_output(Payloads *payloads)
{
    if (payloads->expects_output)
        return;
    payloads->expects_output = true;
    Source *source = run_source(payloads->run, payloads->source);
    source->output_lines = source->unread_lines;
    source->unread_lines = 0;
    source->first_unread_line = source->last_unread_line = LINE_NONE;
}

/* What is left of a damaged message line still has its arrow, or its id and colon. */
static bool resembles_traffic(Text line)
{
    return memmem(line.bytes, line.length, " --> ", 5) || memmem(line.bytes, line.length, "}:", 2);
}

static void add_foreign_line(Payloads *payloads, Text line, LineNumber number)
{
    if (!payloads->expected && payloads->expects_output && !resembles_traffic(line))
        run_source(payloads->run, payloads->source)->output_lines++;
    else if (!payloads->expected)
        run_note_unread(payloads->run, payloads->source, number, 1);
    else if (payloads->doubtful_count++ == 0)
        payloads->first_doubtful = number;
}

void payloads_add_text(Payloads *payloads, const CentralLine *line, LineNumber number)
{
    const bool indented = line->type == CENTRAL_PAYLOAD;
    if (payloads->expected) {
        count_quotes(payloads);
        if (indented || (payloads->in_string && text_count(line->name, '"') > 0)) {
            accept_lines(payloads, line->name, number + line->further_lines);
            return;
        }
        if (!payloads->in_string && line->type != CENTRAL_BLANK)
            payloads_end(payloads);
    }
    if (line->type != CENTRAL_UNREAD && !indented)
        return;
    Text rest = line->name;
    for (uint32_t i = 0; i <= line->further_lines; i++)
        add_foreign_line(payloads, text_take_line(&rest), number + i);
}

void payloads_end(Payloads *payloads)
{
    if (!payloads->expected)
        return;
    payloads->expected = false;
    payloads->uncounted = (Text){0};
    if (payloads->doubtful_count > 0)
        run_note_unread(payloads->run, payloads->source, payloads->first_doubtful,
                        payloads->doubtful_count);
    payloads->doubtful_count = 0;

    publish(payloads);
}

void payloads_join(GString *payload, Text line, bool last)
{
    const Text wrap_indent = text_of("     ");
    if (last)
        line = trimmed(line);
    if (payload->len == 0) {
        while (line.length > 0 && g_ascii_isspace(*line.bytes))
            line = text_skip(line, 1);
    } else if (text_starts_with(line, wrap_indent)) {
        line = text_skip(line, wrap_indent.length);
        /* The space after a comma is left out when it would be the line's 81st character. */
        if (payload->str[payload->len - 1] == ',')
            g_string_append_c(payload, ' ');
    } else {
        g_string_append_c(payload, '\n');
    }
    text_append(payload, line);
}
