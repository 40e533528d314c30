#include "input/gunzip.h"

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS, OUTPUT_SIZE = 128 * 1024 };

struct Gunzip {
    z_stream stream;
    int status;
    char output[OUTPUT_SIZE];
};

Gunzip *gunzip_new(Text first_bytes)
{
    if (!text_starts_with(first_bytes, text_of("\x1f\x8b")))
        return NULL;
    Gunzip *gunzip = g_new0(Gunzip, 1);
    gunzip->status = inflateInit2(&gunzip->stream, GZIP_WINDOW_BITS);
    gunzip_feed(gunzip, first_bytes);
    return gunzip;
}

void gunzip_free(Gunzip *gunzip)
{
    inflateEnd(&gunzip->stream);
    g_free(gunzip);
}

void gunzip_feed(Gunzip *gunzip, Text compressed)
{
    gunzip->stream.next_in = (const Bytef *)compressed.bytes;
    gunzip->stream.avail_in = (uInt)compressed.length;
}

/* Files that were joined follow each other, and NULs may pad the last. */
static void begin_next_member(Gunzip *gunzip)
{
    z_stream *stream = &gunzip->stream;
    for (; stream->avail_in > 0 && *stream->next_in == 0; stream->avail_in--)
        stream->next_in++;
    if (stream->avail_in > 0)
        gunzip->status = inflateReset(stream);
}

static bool is_under_way(const Gunzip *gunzip)
{
    return gunzip->status == Z_OK || gunzip->status == Z_BUF_ERROR;
}

bool gunzip_read(Gunzip *gunzip, Text *bytes)
{
    z_stream *stream = &gunzip->stream;
    stream->next_out = (Bytef *)gunzip->output;
    stream->avail_out = OUTPUT_SIZE;
    do {
        if (gunzip_is_complete(gunzip))
            begin_next_member(gunzip);
        if (is_under_way(gunzip))
            gunzip->status = inflate(stream, Z_NO_FLUSH);
    } while (gunzip_is_complete(gunzip) && stream->avail_in > 0 && stream->avail_out > 0);
    *bytes = (Text){gunzip->output, OUTPUT_SIZE - stream->avail_out};
    return bytes->length > 0 || is_under_way(gunzip) || gunzip_is_complete(gunzip);
}

bool gunzip_is_complete(const Gunzip *gunzip)
{
    return gunzip->status == Z_STREAM_END;
}
