/* The fields of results, defined once for CSV, JSON and Tcl. */
#pragma once

#include "base/nanos.h"
#include "base/text.h"

typedef enum {
    VALUE_UNKNOWN,
    VALUE_TEXT,
    VALUE_WORDS,   /* a list, given as words with spaces between */
    VALUE_NUMBERS, /* the same, of whole numbers */
    VALUE_FLAG,
    VALUE_COUNT,
    VALUE_NANOS, /* a time on the log's clock */
    VALUE_DURATION,
    VALUE_MICROSECONDS, /* nanoseconds, written as microseconds; for JSON only */
    VALUE_SHARE,
    VALUE_REAL,
    VALUE_LIST, /* this and the next are for JSON and Tcl only */
    VALUE_RECORD,
} ValueType;

typedef struct Value Value;
typedef struct Record Record;

struct Value {
    ValueType type;
    bool inferred; /* only text shows this; other forms have a field for it */
    union {
        Text text;
        int64_t number;
        double real;
        struct {
            Value *items;
            size_t count;
        } list;
        const Record *record;
    };
};

typedef struct {
    const char *name;
    Value value;
} Field;

enum { FIELD_LIMIT = 28 };

struct Record {
    size_t count;
    Field fields[FIELD_LIMIT];
};

static inline void record_add(Record *record, const char *name, Value value)
{
    g_assert(record->count < FIELD_LIMIT);
    record->fields[record->count++] = (Field){name, value};
}

static inline Value value_unknown(void)
{
    return (Value){.type = VALUE_UNKNOWN};
}

static inline Value value_marked(Value value, bool inferred)
{
    value.inferred = inferred && value.type != VALUE_UNKNOWN;
    return value;
}

/* Empty text is unknown. */
static inline Value value_text(Text text)
{
    return (Value){text.length > 0 ? VALUE_TEXT : VALUE_UNKNOWN, .text = text};
}

static inline Value value_string(const char *string)
{
    return value_text(text_of(string));
}

static inline Value value_count(uint64_t count)
{
    return (Value){VALUE_COUNT, .number = (int64_t)count};
}

static inline Value value_flag(bool flag)
{
    return (Value){VALUE_FLAG, .number = flag};
}

static inline bool value_is_text(Value value)
{
    return value.type == VALUE_TEXT || value.type == VALUE_WORDS || value.type == VALUE_NUMBERS;
}

/* For ids and lines, of which 0 is unknown. */
static inline Value value_ordinal(uint32_t ordinal)
{
    return ordinal == 0 ? value_unknown() : value_count(ordinal);
}

static inline Value value_nanos(Nanos nanos)
{
    return (Value){nanos == NANOS_UNKNOWN ? VALUE_UNKNOWN : VALUE_NANOS, .number = nanos};
}

/* A negative share is unknown. */
static inline Value value_share(double share)
{
    return (Value){share < 0 ? VALUE_UNKNOWN : VALUE_SHARE, .real = share};
}

static inline Value value_duration(Nanos nanos)
{
    return (Value){nanos == NANOS_UNKNOWN ? VALUE_UNKNOWN : VALUE_DURATION, .number = nanos};
}

static inline Value value_real(double real)
{
    return (Value){VALUE_REAL, .real = real};
}
