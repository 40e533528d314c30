#include "draw/palette.h"

#include "base/error.h"

static const struct {
    const char *name;
    Colour light, dark;
} roles[ROLE_COUNT] = {
    [ROLE_BACKGROUND] = {"background", 0xffffff, 0x16191f},
    [ROLE_PANEL] = {"panel", 0xf4f5f7, 0x20242c},
    [ROLE_HOVER] = {"hover", 0xe6e9ee, 0x2f3541},
    [ROLE_GRID] = {"grid", 0xeef0f3, 0x242932},
    [ROLE_BORDER] = {"border", 0xdadee4, 0x363c48},
    [ROLE_TEXT] = {"text", 0x1f2633, 0xe4e7ec},
    [ROLE_MUTED] = {"muted", 0x646d7d, 0x98a1b0},
    [ROLE_ACCENT] = {"accent", 0x2a6be0, 0x6ea2ff},
    [ROLE_ON_ACCENT] = {"onAccent", 0xffffff, 0x10131a},
    [ROLE_SELECTION] = {"selection", 0xdbe7fd, 0x263a5e},
    [ROLE_QUEUE] = {"queue", 0xf08a1c, 0xf29a38},
    [ROLE_QUEUE_TEXT] = {"queueText", 0xa85500, 0xf5ac5a},
    [ROLE_NOTICE] = {"notice", 0xfff4e5, 0x382c1c},
    [ROLE_ALARM] = {"alarm", 0xcc2936, 0xff7079},
    [ROLE_ALARM_BACKGROUND] = {"alarmBackground", 0xfdecee, 0x3d2126},
    [ROLE_ACTIVITY] = {"activity", 0xb9c4d6, 0x4a566b},
    [ROLE_HIT] = {"hit", 0xb5179e, 0xff7ae6},
    [ROLE_PAST] = {"past", 0xe3e8f6, 0x2e3a63},
    [ROLE_FUTURE] = {"future", 0xfbf1cf, 0x4d421a},
    [ROLE_PENDING] = {"pending", 0xe4e8ef, 0x333a47},
    [ROLE_COMPLETED] = {"completed", 0xa5d6b7, 0x2f7352},
};

static const struct {
    Colour light, dark;
} statuses[STATUS_COUNT] = {
    [STATUS_SENDING] = {0x646d7d, 0xa7afbd},    [STATUS_WAITING] = {0xd3d8e0, 0x4b5260},
    [STATUS_BROADCAST] = {0x8eadea, 0x5b86d6},  [STATUS_QUERY] = {0x1f9488, 0x45c4b3},
    [STATUS_UNFINISHED] = {0x8eadea, 0x5b86d6}, [STATUS_UNANSWERED] = {0xc2558f, 0xe583b8},
    [STATUS_DROPPED] = {0x8a3a12, 0xf0c9a0},    [STATUS_LOST] = {0x5f3594, 0xb994f0},
    [STATUS_FAILED] = {0xcc2936, 0xff6670},
};

static void *build_palettes(void *palettes)
{
    Palette *light = palettes;
    Palette *dark = light + 1;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        light->roles[role] = roles[role].light;
        dark->roles[role] = roles[role].dark;
    }
    for (Status status = 0; status < STATUS_COUNT; status++) {
        light->statuses[status] = statuses[status].light;
        dark->statuses[status] = statuses[status].dark;
    }
    return palettes;
}

const Palette *palette_named(const char *name, GError **error)
{
    static Palette palettes[] = {{.name = "light"}, {.name = "dark"}};
    static GOnce once = G_ONCE_INIT;
    g_once(&once, build_palettes, palettes);
    for (size_t i = 0; i < G_N_ELEMENTS(palettes); i++) {
        if (g_ascii_strcasecmp(palettes[i].name, name) == 0)
            return &palettes[i];
    }
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                "There is no theme \"%s\"; use light or dark.", name);
    return NULL;
}

const char *role_name(Role role)
{
    return roles[role].name;
}

Colour colour_mix(Colour from, Colour to, double share)
{
    const uint32_t weight = (uint32_t)(share * 256);
    Colour mixed = 0;
    for (unsigned shift = 0; shift < 24; shift += 8)
        mixed |= ((from >> shift & 0xffU) * (256 - weight) + (to >> shift & 0xffU) * weight) >>
                 8 << shift;
    return mixed;
}

Colour colour_for_text_on(Colour background)
{
    const uint32_t brightness = (background >> 16 & 0xffU) * 30 + (background >> 8 & 0xffU) * 59 +
                                (background & 0xffU) * 11;
    return brightness > 14000 ? 0x141922 : 0xffffff;
}

Colour colour_for_name(Text name)
{
    static const Colour colours[] = {0x77aadd, 0x99ddff, 0x44bb99, 0xbbcc33, 0xaaaa00, 0xeedd88,
                                     0xee8866, 0xffaabb, 0xb39ddb, 0x8fbc8f, 0xc9a27e, 0x66c2cc};
    return colours[text_hash(name) % G_N_ELEMENTS(colours)];
}

bool colour_parse(const char *text, Colour *colour)
{
    guint64 rgb = 0;
    if (*text != '#' || strlen(text) != 7 ||
        !g_ascii_string_to_unsigned(text + 1, 16, 0, 0xffffff, &rgb, NULL))
        return false;
    *colour = (Colour)rgb;
    return true;
}
