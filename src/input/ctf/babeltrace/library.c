#include "input/ctf/babeltrace/library.h"

#include "base/error.h"
#include "input/ctf/traces.h"

static GMutex lock;
static const bt_plugin *plugin; /* kept for good, since loading it takes milliseconds */

bool babeltrace_lock(GError **error)
{
    g_mutex_lock(&lock);
    if (plugin || bt_plugin_find("ctf", BT_TRUE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, &plugin) ==
                      BT_PLUGIN_FIND_STATUS_OK)
        return true;
    bt_current_thread_clear_error();
    g_mutex_unlock(&lock);
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT,
                "The plugin \"ctf\" of libbabeltrace2 is not installed.");
    return false;
}

void babeltrace_unlock(void)
{
    g_mutex_unlock(&lock);
}

const bt_component_source *babeltrace_add_trace(bt_graph *graph, const char *trace)
{
    /* Version 2.0 would wait for the rest for ever. */
    if (!ctf_metadata_is_whole(trace)) {
        BT_CURRENT_THREAD_ERROR_APPEND_CAUSE_FROM_UNKNOWN("runview", "its metadata is cut off");
        return NULL;
    }
    bt_value *parameters = bt_value_map_create();
    bt_value *inputs = NULL;
    bt_value_map_insert_empty_array_entry(parameters, "inputs", &inputs);
    bt_value_array_append_string_element(inputs, trace);
    const bt_component_source *source = NULL;
    const bt_graph_add_component_status status = bt_graph_add_source_component(
        graph, bt_plugin_borrow_source_component_class_by_name_const(plugin, "fs"), trace,
        parameters, BT_LOGGING_LEVEL_NONE, &source);
    bt_value_put_ref(parameters);
    return status == BT_GRAPH_ADD_COMPONENT_STATUS_OK ? source : NULL;
}

char *babeltrace_take_error(void)
{
    const bt_error *error = bt_current_thread_take_error();
    if (!error)
        return g_strdup("libbabeltrace2 gives no reason");
    const char *message = bt_error_cause_get_message(bt_error_borrow_cause_by_index(error, 0));
    /* After a colon come the addresses of the library's own objects. */
    const char *colon = strstr(message, ": ");
    const size_t length =
        colon ? (size_t)(colon - message) : strlen(message) - (g_str_has_suffix(message, ".") != 0);
    char *cause = g_strndup(message, length);
    bt_error_release(error);
    return cause;
}
