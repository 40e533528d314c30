#include "input/ctf/traces.h"

#include <glib/gstdio.h>

/* Enough for session/archives/CHUNK/ust/uid/1000/64-bit below a folder of hosts. The limits end a
 * search that was pointed at a whole disk, or that follows links in a circle. */
enum { DEPTH_LIMIT = 9, FOLDER_LIMIT = 10000 };

/* Metadata is plain text, or packets of it that begin with this header. Sizes are in bits. */
typedef struct {
    uint32_t magic;
    uint8_t uuid[16];
    uint32_t checksum, content_size, packet_size;
} MetadataHeader;

#define METADATA_MAGIC 0x75d11d57U

static bool read_header(Text packet, MetadataHeader *header)
{
    if (packet.length < sizeof *header)
        return false;
    memcpy(header, packet.bytes, sizeof *header);
    if (header->magic == METADATA_MAGIC)
        return true;
    header->content_size = GUINT32_SWAP_LE_BE(header->content_size);
    header->packet_size = GUINT32_SWAP_LE_BE(header->packet_size);
    return header->magic == GUINT32_SWAP_LE_BE(METADATA_MAGIC);
}

static bool is_metadata(Text head)
{
    MetadataHeader header;
    return text_starts_with(head, text_of("/* CTF 1.")) || read_header(head, &header);
}

/* Empty if there is none. */
static GBytes *read_metadata(const char *trace)
{
    g_autofree char *path = g_build_filename(trace, "metadata", NULL);
    char *metadata = NULL;
    gsize length = 0;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        g_file_get_contents(path, &metadata, &length, NULL) && length > 0)
        return g_bytes_new_take(metadata, length);
    g_free(metadata);
    return g_bytes_new_static("", 0);
}

static Text text_of_bytes(GBytes *bytes)
{
    return (Text){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
}

bool ctf_metadata_is_whole(const char *trace)
{
    g_autoptr(GBytes) metadata = read_metadata(trace);
    Text rest = text_of_bytes(metadata);
    for (MetadataHeader header; read_header(rest, &header);
         rest = text_skip(rest, MIN(header.packet_size / 8, rest.length))) {
        if (header.content_size / 8 > rest.length || header.content_size > header.packet_size ||
            header.content_size / 8 < sizeof header)
            return false;
    }
    return true;
}

bool ctf_is_part_of_trace(Text head)
{
    return is_metadata(head) || text_starts_with(head, text_of("\xc1\x1f\xfc\xc1")) ||
           text_starts_with(head, text_of("\xc1\xfc\x1f\xc1"));
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static GPtrArray *list_entries(const char *folder, GFileTest kind)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (name[0] != '.' && !g_str_equal(name, "metadata") && g_file_test(path, kind))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

GPtrArray *ctf_trace_streams(const char *trace)
{
    return list_entries(trace, G_FILE_TEST_IS_REGULAR);
}

typedef struct {
    const char *word;
    GHashTable *seen; /* each folder's device and inode */
    GPtrArray *found;
} Search;

static bool is_new_folder(Search *search, const char *folder)
{
    GStatBuf status;
    return g_hash_table_size(search->seen) < FOLDER_LIMIT && g_stat(folder, &status) == 0 &&
           g_hash_table_add(search->seen, g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev,
                                                          (uintmax_t)status.st_ino));
}

static void search_folder(Search *search, const char *folder, int depth)
{
    if (depth > DEPTH_LIMIT || !is_new_folder(search, folder))
        return;
    g_autoptr(GBytes) bytes = read_metadata(folder);
    const Text metadata = text_of_bytes(bytes);
    if (metadata.length > 0 &&
        memmem(metadata.bytes, metadata.length, search->word, strlen(search->word)))
        g_ptr_array_add(search->found, g_strdup(folder));
    g_autoptr(GPtrArray) folders = list_entries(folder, G_FILE_TEST_IS_DIR);
    for (guint i = 0; i < folders->len; i++)
        search_folder(search, folders->pdata[i], depth + 1);
}

GPtrArray *ctf_traces_find(const char *folder, const char *word)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Search search = {word, seen, g_ptr_array_new_with_free_func(g_free)};
    search_folder(&search, folder, 0);
    return search.found;
}

uint64_t ctf_traces_size(const GPtrArray *traces)
{
    uint64_t size = 0;
    for (guint i = 0; i < traces->len; i++) {
        g_autoptr(GPtrArray) streams = ctf_trace_streams(traces->pdata[i]);
        for (guint j = 0; j < streams->len; j++) {
            GStatBuf status;
            if (g_stat(streams->pdata[j], &status) == 0)
                size += (uint64_t)status.st_size;
        }
    }
    return size;
}
