/* Checks what stands around the records of a JSON file, line by line, so that damage there does not
 * go unnoticed. The file may hold many documents. */
#pragma once

#include "base/text.h"

/* Begins the line that stands for text which is no record. */
#define JSON_DAMAGE_MARK "..."

typedef struct JsonOutline JsonOutline;

JsonOutline *json_outline_new(void);
void json_outline_free(JsonOutline *outline);

/* Takes the next byte outside the records. A damaged line is added to `lines` once it has ended. */
void json_outline_add(JsonOutline *outline, char byte, GString *lines);

/* Damage has been reported, so nothing is judged before the next line. */
void json_outline_excuse(JsonOutline *outline);

/* Ends the document, and adds a line if it is unfinished. The next byte begins a line. */
void json_outline_end(JsonOutline *outline, GString *lines);
