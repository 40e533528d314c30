/* Decompresses gzip through zlib. libarchive would neither check the checksum, nor give the last
 * bytes before a cut. One thread at a time. */
#pragma once

#include "base/text.h"

typedef struct Gunzip Gunzip;

/* NULL unless these first bytes are gzip's. They are then fed to it. */
Gunzip *gunzip_new(Text first_bytes);
void gunzip_free(Gunzip *gunzip);

/* Borrows the bytes until they are used up. */
void gunzip_feed(Gunzip *gunzip, Text compressed);

/* The next bytes, valid until the next call; empty if it must be fed. False if the data is damaged.
 */
bool gunzip_read(Gunzip *gunzip, Text *bytes);

/* Whether the data may end here. */
bool gunzip_is_complete(const Gunzip *gunzip);
