#include "cli/status_line.h"

#include "base/nanos.h"
#include "base/progress.h"

#include <glib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { QUIET_TIME = G_USEC_PER_SEC / 2, REDRAW_INTERVAL = G_USEC_PER_SEC / 10 };

enum { PART_BYTES = 48 };

#define ERASE_LINE "\r\033[K"

static struct {
    GMutex lock;
    const char *work;
    uint64_t deliveries;
    Progress progress;
    gint64 began; /* the first work */
    gint64 due;   /* when the line may next appear */
    bool shown;
} line;

static void put(const char *text)
{
    line.shown = write(STDERR_FILENO, text, strlen(text)) > (ssize_t)strlen(ERASE_LINE);
}

/* It allocates nothing, since a lack of memory is reported under the same lock. */
static void draw(void)
{
    char share[PART_BYTES] = "";
    char count[PART_BYTES] = "";
    char text[3 * PART_BYTES];
    const double done = line.progress.share;
    if (done > 0 && done < 1)
        g_snprintf(share, sizeof share, "%d%%, ", (int)(done * 100));
    if (line.deliveries > 0)
        g_snprintf(count, sizeof count, "%s deliveries, ", count_as_caption(line.deliveries).text);
    const gint64 elapsed = g_get_monotonic_time() - line.began + QUIET_TIME;
    /* A line that wraps could not be erased. The terminal's own ^C needs room too. */
    struct winsize size = {0};
    size_t room = sizeof text;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > sizeof "^C")
        room = MIN(room, sizeof ERASE_LINE + size.ws_col - sizeof "^C");
    g_snprintf(text, room, ERASE_LINE "%s: %s%s%d s", line.work, share, count,
               (int)(elapsed / G_USEC_PER_SEC));
    put(text);
}

/* A job in the background would write over the shell's prompt. */
static bool is_in_background(void)
{
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

/* On a thread of its own, the line moves even in work that reports nothing. */
static void *keep_drawing(void *unused)
{
    for (;;) {
        g_usleep(REDRAW_INTERVAL);
        g_mutex_lock(&line.lock);
        if (line.work && g_get_monotonic_time() >= line.due && !is_in_background())
            draw();
        g_mutex_unlock(&line.lock);
    }
    return unused;
}

void status_line_begin(const char *work)
{
    g_mutex_lock(&line.lock);
    const bool is_first = work && line.began == 0;
    if (is_first) {
        line.began = g_get_monotonic_time();
        line.due = MAX(line.due, line.began + QUIET_TIME);
    }
    if (!work && line.shown)
        put(ERASE_LINE);
    line.work = work;
    line.deliveries = 0;
    line.progress = (Progress){0};
    progress_attach(&line.progress);
    progress_stage(1);
    g_mutex_unlock(&line.lock);
    if (is_first && isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0)
        g_thread_unref(g_thread_new("progress", keep_drawing, NULL));
}

void status_line_report(uint64_t deliveries, double share)
{
    g_mutex_lock(&line.lock);
    line.deliveries = deliveries;
    line.progress.share = share;
    g_mutex_unlock(&line.lock);
}

void status_line_suspend(void)
{
    g_mutex_lock(&line.lock);
    if (line.shown)
        put(ERASE_LINE);
}

void status_line_resume(bool may_return)
{
    line.due = may_return ? g_get_monotonic_time() + QUIET_TIME : G_MAXINT64;
    g_mutex_unlock(&line.lock);
}
