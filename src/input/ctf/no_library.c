/* Takes the place of the folder "babeltrace" in a build without libbabeltrace2. */
#include "base/error.h"
#include "input/ctf/listing.h"

CtfListing *ctf_listing_open(const GPtrArray *traces G_GNUC_UNUSED, GError **error)
{
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT,
                "This runview was built without libbabeltrace2, which reads such traces. Install "
                "it (libbabeltrace2-dev on Debian and Ubuntu) and build runview again.");
    return NULL;
}

void ctf_listing_free(CtfListing *listing G_GNUC_UNUSED)
{
    g_assert_not_reached();
}

bool ctf_listing_read(CtfListing *listing G_GNUC_UNUSED, GString *lines G_GNUC_UNUSED,
                      GError **error G_GNUC_UNUSED)
{
    g_assert_not_reached();
}

uint64_t ctf_listing_line_count(const CtfListing *listing G_GNUC_UNUSED)
{
    g_assert_not_reached();
}
