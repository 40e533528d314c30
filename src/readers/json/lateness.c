#include "readers/json/lateness.h"

/* In microseconds. The second bounds the wait if events with early times never stop coming. */
enum { PATIENCE = 3 * G_USEC_PER_SEC, LONGEST_WAIT = 30 * G_USEC_PER_SEC };

typedef struct {
    gint64 read_at;
    Interval times;
} Batch;

GArray *lateness_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Batch));
}

void lateness_note(GArray *batches, Interval times)
{
    const Batch batch = {g_get_monotonic_time(), times};
    g_array_append_val(batches, batch);
}

Nanos lateness_horizon(GArray *batches)
{
    const gint64 now = g_get_monotonic_time();
    Nanos earliest_recent = NANOS_FOREVER;
    Nanos latest_overdue = NANOS_UNKNOWN;
    guint overdue = 0;
    for (guint i = 0; i < batches->len; i++) {
        const Batch *batch = &g_array_index(batches, Batch, i);
        if (now - batch->read_at < PATIENCE) {
            earliest_recent = MIN(earliest_recent, batch->times.start);
        } else if (now - batch->read_at >= LONGEST_WAIT) {
            latest_overdue = MAX(latest_overdue, batch->times.end + 1);
            overdue++;
        }
    }
    g_array_remove_range(batches, 0, earliest_recent == NANOS_FOREVER ? batches->len : overdue);
    return MAX(earliest_recent, latest_overdue);
}
