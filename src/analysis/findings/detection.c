#include "analysis/findings/detection.h"

#include "analysis/findings/detectors.h"
#include "base/progress.h"
#include "model/snapshot.h"

enum { LONGEST_WAIT_MICROSECONDS = 2000 };

struct Detection {
    Horizon horizon;
    Run *snapshot; /* the worker's */
    GThread *worker;
    GAsyncQueue *result;
    Progress progress;
};

static void *work(void *data)
{
    Detection *detection = data;
    progress_attach(&detection->progress);
    GPtrArray *findings = detect_all(detection->snapshot, &detection->horizon);
    run_free(detection->snapshot);
    g_async_queue_push(detection->result, findings);
    return NULL;
}

Detection *detection_begin(const Run *run, const Horizon *horizon)
{
    Detection *detection = g_new0(Detection, 1);
    detection->horizon = *horizon;
    detection->snapshot = run_snapshot(run);
    detection->result = g_async_queue_new_full((GDestroyNotify)g_ptr_array_unref);
    detection->worker = g_thread_new("findings", work, detection);
    return detection;
}

void detection_free(Detection *detection)
{
    detection->progress.cancelled = true;
    g_thread_join(detection->worker);
    g_async_queue_unref(detection->result);
    g_free(detection);
}

GPtrArray *detection_step(Detection *detection)
{
    return g_async_queue_timeout_pop(detection->result, LONGEST_WAIT_MICROSECONDS);
}
