#include "cli/cli.h"

#include "base/error.h"

#include <locale.h>
#include <malloc.h>

static ExitStatus run_words(char **words, GError **error)
{
    if (g_strcmp0(*words, "--complete") == 0) {
        print_completions(words + 1);
    } else if (g_strcmp0(*words, "--man-sections") == 0) {
        print_manual_sections();
    } else if (g_strcmp0(*words, "help") == 0) {
        words++;
        print_help(command_find(&words));
    } else {
        const Command *command = command_find(&words);
        return command->run(command, (int)g_strv_length(words) + 1, words - 1, error);
    }
    return EXIT_FINE;
}

int main(int argc, char **argv)
{
    /* Left alone, glibc raises this at the first large free, and then keeps all that is freed. */
    mallopt(M_MMAP_THRESHOLD, 256 * 1024);
    setlocale(LC_CTYPE, "");
    terminal_open();
    g_autoptr(GError) error = NULL;
    const ExitStatus status = run_words(argv + MIN(argc, 1), &error);
    terminal_close(error ? NULL : &error);
    if (!error)
        return (int)status;
    if (g_error_matches(error, RUNVIEW_ERROR, RUNVIEW_ERROR_POINTED))
        fprintf(stderr, "runview: %s\n", error->message);
    else
        complain(error->message);
    return EXIT_TROUBLE;
}
