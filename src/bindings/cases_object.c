/* What `$checker cases` returns: the occurrences of one finding, which may be millions. */
#include "base/bisect.h"
#include "bindings/results.h"

static void cases_free(void *data)
{
    Cases *cases = data;
    g_array_unref(cases->lines);
    g_array_unref(cases->deliveries);
    g_free(cases);
}

static const GArray *lines_of(const Call *call)
{
    return ((const Cases *)object_thing(call))->lines;
}

static int count(const Call *call)
{
    return succeed(call->interp, Tcl_NewWideIntObj(lines_of(call)->len));
}

static int line(const Call *call)
{
    uint32_t index = 0;
    return count_from_tcl(call->interp, call->words[0], &index)
               ? succeed(call->interp, ids_to_tcl(lines_of(call), index, 1))
               : TCL_ERROR;
}

static int before(const Call *call)
{
    const GArray *lines = lines_of(call);
    LineNumber wanted = LINE_NONE;
    if (!count_from_tcl(call->interp, call->words[0], &wanted))
        return TCL_ERROR;
    guint low = 0;
    BISECT(low, lines->len, middle, g_array_index(lines, LineNumber, middle) < wanted);
    return succeed(call->interp, Tcl_NewWideIntObj(low));
}

static const Subcommand subcommands[] = {
    {"before", "line", 1, 1, before},
    {"close", NULL, 0, 0, object_close},
    {"count", NULL, 0, 0, count},
    {"line", "index", 1, 1, line},
    {0},
};

const ObjectKind cases_kind = {"cases", subcommands, cases_free};
