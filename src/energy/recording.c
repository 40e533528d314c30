#include "energy/recording.h"

#include "base/error.h"
#include "base/files.h"
#include "energy/text_file.h"

#include <math.h>

#define FORMAT_NAME "runview-energy"

enum { FORMAT_VERSION = 1, LINES_KEPT = 5, WORDS_BEFORE_COSTS = 5 };

static const char *const breakdown_words[BREAKDOWN_COUNT] = {"caller", "line", "library"};

static Recording *recording_blank(void)
{
    const Recording recording = {.inputs = g_ptr_array_new(),
                                 .runs =
                                     g_ptr_array_new_with_free_func((GDestroyNotify)profile_free)};
    return g_memdup2(&recording, sizeof recording);
}

void recording_free(Recording *recording)
{
    g_ptr_array_unref(recording->inputs);
    g_ptr_array_unref(recording->runs);
    g_free(recording);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

Recording *recording_new(const char *version, const char *test, char *const *inputs, GError **error)
{
    if (!version || !*version || !test || !*test) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "Name the version and the test: --version V --test NAME.");
        return NULL;
    }
    g_autoptr(Recording) recording = recording_blank();
    for (; inputs && *inputs; inputs++) {
        if (!strchr(*inputs, '=') || **inputs == '=') {
            g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                        "Expected a parameter such as size=100, not \"%s\".", *inputs);
            return NULL;
        }
        g_ptr_array_add(recording->inputs, (void *)g_intern_string(*inputs));
    }
    g_ptr_array_sort(recording->inputs, by_text);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%Y-%m-%dT%H:%M:%S.%fZ");
    recording->version = g_intern_string(version);
    recording->test = g_intern_string(test);
    recording->time = g_intern_string(time);
    return g_steal_pointer(&recording);
}

static void put_text(FILE *file, const char *text)
{
    fputc('\t', file);
    for (; *text; text++) {
        if (*text == '\\' || g_ascii_iscntrl(*text))
            fprintf(file, "\\%03o", (unsigned char)*text);
        else
            fputc(*text, file);
    }
}

static void put_number(FILE *file, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    put_text(file, g_ascii_formatd(digits, sizeof digits, "%.13g", number));
}

static void begin_line(FILE *file, const char *keyword, const char *text)
{
    fprintf(file, "\n%s", keyword);
    if (text)
        put_text(file, text);
}

static void put_function(FILE *file, const Function *function)
{
    begin_line(file, "function", function->name);
    put_text(file, function->place);
    put_number(file, function->calls);
    put_number(file, function->busy_variance);
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        put_number(file, function->costs.of[cost]);
    for (Breakdown kind = 0; kind < BREAKDOWN_COUNT; kind++) {
        g_autoptr(GArray) shares = shares_ranked(function->shares[kind]);
        for (guint i = 0; i < shares->len && (kind != BREAKDOWN_LINES || i < LINES_KEPT); i++) {
            const Share *share = &g_array_index(shares, Share, i);
            begin_line(file, breakdown_words[kind], share->name);
            put_text(file, share->place);
            put_number(file, share->amount);
        }
    }
    for (guint i = 0; i < function->invocations->len; i++) {
        const Invocation *invocation = &g_array_index(function->invocations, Invocation, i);
        begin_line(file, "call", NULL);
        put_number(file, invocation->seconds);
        for (char **word = invocation->fields; *word; word++)
            put_text(file, *word);
    }
}

bool recording_write(const Recording *recording, const char *path, GError **error)
{
    g_autoptr(Draft) draft = draft_new(path, error);
    if (!draft)
        return false;
    FILE *file = draft_file(draft);
    fprintf(file, FORMAT_NAME "\t%d\n# function\tname\tplace\tcalls\tvariance", FORMAT_VERSION);
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        put_text(file, cost_name(cost));
    begin_line(file, "version", recording->version);
    begin_line(file, "test", recording->test);
    begin_line(file, "time", recording->time);
    for (guint i = 0; i < recording->inputs->len; i++)
        begin_line(file, "input", recording->inputs->pdata[i]);
    for (guint i = 0; i < recording->runs->len; i++) {
        const Profile *run = recording->runs->pdata[i];
        begin_line(file, "run", run->method);
        put_text(file, run->outcome);
        if (profile_is_log(run)) {
            put_number(file, run->seconds);
            put_number(file, run->tick);
            put_number(file, run->unread_lines);
        }
        for (guint k = 0; k < run->functions->len; k++)
            put_function(file, run->functions->pdata[k]);
    }
    fputs("\nend\n", file);
    return draft_commit(draft, error);
}

