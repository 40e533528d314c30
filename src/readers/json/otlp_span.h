/* One span or resource of an OTLP JSON file, as its line gives it. Any thread. */
#pragma once

#include "base/nanos.h"

/* OTLP_STRAY is damage outside the spans and resources. */
typedef enum { OTLP_DAMAGED, OTLP_STRAY, OTLP_RESOURCE, OTLP_SPAN } OtlpType;

/* As the protocol numbers them. */
typedef enum {
    SPAN_UNSPECIFIED,
    SPAN_INTERNAL,
    SPAN_SERVER,
    SPAN_CLIENT,
    SPAN_PRODUCER,
    SPAN_CONSUMER,
    SPAN_KIND_COUNT
} SpanKind;

typedef struct {
    OtlpType type;
    SpanKind kind;
    Text name; /* of the span or the service; for OTLP_DAMAGED, a phrase that says what is wrong */
    Nanos start, end;     /* the end may be NANOS_UNKNOWN */
    uint64_t key, parent; /* stand for trace and span ids; 0 for none */
    bool parent_is_link;  /* it has no parent, but is a consumer that links to this span */
    bool failed;
    Text reason;
    uint32_t attributes_column, attributes_length;
} OtlpRecord;

/* Replaces `records` by one OtlpRecord for each line. Changes the lines, and points into them. */
void otlp_scan(GString *lines, GByteArray *records);

/* Turns a list of attributes into an object with plain values. */
void otlp_flatten_attributes(GString *attributes);
