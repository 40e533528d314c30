#include "cli/terminal.h"

#include "base/scratch.h"
#include "cli/cli.h"

#include <errno.h>
#include <poll.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OUTPUT_BUFFER_BYTES = 64 * 1024 };

typedef enum { TO_FILE, TO_TERMINAL, TO_PROGRAM } Destination;

typedef struct {
    int descriptor;
    Destination destination;
} Stream;

static Stream output = {.descriptor = STDOUT_FILENO};
static Stream errors = {.descriptor = STDERR_FILENO};
static int output_failure; /* an errno */
static bool outlasts_output;

static atomic_bool stops_gently, asked_to_stop;
static atomic_int fatal_signal;
static sem_t signal_came;

static void on_signal(int number)
{
    if (number != SIGHUP && atomic_exchange(&stops_gently, false)) {
        asked_to_stop = true;
    } else {
        fatal_signal = number;
        sem_post(&signal_came);
    }
}

static void on_harmless_signal(int number)
{
    (void)number;
}

/* Dying of the signal, rather than exiting, tells a calling script to stop as well. */
static void *end_at_signal(void *unused)
{
    while (sem_wait(&signal_came) != 0)
        continue;
    scratch_abandon();
    status_line_suspend();
    signal(fatal_signal, SIG_DFL);
    raise(fatal_signal);
    return unused;
}

/* What goes wrong because of an interrupt, such as the end of a test's process, is no news. */
static void yield_to_signal(void)
{
    while (fatal_signal)
        pause();
}

static void handle(int number, void (*handler)(int))
{
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

static void watch_signals(void)
{
    sem_init(&signal_came, 0, 0);
    g_thread_unref(g_thread_new("signals", end_at_signal, NULL));
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++) {
        struct sigaction inherited;
        if (sigaction(fatal[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            handle(fatal[i], on_signal);
    }
    /* The write then fails instead. Ignoring these would pass on to the programs that we start. */
    handle(SIGPIPE, on_harmless_signal);
    handle(SIGXFSZ, on_harmless_signal);
}

/* Returns 0 or an errno. */
static int write_fully(int descriptor, Text text)
{
    while (text.length > 0) {
        const ssize_t written = write(descriptor, text.bytes, text.length);
        if (written >= 0)
            text = text_skip(text, (size_t)written);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

static char *describe_output_failure(void)
{
    return g_strdup_printf("Cannot write the output: %s.", output_failure == EPIPE
                                                               ? "its reader has closed the pipe"
                                                               : g_strerror(output_failure));
}

static void lose_output(int reason)
{
    output_failure = reason;
    if (outlasts_output)
        return;
    g_autofree char *message = describe_output_failure();
    complain(message);
    scratch_abandon();
    _exit(EXIT_TROUBLE);
}

/* Nothing here may ask for memory. The alarm ends a wait for a lock that this thread holds. */
static void end_without_memory(void)
{
    alarm(1);
    status_line_suspend();
    write_fully(STDERR_FILENO, text_of("runview: There is not enough memory.\n"));
    scratch_abandon();
    _exit(EXIT_TROUBLE);
}

static void on_glib_error(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    if (strstr(message, "failed to allocate") || strstr(message, "creating thread"))
        end_without_memory();
    g_log_default_handler(domain, level, message, data);
}

/* GLib's locks and its allocator of small blocks abort without a log message. */
static void on_abort(int number)
{
    (void)number;
    if (errno == ENOMEM)
        end_without_memory();
}

static ssize_t write_stream(void *data, const char *bytes, size_t length)
{
    const Stream *stream = data;
    yield_to_signal();
    if (stream->destination != TO_FILE) {
        status_line_suspend();
        status_line_resume(false);
    }
    const int failure = write_fully(stream->descriptor, (Text){bytes, length});
    if (stream->destination == TO_TERMINAL && length > 0 && bytes[length - 1] == '\n') {
        status_line_suspend();
        status_line_resume(true);
    }
    if (failure && stream == &output)
        lose_output(failure);
    return failure ? 0 : (ssize_t)length;
}

static FILE *open_stream(Stream *stream)
{
    struct stat status;
    if (isatty(stream->descriptor))
        stream->destination = TO_TERMINAL;
    else if (fstat(stream->descriptor, &status) == 0 &&
             (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)))
        stream->destination = TO_PROGRAM;
    return fopencookie(stream, "w", (cookie_io_functions_t){.write = write_stream});
}

void terminal_open(void)
{
    static char buffer[OUTPUT_BUFFER_BYTES];
    stdout = open_stream(&output);
    setvbuf(stdout, buffer, output.destination == TO_TERMINAL ? _IOLBF : _IOFBF, sizeof buffer);
    stderr = open_stream(&errors);
    setvbuf(stderr, NULL, _IOLBF, 0);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION,
                      on_glib_error, NULL);
    handle(SIGABRT, on_abort);
    watch_signals();
}

bool terminal_close(GError **error)
{
    fflush(stdout);
    status_line_begin(NULL);
    yield_to_signal();
    if (output_failure) {
        g_autofree char *message = describe_output_failure();
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_IO, message);
    }
    return !output_failure;
}

void terminal_outlast_output(void)
{
    outlasts_output = true;
}

bool terminal_output_is_lost(void)
{
    struct pollfd watched = {.fd = STDOUT_FILENO};
    if (output.destination == TO_PROGRAM && poll(&watched, 1, 0) > 0)
        lose_output(EPIPE);
    return output_failure != 0;
}

void terminal_stop_gently(void)
{
    stops_gently = true;
    handle(SIGINT, on_signal);
    handle(SIGTERM, on_signal);
}

bool terminal_was_asked_to_stop(void)
{
    return asked_to_stop;
}

void complain(const char *message)
{
    g_autoptr(GString) line = g_string_new("runview: ");
    text_append_printable(line, text_of(message));
    fprintf(stderr, "%s\n", line->str);
}

void hint(const char *message)
{
    if (errors.destination == TO_TERMINAL)
        complain(message);
}
