#include "analysis/agenda.h"

static bool before(AgendaEntry a, AgendaEntry b)
{
    return a.position < b.position || (a.position == b.position && a.id < b.id);
}

GArray *agenda_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(AgendaEntry));
}

void agenda_add(GArray *agenda, AgendaEntry entry)
{
    size_t at = agenda->len;
    g_array_append_val(agenda, entry);
    AgendaEntry *heap = &g_array_index(agenda, AgendaEntry, 0);
    for (; at > 0 && before(entry, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
}

uint32_t agenda_take(GArray *agenda, Nanos until)
{
    if (agenda->len == 0 || g_array_index(agenda, AgendaEntry, 0).position > until)
        return 0;
    AgendaEntry *heap = &g_array_index(agenda, AgendaEntry, 0);
    const uint32_t earliest = heap[0].id;
    const guint count = agenda->len - 1;
    const AgendaEntry moved = heap[count];
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * child + 1) {
        child += child + 1 < count && before(heap[child + 1], heap[child]);
        if (!before(heap[child], moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    agenda->len = count;
    return earliest;
}
