#include "analysis/findings/detection.h"

#include "analysis/findings/detectors.h"
#include "base/progress.h"
#include "model/snapshot.h"

enum { LONGEST_WAIT_MICROSECONDS = 2000 };

struct Detection {
    const Run *run;
    Horizon horizon;
    Snapshot snapshot;
    GThread *worker; /* owns the copy */
    GAsyncQueue *result;
    Progress progress;
};

Detection *detection_begin(const Run *run, const Horizon *horizon)
{
    Detection *detection = g_new0(Detection, 1);
    detection->run = run;
    detection->horizon = *horizon;
    detection->snapshot = snapshot_begin(run);
    detection->result = g_async_queue_new_full((GDestroyNotify)g_ptr_array_unref);
    return detection;
}

void detection_free(Detection *detection)
{
    detection->progress.cancelled = true;
    if (detection->worker)
        g_thread_join(detection->worker);
    else
        run_free(detection->snapshot.copy);
    g_async_queue_unref(detection->result);
    g_free(detection);
}

static void *work(void *data)
{
    Detection *detection = data;
    progress_attach(&detection->progress);
    GPtrArray *findings = detect_all(detection->snapshot.copy, &detection->horizon);
    run_free(detection->snapshot.copy);
    g_async_queue_push(detection->result, findings);
    return NULL;
}

GPtrArray *detection_step(Detection *detection)
{
    if (detection->worker)
        return g_async_queue_timeout_pop(detection->result, LONGEST_WAIT_MICROSECONDS);
    /* A log that begins to give times late has moved all its positions. */
    if (detection->snapshot.copy->axis != detection->run->axis)
        return findings_new();
    if (!snapshot_step(&detection->snapshot, detection->run))
        detection->worker = g_thread_new("findings", work, detection);
    return NULL;
}
