#include "readers/central/recall.h"

#include "readers/central/parts.h"

enum { ID_DIGITS = 9, HUNDREDTHS_DIGITS = 2 };

/* HEAD {id}: ORIGIN {parent} --> TARGET {parent} TIME */
typedef struct {
    Text head, origin, target;
    int32_t id, origin_id, target_id;
    Nanos time;
    bool has_arrow;
} Cut;

/* How a line begins, which decides how the rest of it is read. */
typedef enum { LEAD_CLASS, LEAD_DONE, LEAD_FAILURE, LEAD_REPLY, LEAD_COUNT } Lead;

typedef enum { ROLE_HEAD, ROLE_ORIGIN, ROLE_TARGET } Role;

typedef struct {
    Parts parts;

    /* The last time that the grammar read, without its hundredths: " 16:42:08." */
    char second[16];
    size_t second_length;
    Nanos second_time;
} Recall;

void *recall_new(void)
{
    Recall *recall = g_new0(Recall, 1);
    parts_init(&recall->parts);
    return recall;
}

void recall_free(void *memory)
{
    Recall *recall = memory;
    parts_clear(&recall->parts);
    g_free(recall);
}

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool is_padding(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r';
}

static inline Text without_padding_after(Text text)
{
    while (text.length > 0 && is_padding(text.bytes[text.length - 1]))
        text.length--;
    return text;
}

static inline Nanos cut_time(const Recall *recall, Text *text)
{
    const size_t length = recall->second_length + HUNDREDTHS_DIGITS;
    if (recall->second_length == 0 || text->length < length)
        return NANOS_UNKNOWN;
    const char *time = text->bytes + text->length - length;
    const char *digits = time + recall->second_length;
    if (!bytes_equal(time, recall->second, recall->second_length) || !is_digit(digits[0]) ||
        !is_digit(digits[1]))
        return NANOS_UNKNOWN;
    text->length -= length;
    return recall->second_time + ((digits[0] - '0') * 10 + (digits[1] - '0')) * CENTRAL_TICK;
}

static inline int32_t cut_id(Text *text)
{
    if (text->length == 0 || text->bytes[text->length - 1] != '}')
        return CENTRAL_ID_ABSENT;
    const size_t close = text->length - 1;
    size_t at = close;
    uint32_t id = 0;
    for (uint32_t scale = 1; at > 0 && is_digit(text->bytes[at - 1]); scale *= 10)
        id += (uint32_t)(text->bytes[--at] - '0') * scale;
    if (at == close || close - at > ID_DIGITS)
        return CENTRAL_ID_ABSENT;
    const bool negative = at > 0 && text->bytes[at - 1] == '-';
    at -= negative;
    if (at == 0 || text->bytes[at - 1] != '{')
        return CENTRAL_ID_ABSENT;
    text->length = at - 1;
    return negative ? CENTRAL_ID_NONE : (int32_t)id;
}

static inline const char *find_colon(Text text)
{
    const char *end = text.bytes + text.length;
    const char *colon = memchr(text.bytes, ':', text.length);
    while (colon && colon + 1 < end && colon[1] != ' ')
        colon = memchr(colon + 1, ':', (size_t)(end - colon) - 1);
    return colon;
}

/* Only guesses where the parts are. The grammar has vouched for those that are remembered. */
__attribute__((always_inline)) static inline bool cut_line(const Recall *recall, Text line,
                                                           Cut *cut)
{
    static const char arrow[] = " --> ";
    enum { BEFORE_TIP = 3, ARROW_LENGTH = sizeof arrow - 1 };
    cut->time = cut_time(recall, &line);
    const char *colon = find_colon(line);
    if (!colon)
        return false;
    cut->head = (Text){line.bytes, (size_t)(colon - line.bytes)};
    cut->id = cut_id(&cut->head);
    const Text rest = text_skip(line, (size_t)(colon - line.bytes) + 1);
    const char *tip = rest.length > ARROW_LENGTH
                          ? memchr(rest.bytes + BEFORE_TIP, '>', rest.length - BEFORE_TIP - 1)
                          : NULL;
    cut->has_arrow = tip && memcmp(tip - BEFORE_TIP, arrow, ARROW_LENGTH) == 0;
    cut->origin = (Text){rest.bytes, cut->has_arrow ? (size_t)(tip - rest.bytes) - BEFORE_TIP : 0};
    cut->target = text_skip(rest, cut->has_arrow ? cut->origin.length + ARROW_LENGTH : 0);
    cut->origin_id = cut_id(&cut->origin);
    cut->target_id = cut_id(&cut->target);
    return true;
}

static inline int32_t parent_of(const Cut *cut)
{
    return cut->origin_id != CENTRAL_ID_ABSENT ? cut->origin_id : cut->target_id;
}

/* The same text may mean something else, or nothing, in other surroundings. */
static inline PartKey key_of(Text text, Role role, Lead lead, int32_t id, unsigned others)
{
    const unsigned has_id = id != CENTRAL_ID_ABSENT;
    return (PartKey){text, (uint8_t)(others << 5U | has_id << 4U | lead << 2U | role)};
}

static inline PartKey head_key(const Cut *cut)
{
    return key_of(cut->head, ROLE_HEAD, LEAD_CLASS, cut->id, 0);
}

static inline PartKey origin_key(const Cut *cut, Lead lead)
{
    return key_of(cut->origin, ROLE_ORIGIN, lead, cut->origin_id, 0);
}

static inline PartKey target_key(const Cut *cut, Lead lead)
{
    const unsigned has_time = cut->time != NANOS_UNKNOWN;
    return key_of(cut->target, ROLE_TARGET, lead, cut->target_id, has_time << 1U | cut->has_arrow);
}

