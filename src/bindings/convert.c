#include "bindings/convert.h"

static bool is_plain_ascii(Text text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] == '\0' || (unsigned char)text.bytes[i] >= 0x80)
            return false;
    }
    return true;
}

Tcl_Obj *text_to_tcl(Text text)
{
    if (is_plain_ascii(text))
        return Tcl_NewStringObj(text.bytes, (Tcl_Size)text.length);
    g_autoptr(GString) valid = g_string_new(NULL);
    text_append_valid(valid, text);
    Tcl_Encoding utf8 = Tcl_GetEncoding(NULL, "utf-8");
    Tcl_DString converted;
    Tcl_ExternalToUtfDString(utf8, valid->str, (Tcl_Size)valid->len, &converted);
    Tcl_Obj *object = Tcl_NewStringObj(Tcl_DStringValue(&converted), Tcl_DStringLength(&converted));
    Tcl_DStringFree(&converted);
    Tcl_FreeEncoding(utf8);
    return object;
}

static char *encode(Tcl_Obj *object, const char *encoding_name)
{
    Tcl_Encoding encoding = Tcl_GetEncoding(NULL, encoding_name);
    Tcl_DString converted;
    char *bytes =
        g_strdup(Tcl_UtfToExternalDString(encoding, Tcl_GetString(object), -1, &converted));
    Tcl_DStringFree(&converted);
    Tcl_FreeEncoding(encoding);
    return bytes;
}

char *text_from_tcl(Tcl_Obj *object)
{
    return encode(object, "utf-8");
}

char *path_from_tcl(Tcl_Obj *object)
{
    return encode(object, NULL);
}

Tcl_Obj *value_to_tcl(Value value)
{
    switch (value.type) {
    case VALUE_TEXT:
    case VALUE_WORDS:
    case VALUE_NUMBERS:
        return text_to_tcl(value.text);
    case VALUE_FLAG:
    case VALUE_COUNT:
    case VALUE_NANOS:
    case VALUE_DURATION:
        return Tcl_NewWideIntObj(value.number);
    case VALUE_SHARE:
    case VALUE_REAL:
        return Tcl_NewDoubleObj(value.real);
    case VALUE_LIST: {
        Tcl_Obj *list = Tcl_NewListObj(0, NULL);
        for (size_t i = 0; i < value.list.count; i++)
            list_add(list, value_to_tcl(value.list.items[i]));
        return list;
    }
    case VALUE_RECORD:
        return record_to_tcl(value.record);
    default:
        return Tcl_NewObj();
    }
}

static bool holds_text(Tcl_Obj *object, Value value)
{
    return object && object->bytes && value_is_text(value) &&
           text_equal((Text){object->bytes, (size_t)object->length}, value.text);
}

/* A list of keys and values is a dict to Tcl, in a fraction of a hash table's memory. */
Tcl_Obj *record_converter_next(RecordConverter *converter, const Record *record)
{
    Tcl_Obj **words = converter->previous;
    for (size_t i = 0; i < record->count; i++) {
        if (!words[2 * i])
            words[2 * i] = Tcl_NewStringObj(record->fields[i].name, -1);
        if (!holds_text(words[2 * i + 1], record->fields[i].value))
            words[2 * i + 1] = value_to_tcl(record->fields[i].value);
    }
    return Tcl_NewListObj((Tcl_Size)(2 * record->count), words);
}

Tcl_Obj *record_to_tcl(const Record *record)
{
    return record_converter_next(&(RecordConverter){0}, record);
}

Tcl_Obj *integers_to_tcl(const int64_t *integers, size_t count)
{
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (size_t i = 0; i < count; i++)
        list_add(list, Tcl_NewWideIntObj(integers[i]));
    return list;
}

void dict_put(Tcl_Obj *dict, const char *key, Tcl_Obj *value)
{
    Tcl_Obj *name = Tcl_NewStringObj(key, -1);
    Tcl_IncrRefCount(name);
    Tcl_DictObjPut(NULL, dict, name, value);
    Tcl_DecrRefCount(name);
}

void list_add(Tcl_Obj *list, Tcl_Obj *element)
{
    Tcl_ListObjAppendElement(NULL, list, element);
}

bool nanos_from_tcl(Tcl_Interp *interp, Tcl_Obj *object, Nanos *nanos)
{
    Tcl_WideInt wide = 0;
    if (Tcl_GetWideIntFromObj(interp, object, &wide) != TCL_OK)
        return false;
    /* Leaves room to take the difference of any two. */
    *nanos = CLAMP(wide, INT64_MIN / 2 + 1, INT64_MAX / 2);
    return true;
}

