/* Runs a blueprint, for measuring the built-in findings. Module n is "m<n>", topic n "t<n>". */
#pragma once

#include "blueprint.h"
#include "model/run.h"

typedef struct {
    GString *log;             /* as a `central` server would write it, with ids */
    GString *log_without_ids; /* the same */
    Run *exact;               /* on a clock of microseconds, and without text */
} Recording;

Recording record_system(const Blueprint *plan);
void recording_clear(Recording *recording);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recording, recording_clear)
