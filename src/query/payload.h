/* The fields of a payload such as {17, 3.70, [0.40, -0.39], "locked"}, counted from 0. A payload
 * that is a single value is its own field 0. The members of a JSON object also go by their keys. */
#pragma once

#include "model/run.h"

enum { FIELD_DEPTH_LIMIT = 8 };

typedef struct {
    uint32_t depth;
    uint32_t indexes[FIELD_DEPTH_LIMIT];
    const char *key; /* NULL, or an interned string that stands for the first index */
} FieldPath;

/* What the user wrote: data[2][1], or data.position[1], where the name stands for the first index.
 */
typedef struct {
    char *name; /* NULL if there is none */
    FieldPath path;
} FieldName;

bool field_name_parse(FieldName *field, const char *text, GError **error);
void field_name_clear(FieldName *field);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FieldName, field_name_clear)

/* Applies "star_fix=seq,time,position" to the run. */
bool field_names_apply(Run *run, const char *assignment, GError **error);

/* Fails, and says how to name fields, if no message has a field of that name. */
bool field_name_check(const FieldName *field, const Run *run, GError **error);

/* False if the field has a name that this message does not use. Any thread. */
bool field_name_resolve(const FieldName *field, const Run *run, Symbol message, FieldPath *path);

/* "data[2][1]", or "data.position[1]" if the message's fields are named. The caller frees it. */
char *field_path_caption(FieldPath path, const Run *run, Symbol message);

/* The field's text, without quotes if it is a string. False if there is no such field. */
bool payload_field(Text payload, FieldPath path, Text *value);

typedef struct {
    FieldPath path;
    Text value;
    bool is_leaf;
    uint32_t level; /* 1 for the payload's own fields */
} PayloadField;

/* Replaces `fields` by the payload's, each before those inside it, up to `limit` of them. */
void payload_list_fields(Text payload, guint limit, GArray *fields);

/* False unless all of the text is a number. Integers keep all their 64 bits. */
bool payload_number(Text text, long double *number);
