/* Aligned columns of text, for people at a terminal. */
#pragma once

#include "model/run.h"
#include "report/value.h"

#include <stdio.h>

typedef enum { ALIGN_LEFT, ALIGN_RIGHT } Alignment;

/* Appends printable text, padded to `width`, and a gap. */
void put_cell(GString *line, Text text, size_t width, Alignment alignment);

/* Writes the line and empties it. */
void put_line(FILE *file, GString *line);

/* Holds records until it knows how wide each column is. */
typedef struct TextTable TextTable;

TextTable *text_table_new(void);

/* Shows times as the run does, instead of as seconds. */
void text_table_use_clock(TextTable *table, const Run *run);

void text_table_add(TextTable *table, const Record *record);

/* Also frees the table. */
void text_table_finish(TextTable *table, FILE *file);
