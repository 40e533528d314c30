#include "readers/json/chrome_event.h"

#include "model/export_categories.h"
#include "readers/json/json_fields.h"
#include "readers/json/slices.h"

enum { MICROSECOND_DIGITS = 3 };

typedef enum {
    PH,
    TS,
    PID,
    TID,
    NAME,
    CAT,
    ARGS,
    DUR,
    ID,
    BP,
    ID2,
    SCOPE,
    BIND_ID,
    FLOW_IN,
    FLOW_OUT,
    SLOT_COUNT
} Slot;

static const JsonKey keys[] = {
    JSON_KEY("ph", PH),
    JSON_KEY("ts", TS),
    JSON_KEY("pid", PID),
    JSON_KEY("tid", TID),
    JSON_KEY("name", NAME),
    JSON_KEY("cat", CAT),
    JSON_VERBATIM_KEY("args", ARGS),
    JSON_KEY("dur", DUR),
    JSON_KEY("id", ID),
    JSON_KEY("bp", BP),
    JSON_KEY("id2", ID2),
    JSON_KEY("scope", SCOPE),
    JSON_KEY("bind_id", BIND_ID),
    JSON_KEY("flow_in", FLOW_IN),
    JSON_KEY("flow_out", FLOW_OUT),
    JSON_KEYS_END,
};

static EventType type_of(const Text *fields)
{
    switch (fields[PH].bytes[0]) {
    case 'X':
        return text_equal(fields[CAT], text_of(EXPORT_ANCHOR_CATEGORY)) ? EVENT_ANCHOR
                                                                        : EVENT_COMPLETE;
    case 'B':
        return EVENT_BEGIN;
    case 'E':
        return EVENT_END;
    case 'b':
    case 'S':
        return EVENT_ASYNC_BEGIN;
    case 'e':
    case 'F':
        return EVENT_ASYNC_END;
    case 'n':
    case 'T':
    case 'p':
        return EVENT_ASYNC_INSTANT;
    case 'i':
        return text_equal(fields[CAT], text_of(EXPORT_CHANGE_CATEGORY)) ? EVENT_MODULE_CHANGE
                                                                        : EVENT_INSTANT;
    case 'I':
    case 'R':
        return EVENT_INSTANT;
    case 'C':
        return EVENT_COUNTER;
    case 's':
        return EVENT_FLOW_START;
    case 't':
        return EVENT_FLOW_STEP;
    case 'f':
        return text_equal(fields[BP], text_of("e")) ? EVENT_FLOW_END : EVENT_FLOW_END_NEXT;
    case 'M':
        return text_equal(fields[NAME], text_of("thread_name"))    ? EVENT_THREAD_NAME
               : text_equal(fields[NAME], text_of("process_name")) ? EVENT_PROCESS_NAME
                                                                   : EVENT_IGNORED;
    default:
        return fields[TS].length > 0 ? EVENT_SAMPLE : EVENT_IGNORED;
    }
}

/* Ids are global, except for a local id2. The old asynchronous phases also go by the name. */
static uint64_t key_of(JsonParser *parser, const Text *fields)
{
    uint64_t key = key_with(key_with(0, fields[CAT]), fields[SCOPE]);
    if (strchr("STpF", fields[PH].bytes[0]))
        key = key_with(key, fields[NAME]);
    if (fields[ID2].length == 0)
        return key_with(key, fields[ID]);
    const Text local = json_field(parser, fields[ID2], "local", false);
    return local.length > 0 ? key_with(key_with(key, fields[PID]), local)
                            : key_with(key, json_field(parser, fields[ID2], "global", false));
}

static ChromeEvent damaged(const char *phrase)
{
    return (ChromeEvent){EVENT_DAMAGED, .name = text_of(phrase)};
}

static ChromeEvent read_event(JsonParser *parser, Text line)
{
    Text fields[SLOT_COUNT];
    for (Slot slot = 0; slot < SLOT_COUNT; slot++)
        fields[slot] = text_of("");
    if (!json_fields(parser, line, keys, fields))
        return damaged(json_parser_complaint(parser));
    if (fields[PH].length == 0)
        return json_is_empty(line) ? (ChromeEvent){.type = EVENT_IGNORED}
                                   : damaged("it has no \"ph\"");
    ChromeEvent event = {
        .type = type_of(fields),
        .exported = text_equal(fields[CAT], text_of(EXPORT_CATEGORY)),
        .duration = NANOS_UNKNOWN,
        .thread = key_with(key_with(0, fields[PID]), fields[TID]),
        .name = fields[NAME],
        .pid = fields[PID],
        .tid = fields[TID],
        .args = fields[ARGS],
        .line = line.bytes,
    };
    if (event.type <= EVENT_PROCESS_NAME)
        return event;
    if (!nanos_parse(fields[TS], MICROSECOND_DIGITS, &event.time))
        return damaged(fields[TS].length > 0 ? "its \"ts\" is not a time in microseconds"
                                             : "it has no \"ts\"");
    if (event.type == EVENT_COMPLETE && fields[DUR].length > 0 &&
        (!nanos_parse(fields[DUR], MICROSECOND_DIGITS, &event.duration) ||
         event.time + event.duration > NANOS_LIMIT))
        return damaged("its \"dur\" is not a duration in microseconds");
    if (event.duration < 0)
        event.duration = NANOS_UNKNOWN;
    if (event.type >= EVENT_ASYNC_END || event.type == EVENT_ASYNC_BEGIN ||
        event.type == EVENT_ASYNC_INSTANT) {
        event.key = key_of(parser, fields);
    } else if (fields[BIND_ID].length > 0) {
        event.key = key_with(0, fields[BIND_ID]);
        event.flow_in = text_equal(fields[FLOW_IN], text_of("true"));
        event.flow_out = text_equal(fields[FLOW_OUT], text_of("true"));
    }
    return event;
}

static void scan_line(JsonParser *parser, Text line, void *record)
{
    *(ChromeEvent *)record = read_event(parser, line);
}

void chrome_scan(GString *lines, GByteArray *records)
{
    json_scan_lines(lines, records, sizeof(ChromeEvent), scan_line);
}
