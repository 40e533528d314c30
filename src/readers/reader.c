#include "readers/reader.h"

#include "base/error.h"
#include "base/files.h"
#include "readers/central/central.h"
#include "readers/plan/europa.h"
#include "readers/plan/pddl.h"
#include "readers/plan/plan_log.h"
#include "readers/plan/trex.h"

static const Reader *const readers[] = {&central_reader, &plan_log_reader, &europa_reader,
                                        &trex_reader, &pddl_reader};

static char *list_readers(void)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        g_string_append_printf(list, "%s%s (%s)", i > 0 ? ", " : "", readers[i]->name,
                               readers[i]->title);
    return g_string_free(list, FALSE);
}

const Reader *reader_named(const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        if (g_ascii_strcasecmp(readers[i]->name, name) == 0)
            return readers[i];
    }
    g_autofree char *known = list_readers();
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                "There is no reader named \"%s\"; the readers are: %s.", name, known);
    return NULL;
}

const Reader *reader_recognising(Text head, size_t unfinished)
{
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        const Text shown = {head.bytes, head.length - (readers[i]->transcoder ? 0 : unfinished)};
        if (shown.length > 0 && readers[i]->recognise(shown))
            return readers[i];
    }
    return NULL;
}

void reader_explain_refusal(const char *name, Text head, GError **error)
{
    g_autofree char *known = list_readers();
    if (file_check_form(name, head, error))
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT,
                    "%s is not a log in a format that runview reads: %s.", name, known);
}
