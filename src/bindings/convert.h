/* Values on their way into Tcl and out of it, and the dispatch of subcommands. */
#pragma once

#include "report/value.h"

#include <tcl.h>

#if TCL_MAJOR_VERSION < 9 && !defined(TCL_SIZE_MAX)
typedef int Tcl_Size;
#endif

/* All log text enters Tcl through this, and all text leaves through the next. */
Tcl_Obj *text_to_tcl(Text text);
char *text_from_tcl(Tcl_Obj *object);

/* How many characters Tcl makes of some bytes, for places in a text. */
Tcl_Size characters_in(const char *text, size_t length);

/* File names are in the system's encoding instead. */
char *path_from_tcl(Tcl_Obj *object);

static inline Tcl_Obj *string_to_tcl(const char *string)
{
    return text_to_tcl(text_of(string));
}

/* Times are integer nanoseconds; an unknown value is empty. */
Tcl_Obj *value_to_tcl(Value value);
Tcl_Obj *record_to_tcl(const Record *record);

/* For long lists of like records: each shares its keys and repeated values with the one before,
 * which must still be alive. Start with a zeroed one. */
typedef struct {
    Tcl_Obj *previous[2 * FIELD_LIMIT];
} RecordConverter;

Tcl_Obj *record_converter_next(RecordConverter *converter, const Record *record);

Tcl_Obj *integers_to_tcl(const int64_t *integers, size_t count);

void dict_put(Tcl_Obj *dict, const char *key, Tcl_Obj *value);
void list_add(Tcl_Obj *list, Tcl_Obj *element);

Tcl_Obj *strings_to_tcl(char *const *strings, guint count);

/* Between a list and an array of 32-bit ids. */
Tcl_Obj *ids_to_tcl(const GArray *ids, uint32_t first, uint32_t count);
GArray *ids_from_tcl(Tcl_Interp *interp, Tcl_Obj *list);

/* Brings a number into the range from 0 to INT32_MAX. */
bool count_from_tcl(Tcl_Interp *interp, Tcl_Obj *object, uint32_t *count);
bool nanos_from_tcl(Tcl_Interp *interp, Tcl_Obj *object, Nanos *nanos);

/* Refuses one past NANOS_LIMIT. */
bool bounded_nanos_from_tcl(Tcl_Interp *interp, Tcl_Obj *object, Nanos *nanos);

/* These set the interpreter's result, and return TCL_OK or TCL_ERROR. */
int succeed(Tcl_Interp *interp, Tcl_Obj *result);
int fail_with(Tcl_Interp *interp, const GError *error);
int fail(Tcl_Interp *interp, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* One call of a subcommand. `words` are those after its name. */
typedef struct {
    Tcl_Interp *interp;
    void *self;
    int count;
    Tcl_Obj *const *words;
} Call;

typedef int SubcommandRunner(const Call *call);

/* Reads pairs of an option and its value. `names` ends in NULL, and is static. */
bool options_from_tcl(const Call *call, const char *const *names, Tcl_Obj **values);

static inline Tcl_Obj *optional_word(const Call *call, int index)
{
    return index < call->count ? call->words[index] : NULL;
}

/* INT32_MAX if the word is not given. */
bool optional_limit(const Call *call, int index, uint32_t *limit);

/* Puts a new list in the result at once, so that an error later on frees it. */
Tcl_Obj *result_list(const Call *call);

typedef struct {
    const char *name; /* NULL ends a table */
    const char *usage;
    int least, most; /* `most` is -1 for any number */
    SubcommandRunner *run;
} Subcommand;

int dispatch(const Subcommand *table, void *self, Tcl_Interp *interp, int objc,
             Tcl_Obj *const objv[]);
