#include "input/byte_stream.h"

#include "base/error.h"
#include "base/input_limits.h"
#include "input/file_watch.h"
#include "input/gunzip.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Small enough to be scanned while it is still in the processor's cache. */
enum { READ_SIZE = 240 * 1024 };

struct ByteStream {
    char *name;
    atomic_int descriptor; /* -1 until a followed file exists */
    FileWatch *watch;      /* NULL unless a file is followed */
    bool replaced;
    bool at_end, unreadable; /* why the last read gave no bytes */
    int spool;               /* -1 if the file itself can be read again */
    int interrupt[2];        /* a pipe, so that a read that waits can be woken */
    bool rereadable;
    bool substituted; /* the spool holds other text than was read */
    bool is_folder;
    _Atomic uint64_t size;
    _Atomic uint64_t consumed;
    uint64_t hole, produced; /* the NULs at the start, and the bytes since */
    struct archive *archive;
    Gunzip *gunzip; /* NULL unless the archive's bytes are gzip */
    char *buffer;
};

static bool fail(GError **error, const char *what, const char *name, const char *cause)
{
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FILE, "Cannot %s %s: %s.", what, name, cause);
    return false;
}

static bool inspect(ByteStream *stream, bool follow, GError **error)
{
    struct stat status = {.st_mode = S_IFREG};
    const bool awaited = follow && stream->descriptor < 0 && errno == ENOENT;
    if (!awaited && (stream->descriptor < 0 || fstat(stream->descriptor, &status) != 0))
        return fail(error, "open", stream->name, g_strerror(errno));
    stream->is_folder = S_ISDIR(status.st_mode);
    if (S_ISREG(status.st_mode)) {
        stream->size = (uint64_t)status.st_size;
        stream->rereadable = !follow && lseek(stream->descriptor, 0, SEEK_CUR) == 0;
        stream->watch = follow ? file_watch_new(stream->name) : NULL;
    }
    return true;
}

