/* Cuts JSON of any layout into one record a line, without white space, so that the records can be
 * parsed in parallel and a damaged one costs no other. It only follows brackets and strings. */
#pragma once

#include "input/transcoder.h"
#include "model/log_text.h"

typedef struct {
    const char *list_key; /* the elements of every array under this key are records */
    const char *own_key;  /* every record has it; if it comes before any list, they stand bare */
    const char *const *first_keys; /* after damage, an object that begins with one is a record */
    bool has_one_list;             /* so a followed file is complete once that has closed */

    /* May be NULL. The object under this key, two levels above a list, is about that list. It
     * gets a line before the list's records, as {"KEY":{...}}. */
    const char *heading_key;

    /* NULL, or how each of the file's documents begins. Damage between the lists then gets a line
     * too, as json_outline.h describes. */
    const char *document_opening;
} JsonLayout;

/* The functions of a Transcoder. The layout outlives the splitter. */
void *json_splitter_begin(const JsonLayout *layout, ByteStream *stream, Text head);
bool json_splitter_read(void *data, GString *lines, GError **error);
void json_splitter_end(void *data);

/* These two are only for a layout without headings. */
const GArray *json_splitter_landmarks(const void *splitter);
bool json_splitter_remake(const JsonLayout *layout, int descriptor, const Page *page, char *bytes);
