#include "readers/json/chrome_threads.h"

#include "readers/json/json_fields.h"

static void free_thread(void *data)
{
    Thread *thread = data;
    g_array_unref(thread->begun);
    g_array_unref(thread->around);
    g_array_unref(thread->awaiting);
    g_free(thread);
}

Threads threads_new(void)
{
    return (Threads){.all = g_ptr_array_new_with_free_func(free_thread),
                     .ids = id_table_new(),
                     .symbols = symbols_new(NULL)};
}

void threads_clear(Threads *threads)
{
    g_ptr_array_unref(threads->all);
    g_hash_table_unref(threads->ids);
    symbols_free(threads->symbols);
}

static ThreadId add_thread(Threads *threads, const ChromeEvent *event)
{
    const Text pid = event->pid.length > 0 ? event->pid : text_of("0");
    g_autoptr(GString) ids = g_string_new_len(pid.bytes, (gssize)pid.length);
    if (event->tid.length > 0)
        text_append(g_string_append_c(ids, ':'), event->tid);
    const Thread thread = {
        .process = symbols_intern(threads->symbols, pid),
        .ids = symbols_intern(threads->symbols, text_of_string(ids)),
        .begun = g_array_new(FALSE, FALSE, sizeof(SliceId)),
        .around = g_array_new(FALSE, FALSE, sizeof(SliceId)),
        .awaiting = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
    };
    g_ptr_array_add(threads->all, g_memdup2(&thread, sizeof thread));
    id_table_set(threads->ids, event->thread, threads->all->len);
    return threads->all->len;
}

ThreadId threads_find(Threads *threads, const ChromeEvent *event)
{
    if (threads->last == 0 || threads->last_key != event->thread) {
        const ThreadId known = id_table_get(threads->ids, event->thread);
        threads->last = known != 0 ? known : add_thread(threads, event);
        threads->last_key = event->thread;
    }
    return threads->last;
}

/* An exported module can have several threads, each of which says whose it is. */
void threads_note_name(Threads *threads, const ChromeEvent *event)
{
    static const JsonKey keys[] = {JSON_KEY("name", 0), JSON_KEY("module", 1), JSON_KEYS_END};
    g_autoptr(JsonParser) parser = json_parser_new();
    Text names[2] = {{0}};
    json_fields(parser, event->args, keys, names);
    Thread *thread = thread_at(threads, threads_find(threads, event));
    const bool exported = event->exported && names[1].bytes;
    const Symbol name = names[exported].length > 0
                            ? symbols_intern(threads->symbols, names[exported])
                            : SYMBOL_NONE;
    if (event->type == EVENT_PROCESS_NAME) {
        *symbols_value(threads->symbols, thread->process) = GUINT_TO_POINTER(name);
        return;
    }
    thread->name = name;
    thread->name_is_final = exported;
}

static Symbol name_module(Threads *threads, const Thread *thread, bool unique, Run *run)
{
    if (thread->name_is_final && thread->name == SYMBOL_NONE)
        return SYMBOL_NONE;
    const Symbol process_name = GPOINTER_TO_UINT(*symbols_value(threads->symbols, thread->process));
    g_autoptr(GString) title = g_string_new(NULL);
    text_append(title, symbols_text(threads->symbols,
                                    thread->name != SYMBOL_NONE ? thread->name : process_name));
    if (!thread->name_is_final && (thread->name == SYMBOL_NONE || !unique))
        text_append(g_string_append(title, title->len > 0 ? " " : ""),
                    symbols_text(threads->symbols, thread->ids));
    return symbols_intern(run->symbols, text_of_string(title));
}

void threads_name_modules(Threads *threads, Run *run)
{
    g_autofree guint *bearers = g_new0(guint, symbols_count(threads->symbols) + 1);
    for (ThreadId id = 1; id <= threads->all->len; id++)
        bearers[thread_at(threads, id)->name] += thread_at(threads, id)->has_events;
    for (ThreadId id = 1; id <= threads->all->len; id++) {
        Thread *thread = thread_at(threads, id);
        if (thread->has_events && thread->module == SYMBOL_NONE)
            thread->module = name_module(threads, thread, bearers[thread->name] == 1, run);
    }
}