static inline bool recall_traffic(const Recall *recall, Text line, CentralLine *record)
{
    Cut cut;
    Part *head = cut_line(recall, line, &cut) ? parts_find(&recall->parts, head_key(&cut)) : NULL;
    if (!head)
        return false;
    const Lead lead = head->kind;
    Part *origin = cut.has_arrow ? parts_find(&recall->parts, origin_key(&cut, lead)) : NULL;
    Part *target = parts_find(&recall->parts, target_key(&cut, lead));
    if (!target || (cut.has_arrow && !origin))
        return false;
    record->type = target->kind;
    record->id = cut.id;
    record->parent = parent_of(&cut);
    record->time = cut.time;
    record->class_name = (Text){head->bytes + head->class_name.start, head->class_name.length};
    record->name = part_words(head);
    record->from = origin ? part_words(origin) : (Text){0};
    record->to = part_words(target);
    record->name_note = &head->note;
    record->from_note = origin ? &origin->note : NULL;
    record->to_note = &target->note;
    return true;
}

static bool lies_in(Text words, Text part)
{
    return words.length == 0 ||
           (words.bytes >= part.bytes && words.bytes + words.length <= part.bytes + part.length);
}

static void learn_second(Recall *recall, Text line, Nanos time)
{
    const char *space = memrchr(line.bytes, ' ', line.length);
    const size_t length = space ? line.length - (size_t)(space - line.bytes) : 0;
    if (length < strlen(" 9:00:00.00") || length > strlen(" 10:00:00.00") ||
        memchr(space, '\t', length))
        return;
    recall->second_length = length - HUNDREDTHS_DIGITS;
    memcpy(recall->second, space, recall->second_length);
    recall->second_time = nanos_floor(time, NANOS_SECOND);
}

/* LEAD_COUNT for the lines that are too rare to be remembered. */
static Lead lead_of(const CentralLine *record)
{
    /* What follows the colon can turn "PENDING LIMIT" into another kind of line. */
    if (record->class_name.length > 0)
        return text_equal(record->class_name, text_of("PENDING")) ? LEAD_COUNT : LEAD_CLASS;
    switch (record->type) {
    case CENTRAL_DONE:
        return LEAD_DONE;
    case CENTRAL_FAILURE:
        return LEAD_FAILURE;
    case CENTRAL_REPLY:
        return LEAD_REPLY;
    default:
        return LEAD_COUNT;
    }
}

static void learn(Recall *recall, Text line, const CentralLine *record)
{
    const Lead lead = lead_of(record);
    if (lead == LEAD_COUNT)
        return;
    if (record->time != NANOS_UNKNOWN)
        learn_second(recall, line, record->time);
    Cut cut;
    if (!cut_line(recall, line, &cut) || cut.id != record->id || cut.time != record->time ||
        parent_of(&cut) != record->parent || !lies_in(record->name, cut.head) ||
        !lies_in(record->from, cut.origin) || !lies_in(record->to, cut.target) ||
        cut.has_arrow != (record->from.length > 0))
        return;
    parts_add(&recall->parts, head_key(&cut), lead, record->name, record->class_name);
    if (cut.has_arrow)
        parts_add(&recall->parts, origin_key(&cut, lead), 0, record->from, (Text){0});
    parts_add(&recall->parts, target_key(&cut, lead), record->type, record->to, (Text){0});
}

/* The other indented lines are blank, or begin with a word and a colon. */
static inline bool is_plain_payload(Text line)
{
    enum { INDENT = 4 };
    if (line.length <= INDENT || memcmp(line.bytes, "    ", INDENT) != 0)
        return false;
    const char *colon = memchr(line.bytes, ':', line.length);
    if (!colon)
        return true;
    const char *word = colon;
    while (g_ascii_isalnum(word[-1]))
        word--;
    return without_padding_after((Text){line.bytes, (size_t)(word - line.bytes)}).length > 0;
}

void recall_scan(void *memory, GString *lines, GByteArray *records)
{
    Recall *recall = memory;
    enum { RECORDS_AT_ONCE = 256 };
    const size_t length = central_end_lines(lines);
    g_byte_array_set_size(records, 0);
    size_t count = 0;
    CentralLine *payload = NULL; /* the record before, if it is one */
    uint32_t index = 0;
    for (char *start = lines->str; start < lines->str + length; index++) {
        const Text whole = {start, (size_t)((char *)rawmemchr(start, '\n') - start) + 1};
        const Text line = without_padding_after((Text){start, whole.length - 1});
        const bool is_payload = is_plain_payload(line);
        if (is_payload && payload) {
            payload->name.length += whole.length;
            payload->further_lines++;
            start += whole.length;
            continue;
        }
        if (count * sizeof(CentralLine) == records->len)
            g_byte_array_set_size(records, records->len + RECORDS_AT_ONCE * sizeof(CentralLine));
        CentralLine *record = (CentralLine *)(void *)records->data + count;
        payload = is_payload ? record : NULL;
        if (is_payload) {
            *record = CENTRAL_LINE_EMPTY;
            record->type = CENTRAL_PAYLOAD;
            record->name = whole;
        }
        if (is_payload || recall_traffic(recall, line, record)) {
            record->index = index;
            record->further_lines = 0;
            count++;
        } else {
            g_byte_array_set_size(records, (guint)(count * sizeof(CentralLine)));
            central_parse(start, whole.length, index, records);
            if (records->len / sizeof(CentralLine) == count + 1)
                learn(recall, line, (CentralLine *)(void *)records->data + count);
            count = records->len / sizeof(CentralLine);
        }
        start += whole.length;
    }
    g_byte_array_set_size(records, (guint)(count * sizeof(CentralLine)));
}