typedef struct {
    Recording *recording;
    RecordingDetail detail;
    Profile *run;
    Function *function;
    bool begun, ended, too_new;
} Reading;

static bool parse_amount(const char *word, double *amount)
{
    char *end = NULL;
    *amount = g_ascii_strtod(word, &end);
    return end > word && !*end && isfinite(*amount) && *amount >= 0;
}

static bool take_function(Reading *reading, char **words, guint count)
{
    if (!reading->run || count < WORDS_BEFORE_COSTS + COST_COUNT)
        return false;
    Function *function = profile_function(reading->run, g_intern_string(words[1]));
    reading->function = function;
    function->place = g_intern_string(words[2]);
    bool valid = parse_amount(words[3], &function->calls) &&
                 parse_amount(words[4], &function->busy_variance);
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        valid &= parse_amount(words[WORDS_BEFORE_COSTS + cost], &function->costs.of[cost]);
    return valid;
}

static bool take_detail(Function *function, char **words, guint count)
{
    double amount = 0;
    if (g_str_equal(words[0], "call") && count % 2 == 0 && parse_amount(words[1], &amount)) {
        g_array_append_vals(function->invocations, &(Invocation){amount, g_strdupv(words + 2)}, 1);
        return true;
    }
    for (Breakdown kind = 0; kind < BREAKDOWN_COUNT && count >= 4; kind++) {
        if (g_str_equal(words[0], breakdown_words[kind]) && parse_amount(words[3], &amount)) {
            shares_add(function->shares[kind], g_intern_string(words[1]), g_intern_string(words[2]),
                       amount);
            return true;
        }
    }
    return false;
}

static bool take_words(Reading *reading, char **words, guint count)
{
    Recording *recording = reading->recording;
    if (count < 2)
        return reading->ended = g_strcmp0(words[0], "end") == 0;
    if (g_str_equal(words[0], "version")) {
        recording->version = g_intern_string(words[1]);
    } else if (g_str_equal(words[0], "test")) {
        recording->test = g_intern_string(words[1]);
    } else if (g_str_equal(words[0], "time")) {
        recording->time = g_intern_string(words[1]);
    } else if (g_str_equal(words[0], "input") && strchr(words[1], '=')) {
        g_ptr_array_add(recording->inputs, (void *)g_intern_string(words[1]));
    } else if (g_str_equal(words[0], "run")) {
        reading->run = profile_new(words[1]);
        reading->run->outcome = g_intern_string(count > 2 ? words[2] : "");
        reading->function = NULL;
        g_ptr_array_add(recording->runs, reading->run);
        return count < 6 || (parse_amount(words[3], &reading->run->seconds) &&
                             parse_amount(words[4], &reading->run->tick) &&
                             parse_amount(words[5], &reading->run->unread_lines));
    } else if (g_str_equal(words[0], "function")) {
        return take_function(reading, words, count);
    } else {
        return reading->function && take_detail(reading->function, words, count);
    }
    return true;
}

static const char *take_line(void *data, char *line)
{
    Reading *reading = data;
    if (!*line || *line == '#' ||
        (reading->detail == WITHOUT_INVOCATIONS && g_str_has_prefix(line, "call\t")))
        return NULL;
    if (!reading->begun) {
        reading->begun = g_str_has_prefix(line, FORMAT_NAME "\t");
        reading->too_new = reading->begun &&
                           g_ascii_strtoull(line + sizeof FORMAT_NAME, NULL, 10) > FORMAT_VERSION;
        return reading->too_new ? "A later runview wrote this; upgrade to read it"
               : reading->begun ? NULL
                                : "This is not a recording";
    }
    g_auto(GStrv) words = g_strsplit(line, "\t", -1);
    guint count = 0;
    for (; words[count]; count++) {
        if (g_str_has_suffix(words[count], "\\"))
            return "The line is damaged";
        g_autofree char *escaped = words[count];
        words[count] = g_strcompress(escaped);
    }
    return !reading->ended && take_words(reading, words, count) ? NULL : "The line is damaged";
}

Recording *recording_read(const char *path, RecordingDetail detail, GError **error)
{
    g_autoptr(Recording) recording = recording_blank();
    Reading reading = {.recording = recording, .detail = detail};
    if (!text_file_read(path, take_line, &reading, error)) {
        if (reading.too_new && error)
            (*error)->code = RUNVIEW_ERROR_LIMIT;
        return NULL;
    }
    if (reading.ended && reading.run && recording->version && recording->test && recording->time)
        return g_steal_pointer(&recording);
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT, "%s is incomplete.", path);
    return NULL;
}
