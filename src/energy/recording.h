/* Runs of one test in one version, and the file that keeps them. docs/energy.md has its format. */
#pragma once

#include "energy/profile.h"

typedef struct {
    const char *version, *test, *time; /* interned */
    GPtrArray *inputs;                 /* "name=value", interned and sorted */
    GPtrArray *runs;                   /* of Profile */
} Recording;

/* `inputs` may be NULL. */
Recording *recording_new(const char *version, const char *test, char *const *inputs,
                         GError **error);
void recording_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)

typedef enum { WITHOUT_INVOCATIONS, WITH_INVOCATIONS } RecordingDetail;

/* A later format gives RUNVIEW_ERROR_LIMIT. */
Recording *recording_read(const char *path, RecordingDetail detail, GError **error);
bool recording_write(const Recording *recording, const char *path, GError **error);
