/* Takes one level of a JSON record apart, through yajl. Each thread needs its own parser.
 *
 * The text must have no white space between its tokens, as json_splitter.h leaves it. It must be
 * writable, because strings are unescaped in place. */
#pragma once

#include "base/text.h"

typedef struct JsonParser JsonParser;

JsonParser *json_parser_new(void);
void json_parser_free(JsonParser *parser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonParser, json_parser_free)

/* A list of these ends with JSON_KEYS_END. Several keys may share a slot. */
typedef struct {
    Text name;
    unsigned slot;
    bool verbatim; /* a string keeps its quotes and escapes */
} JsonKey;

// clang-format off
#define JSON_KEY(literal, slot) {{(literal), sizeof(literal) - 1}, (slot), false}
#define JSON_VERBATIM_KEY(literal, slot) {{(literal), sizeof(literal) - 1}, (slot), true}
#define JSON_KEYS_END {{NULL, 0}, 0, false}
// clang-format on

/* Puts the values of an object's keys in their slots: a string's characters, or else the value as
 * written. The slots of missing and null values stay as they are. False if it is not valid JSON. */
bool json_fields(JsonParser *parser, Text object, const JsonKey *keys, Text *slots);

/* The value of one key, or empty text. Other keys' values stay intact. */
Text json_field(JsonParser *parser, Text object, const char *name, bool verbatim);

/* An array's elements as written, in a GArray of Text that the caller frees. */
GArray *json_elements(JsonParser *parser, Text array);

/* Why the last text was not valid, as a phrase that lives as long as the program. */
const char *json_parser_complaint(const JsonParser *parser);
const char *json_too_deep(void);

/* Fills in the record for one line. */
typedef void JsonRecordReader(JsonParser *parser, Text line, void *record);

/* Replaces `records` by one of this size for each line. */
void json_scan_lines(const GString *lines, GByteArray *records, guint size, JsonRecordReader *read);

/* Replaces a string in quotes by its characters, and leaves any other value as it is. */
void json_unquote(GString *value);

static inline bool json_is_empty(Text container)
{
    return container.length <= 2;
}