static int open_file(const char *path)
{
    return open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

ByteStream *byte_stream_open(const char *path, bool follow, GError **error)
{
    const bool standard_input = strcmp(path, "-") == 0;
    ByteStream *stream = g_new(ByteStream, 1);
    *stream = (ByteStream){
        .name = g_strdup(standard_input ? "standard input" : path),
        .spool = -1,
        .interrupt = {-1, -1},
    };
    stream->descriptor = standard_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open_file(path);
    if (!inspect(stream, follow && !standard_input, error) ||
        !g_unix_open_pipe(stream->interrupt, FD_CLOEXEC, error))
        g_clear_pointer(&stream, byte_stream_free);
    return stream;
}

void byte_stream_free(ByteStream *stream)
{
    if (stream->archive)
        archive_read_free(stream->archive);
    const int descriptors[] = {stream->descriptor, stream->spool, stream->interrupt[0],
                               stream->interrupt[1]};
    for (size_t i = 0; i < G_N_ELEMENTS(descriptors); i++) {
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    }
    g_clear_pointer(&stream->watch, file_watch_free);
    g_clear_pointer(&stream->gunzip, gunzip_free);
    g_free(stream->buffer);
    g_free(stream->name);
    g_free(stream);
}

const char *byte_stream_name(const ByteStream *stream)
{
    return stream->name;
}

bool byte_stream_is_folder(const ByteStream *stream)
{
    return stream->is_folder;
}

void byte_stream_set_progress(ByteStream *stream, uint64_t consumed, uint64_t size)
{
    stream->size = size;
    stream->consumed = consumed;
}

uint64_t byte_stream_size(const ByteStream *stream)
{
    return stream->size;
}

uint64_t byte_stream_consumed(const ByteStream *stream)
{
    return stream->consumed;
}

uint64_t byte_stream_backlog(const ByteStream *stream)
{
    struct stat status;
    int waiting = 0;
    const uint64_t consumed = stream->consumed;
    if (stream->is_folder)
        return stream->size - consumed;
    if (fstat(stream->descriptor, &status) == 0 && S_ISREG(status.st_mode))
        return MAX((uint64_t)status.st_size, consumed) - consumed;
    return ioctl(stream->descriptor, FIONREAD, &waiting) == 0 ? (uint64_t)waiting : 0;
}

bool byte_stream_is_followed(const ByteStream *stream)
{
    return stream->watch != NULL;
}

bool byte_stream_was_replaced(const ByteStream *stream)
{
    return stream->replaced;
}

bool byte_stream_sleep(const ByteStream *stream, int milliseconds)
{
    struct pollfd interrupt = {.fd = stream->interrupt[0], .events = POLLIN};
    return poll(&interrupt, 1, milliseconds) <= 0;
}

static ssize_t read_when_ready(const ByteStream *stream)
{
    struct pollfd waits[] = {{.fd = stream->descriptor, .events = POLLIN},
                             {.fd = stream->interrupt[0], .events = POLLIN}};
    ssize_t count = -1;
    do {
        if (poll(waits, G_N_ELEMENTS(waits), -1) < 0)
            continue;
        if (waits[1].revents != 0)
            errno = ECANCELED;
        else
            count = read(stream->descriptor, stream->buffer, READ_SIZE);
    } while (count < 0 && (errno == EINTR || errno == EAGAIN));
    return count;
}

static bool is_compressed(const ByteStream *stream)
{
    return stream->gunzip || archive_filter_count(stream->archive) > 1;
}

static ssize_t read_growing(ByteStream *stream)
{
    do {
        if (stream->descriptor < 0)
            stream->descriptor = open_file(stream->name);
        if (stream->descriptor < 0 && errno != ENOENT)
            return -1;
        if (stream->descriptor < 0)
            continue;
        /* Asked first, so that whatever the old file got before its successor came is still read.
         */
        const bool succeeded = file_watch_has_successor(stream->watch, stream->descriptor);
        const ssize_t count = read_when_ready(stream);
        if (count < 0)
            return count;
        stream->replaced =
            !file_watch_still_holds(stream->watch, stream->descriptor) || (count == 0 && succeeded);
        if (stream->replaced)
            return 0;
        file_watch_note_read(stream->watch, (Text){stream->buffer, (size_t)count});
        /* An archive does not grow, and its last bytes only come out once it has ended. */
        if (count > 0 || is_compressed(stream))
            return count;
    } while (file_watch_wait(stream->watch, stream->interrupt[0]));
    errno = ECANCELED;
    return -1;
}

static la_ssize_t read_raw(struct archive *archive, void *data, const void **bytes)
{
    ByteStream *stream = data;
    if (stream->replaced)
        return 0;
    const ssize_t count = stream->watch ? read_growing(stream) : read_when_ready(stream);
    stream->at_end = count == 0;
    stream->unreadable = count < 0;
    if (count < 0) {
        archive_set_error(archive, errno, "%s", g_strerror(errno));
        return ARCHIVE_FATAL;
    }
    stream->consumed += (uint64_t)count;
    *bytes = stream->buffer;
    return count;
}

static bool fail_to_read(const ByteStream *stream, GError **error)
{
    /* libarchive words these differently for each compressor, and obscurely for some. */
    const char *cause =
        stream->at_end ? "the compressed data is cut off" : "the compressed data is damaged";
    const char *system_cause = stream->unreadable ? archive_error_string(stream->archive) : NULL;
    return fail(error, "read", stream->name, system_cause ? system_cause : cause);
}

static bool fail_to_spool(const ByteStream *stream, const char *cause, GError **error)
{
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_LIMIT,
                "Cannot keep a copy of %s in %s: %s. Set TMPDIR to a folder with room for it.",
                stream->name, g_get_tmp_dir(), cause);
    return false;
}

static bool open_spool(ByteStream *stream, GError **error)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "runview-XXXXXX", NULL);
    stream->spool = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (stream->spool < 0)
        return fail_to_spool(stream, g_strerror(errno), error);
    g_unlink(path);
    return true;
}

static bool spool(const ByteStream *stream, Text bytes, GError **error)
{
    while (bytes.length > 0) {
        const ssize_t count = write(stream->spool, bytes.bytes, bytes.length);
        if (count < 0 && errno != EINTR)
            return fail_to_spool(stream, g_strerror(errno), error);
        bytes = text_skip(bytes, (size_t)MAX(count, 0));
    }
    return true;
}

static bool read_archive(const ByteStream *stream, Text *bytes, GError **error)
{
    const void *data = NULL;
    size_t length = 0;
    la_int64_t offset = 0;
    const int status = archive_read_data_block(stream->archive, &data, &length, &offset);
    *bytes = status == ARCHIVE_OK ? (Text){data, length} : text_of("");
    return status == ARCHIVE_OK || status == ARCHIVE_EOF || fail_to_read(stream, error);
}

