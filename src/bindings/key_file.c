#include "bindings/key_file.h"

#include "base/files.h"

static int read_file(const Call *call)
{
    g_autofree char *path = path_from_tcl(call->words[0]);
    g_autoptr(GError) error = NULL;
    g_autoptr(GKeyFile) file = key_file_read(path, &error);
    if (!file)
        return fail_with(call->interp, error);

    Tcl_Obj *result = Tcl_NewDictObj();
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; *group; group++) {
        Tcl_Obj *values = Tcl_NewDictObj();
        g_auto(GStrv) keys = g_key_file_get_keys(file, *group, NULL, NULL);
        for (char **key = keys; *key; key++) {
            g_autofree char *value = g_key_file_get_string(file, *group, *key, NULL);
            dict_put(values, *key, string_to_tcl(value ? value : ""));
        }
        dict_put(result, *group, values);
    }
    return succeed(call->interp, result);
}

static bool get_pairs(Tcl_Interp *interp, Tcl_Obj *dict, Tcl_Size *count, Tcl_Obj ***words)
{
    return Tcl_DictObjSize(interp, dict, count) == TCL_OK &&
           Tcl_ListObjGetElements(interp, dict, count, words) == TCL_OK;
}

GKeyFile *key_file_from_tcl(Tcl_Interp *interp, Tcl_Obj *dict)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    Tcl_Size group_words = 0;
    Tcl_Obj **groups = NULL;
    if (!get_pairs(interp, dict, &group_words, &groups))
        return NULL;
    for (Tcl_Size i = 0; i < group_words; i += 2) {
        Tcl_Size count = 0;
        Tcl_Obj **pairs = NULL;
        if (!get_pairs(interp, groups[i + 1], &count, &pairs))
            return NULL;
        for (Tcl_Size j = 0; j < count; j += 2) {
            g_autofree char *value = text_from_tcl(pairs[j + 1]);
            g_key_file_set_string(file, Tcl_GetString(groups[i]), Tcl_GetString(pairs[j]), value);
        }
    }
    return g_steal_pointer(&file);
}

static int write_file(const Call *call)
{
    g_autoptr(GKeyFile) file = key_file_from_tcl(call->interp, call->words[1]);
    if (!file)
        return TCL_ERROR;
    g_autofree char *path = path_from_tcl(call->words[0]);
    g_autoptr(GError) error = NULL;
    return key_file_write(path, file, &error) ? TCL_OK : fail_with(call->interp, error);
}

const Subcommand key_file_subcommands[] = {
    {"read", "file", 1, 1, read_file},
    {"write", "file groups", 2, 2, write_file},
    {0},
};
