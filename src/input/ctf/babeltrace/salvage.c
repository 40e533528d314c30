#include "input/ctf/babeltrace/salvage.h"

#include "base/scratch.h"
#include "input/ctf/babeltrace/library.h"
#include "input/ctf/traces.h"

#include <glib/gstdio.h>
#include <unistd.h>

/* Each packet of a stream begins with the same magic number and UUID. */
enum { SIGNATURE_BYTES = 20 };

/* Why the trace cannot be opened, or NULL. */
static char *refusal_of(const char *trace)
{
    bt_graph *graph = bt_graph_create(0);
    char *refusal = babeltrace_add_trace(graph, trace) ? NULL : babeltrace_take_error();
    bt_graph_put_ref(graph);
    return refusal;
}

static bool opens(const char *trace)
{
    g_autofree char *refusal = refusal_of(trace);
    return !refusal;
}

static char *path_in(const char *folder, const char *file)
{
    g_autofree char *name = g_path_get_basename(file);
    return g_build_filename(folder, name, NULL);
}

static bool link_into(const char *folder, const char *file)
{
    g_autofree char *target = g_canonicalize_filename(file, NULL);
    g_autofree char *path = path_in(folder, file);
    return symlink(target, path) == 0;
}

static char *begin_trace(Salvage *salvage, const char *trace)
{
    g_autofree char *metadata = g_build_filename(trace, "metadata", NULL);
    char *folder = scratch_folder_new(NULL);
    if (folder)
        g_ptr_array_add(salvage->temporaries, folder);
    return folder && link_into(folder, metadata) ? folder : NULL;
}

static size_t last_packet_offset(Text stream)
{
    size_t offset = 0;
    while (stream.length - offset > SIGNATURE_BYTES) {
        const char *next = memmem(stream.bytes + offset + 1, stream.length - offset - 1,
                                  stream.bytes, SIGNATURE_BYTES);
        if (!next)
            break;
        offset = (size_t)(next - stream.bytes);
    }
    return offset;
}

/* Writes the stream's whole packets to `copy`, in the trace `trial`. Returns their length. */
static size_t copy_whole_packets(const char *stream, const char *trial, const char *copy)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(stream, FALSE, NULL);
    if (!file)
        return 0;
    const Text bytes = {g_mapped_file_get_contents(file), g_mapped_file_get_length(file)};
    const size_t last = last_packet_offset(bytes);
    /* If the cut fell in a signature, the packet before it is whole. */
    size_t length = bytes.length - MIN(bytes.length, SIGNATURE_BYTES);
    while (length < bytes.length && !text_starts_with(bytes, text_skip(bytes, length)))
        length++;
    const size_t lengths[] = {length < bytes.length ? length : 0, last};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        if (lengths[i] > 0 &&
            g_file_set_contents_full(copy, bytes.bytes, (gssize)lengths[i],
                                     G_FILE_SET_CONTENTS_NONE, 0600, NULL) &&
            opens(trial))
            return lengths[i];
    }
    return 0;
}

/* Tries the stream alone in `trial`, and moves what can be opened of it to `kept`. */
static bool salvage_stream(Salvage *salvage, const char *stream, const char *trial,
                           const char *kept)
{
    g_autofree char *tried = path_in(trial, stream);
    g_autofree char *moved = path_in(kept, stream);
    if (link_into(trial, stream) && opens(trial))
        return g_rename(tried, moved) == 0;
    /* The link goes first, so that nothing is ever written through it. */
    const size_t length = g_unlink(tried) == 0 ? copy_whole_packets(stream, trial, tried) : 0;
    g_ptr_array_add(salvage->losses,
                    g_strdup_printf("%s is cut off or damaged; its events from byte %zu on are "
                                    "missing.",
                                    stream, length));
    if (length > 0 && g_rename(tried, moved) == 0)
        return true;
    g_unlink(tried);
    return false;
}

static void salvage_trace(Salvage *salvage, const char *trace, const char *refusal)
{
    const char *trial = begin_trace(salvage, trace);
    const char *kept = begin_trace(salvage, trace);
    const guint earlier_losses = salvage->losses->len;
    g_autoptr(GPtrArray) streams = ctf_trace_streams(trace);
    bool any = false;
    for (guint i = 0; trial && kept && i < streams->len; i++)
        any |= salvage_stream(salvage, streams->pdata[i], trial, kept);
    if (any && opens(kept)) {
        g_ptr_array_add(salvage->traces, g_strdup(kept));
        return;
    }
    g_ptr_array_set_size(salvage->losses, (gint)earlier_losses);
    g_ptr_array_add(salvage->losses,
                    g_strdup_printf("The trace in %s is damaged (%s).", trace, refusal));
}

static void remove_trace(void *folder)
{
    scratch_remove(folder);
    g_free(folder);
}

Salvage *salvage_new(const GPtrArray *traces)
{
    Salvage *salvage = g_new(Salvage, 1);
    *salvage = (Salvage){
        .traces = g_ptr_array_new_with_free_func(g_free),
        .losses = g_ptr_array_new_with_free_func(g_free),
        .temporaries = g_ptr_array_new_with_free_func(remove_trace),
    };
    for (guint i = 0; i < traces->len; i++) {
        g_autofree char *refusal = refusal_of(traces->pdata[i]);
        if (refusal)
            salvage_trace(salvage, traces->pdata[i], refusal);
        else
            g_ptr_array_add(salvage->traces, g_strdup(traces->pdata[i]));
    }
    return salvage;
}

void salvage_free(Salvage *salvage)
{
    g_ptr_array_unref(salvage->traces);
    g_ptr_array_unref(salvage->losses);
    g_ptr_array_unref(salvage->temporaries);
    g_free(salvage);
}