static bool read_gzip(const ByteStream *stream, Text *bytes, GError **error)
{
    while (gunzip_read(stream->gunzip, bytes)) {
        Text compressed;
        if (bytes->length > 0)
            return true;
        if (!read_archive(stream, &compressed, error))
            return false;
        if (compressed.length == 0)
            return gunzip_is_complete(stream->gunzip) || fail_to_read(stream, error);
        gunzip_feed(stream->gunzip, compressed);
    }
    return fail(error, "read", stream->name,
                "the compressed data is damaged, so some of the lines before may be wrong");
}

static bool read_first(ByteStream *stream, Text *bytes, GError **error)
{
    struct archive *archive = archive_read_new();
    stream->archive = archive;
    stream->buffer = g_malloc(READ_SIZE);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    struct archive_entry *entry = NULL;
    int status = archive_read_open(archive, stream, NULL, read_raw, NULL);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(archive, &entry);
    if (status < ARCHIVE_OK)
        return fail_to_read(stream, error);
    if (status != ARCHIVE_EOF && !read_archive(stream, bytes, error))
        return false;
    stream->gunzip = gunzip_new(*bytes);
    const bool needs_spool = (!stream->rereadable || is_compressed(stream)) && !stream->substituted;
    return (!needs_spool || open_spool(stream, error)) &&
           (!stream->gunzip || read_gzip(stream, bytes, error));
}

static bool check_size(const ByteStream *stream, GError **error)
{
    if (stream->hole > HOLE_LIMIT)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_LIMIT,
                    "%s begins with more than the limit of %d GiB of NUL bytes.", stream->name,
                    (int)(HOLE_LIMIT >> 30));
    else if (stream->produced > MAX(FREE_EXPANSION_BYTES, EXPANSION_LIMIT * stream->consumed))
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_LIMIT,
                    "%s decompresses to more than the limit of %d times its size.", stream->name,
                    EXPANSION_LIMIT);
    else
        return true;
    return false;
}

static bool has_shrunk(const ByteStream *stream)
{
    struct stat status;
    return stream->rereadable && stream->consumed < stream->size &&
           fstat(stream->descriptor, &status) == 0 && (uint64_t)status.st_size < stream->size;
}

bool byte_stream_read(ByteStream *stream, Text *bytes, GError **error)
{
    *bytes = text_of("");
    if (stream->is_folder)
        return fail(error, "open", stream->name, "it is a folder, not a log");
    const bool read = !stream->archive ? read_first(stream, bytes, error)
                      : stream->gunzip ? read_gzip(stream, bytes, error)
                                       : read_archive(stream, bytes, error);
    if (!read)
        return false;
    if (bytes->length == 0 && has_shrunk(stream))
        return fail(error, "read", stream->name, "it was truncated while it was being read");
    const size_t hole = stream->produced == 0 ? text_leading_nuls(*bytes) : 0;
    stream->hole += hole;
    stream->produced += bytes->length - hole;
    if (!check_size(stream, error))
        return false;
    if (stream->spool < 0 || stream->substituted)
        return true;
    /* The hole is one in the copy too, and takes no room. */
    if (hole > 0)
        lseek(stream->spool, (off_t)hole, SEEK_CUR);
    return spool(stream, text_skip(*bytes, hole), error);
}

bool byte_stream_holds(const ByteStream *stream, Text head)
{
    if (!stream->rereadable || stream->spool >= 0 || stream->consumed != head.length)
        return false;
    g_autofree char *bytes = g_malloc(head.length + 1);
    return pread(stream->descriptor, bytes, head.length, 0) == (ssize_t)head.length &&
           text_equal((Text){bytes, head.length}, head);
}

bool byte_stream_substitute(ByteStream *stream, Text text, GError **error)
{
    if (!stream->substituted) {
        if (stream->spool >= 0)
            close(stream->spool);
        if (!open_spool(stream, error))
            return false;
        stream->substituted = true;
    }
    return spool(stream, text, error);
}

int byte_stream_duplicate(const ByteStream *stream)
{
    return fcntl(stream->spool >= 0 ? stream->spool : stream->descriptor, F_DUPFD_CLOEXEC, 0);
}

void byte_stream_interrupt(ByteStream *stream)
{
    if (write(stream->interrupt[1], "", 1) != 1)
        g_warn_if_reached();
}