bool bounded_nanos_from_tcl(Tcl_Interp *interp, Tcl_Obj *object, Nanos *nanos)
{
    if (!nanos_from_tcl(interp, object, nanos))
        return false;
    if (ABS(*nanos) > NANOS_LIMIT)
        fail(interp, "%s ns is past the limit of 4,000,000,000 s.", Tcl_GetString(object));
    return ABS(*nanos) <= NANOS_LIMIT;
}

int succeed(Tcl_Interp *interp, Tcl_Obj *result)
{
    Tcl_SetObjResult(interp, result);
    return TCL_OK;
}

int fail(Tcl_Interp *interp, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Tcl_SetObjResult(interp, string_to_tcl(message));
    Tcl_SetErrorCode(interp, "RUNVIEW", (char *)NULL);
    return TCL_ERROR;
}

int fail_with(Tcl_Interp *interp, const GError *error)
{
    return fail(interp, "%s", error->message);
}

int dispatch(const Subcommand *table, void *self, Tcl_Interp *interp, int objc,
             Tcl_Obj *const objv[])
{
    if (objc < 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "subcommand ?arg ...?");
        return TCL_ERROR;
    }
    int index = 0;
    if (Tcl_GetIndexFromObjStruct(interp, objv[1], table, sizeof *table, "subcommand", TCL_EXACT,
                                  &index) != TCL_OK)
        return TCL_ERROR;
    const Subcommand *subcommand = &table[index];
    const Call call = {interp, self, objc - 2, objv + 2};
    if (call.count < subcommand->least ||
        (subcommand->most >= 0 && call.count > subcommand->most)) {
        Tcl_WrongNumArgs(interp, 2, objv, subcommand->usage);
        return TCL_ERROR;
    }
    return subcommand->run(&call);
}

bool count_from_tcl(Tcl_Interp *interp, Tcl_Obj *object, uint32_t *count)
{
    Tcl_WideInt wide = 0;
    if (Tcl_GetWideIntFromObj(interp, object, &wide) != TCL_OK)
        return false;
    *count = (uint32_t)CLAMP(wide, 0, INT32_MAX);
    return true;
}

bool options_from_tcl(const Call *call, const char *const *names, Tcl_Obj **values)
{
    for (int i = 0, option = 0; i < call->count; i += 2) {
        if (Tcl_GetIndexFromObj(call->interp, call->words[i], names, "option", TCL_EXACT,
                                &option) != TCL_OK)
            return false;
        if (i + 1 == call->count) {
            fail(call->interp, "%s needs a value.", names[option]);
            return false;
        }
        values[option] = call->words[i + 1];
    }
    return true;
}

bool optional_limit(const Call *call, int index, uint32_t *limit)
{
    *limit = INT32_MAX;
    return index >= call->count || count_from_tcl(call->interp, call->words[index], limit);
}

Tcl_Obj *strings_to_tcl(char *const *strings, guint count)
{
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (guint i = 0; i < count; i++)
        list_add(list, string_to_tcl(strings[i]));
    return list;
}

Tcl_Obj *result_list(const Call *call)
{
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    Tcl_SetObjResult(call->interp, list);
    return list;
}

Tcl_Obj *ids_to_tcl(const GArray *ids, uint32_t first, uint32_t count)
{
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (guint i = first; i < MIN(ids->len, first + count); i++)
        list_add(list, Tcl_NewWideIntObj(g_array_index(ids, uint32_t, i)));
    return list;
}

GArray *ids_from_tcl(Tcl_Interp *interp, Tcl_Obj *list)
{
    Tcl_Size count = 0;
    Tcl_Obj **words = NULL;
    if (Tcl_ListObjGetElements(interp, list, &count, &words) != TCL_OK)
        return NULL;
    g_autoptr(GArray) ids =
        g_array_set_size(g_array_new(FALSE, FALSE, sizeof(uint32_t)), (guint)count);
    for (Tcl_Size i = 0; i < count; i++) {
        if (!count_from_tcl(interp, words[i], &g_array_index(ids, uint32_t, i)))
            return NULL;
    }
    return g_steal_pointer(&ids);
}

Tcl_Size characters_in(const char *text, size_t length)
{
    Tcl_Obj *start = text_to_tcl((Text){text, length});
    Tcl_IncrRefCount(start);
    const Tcl_Size count = Tcl_GetCharLength(start);
    Tcl_DecrRefCount(start);
    return count;
}
