#include "readers/ros2/recordings.h"

#include "input/ctf/traces.h"

#define NO_RECEIVERS ", which records messages but not who received them or when. "
#define HOW_TO_TRACE                                                                               \
    "Record a trace instead: run \"ros2 trace -s NAME\" before starting the nodes, and open "      \
    "~/.ros/tracing/NAME."

static const char ros1_bag[] =
    "is a ROS 1 bag" NO_RECEIVERS "ROS 1 has no tracer that runview reads. With ROS 2, run \"ros2 "
    "trace -s NAME\" before starting the nodes, and open ~/.ros/tracing/NAME.";
static const char ros2_bag[] = "is a ROS 2 bag" NO_RECEIVERS HOW_TO_TRACE;
static const char mcap[] = "is an MCAP file" NO_RECEIVERS HOW_TO_TRACE;

static bool holds(Text text, const char *word)
{
    return memmem(text.bytes, text.length, word, strlen(word)) != NULL;
}

const char *ros_advice_on_file(Text head)
{
    if (text_starts_with(head, text_of("\x89MCAP")))
        return mcap;
    if (text_starts_with(head, text_of("#ROSBAG V")))
        return ros1_bag;
    if (text_starts_with(head, text_of("rosbag2_bagfile_information:")) ||
        (text_starts_with(head, text_of("SQLite format 3")) && holds(head, "serialization_format")))
        return ros2_bag;
    if (ctf_is_part_of_trace(head))
        return "is one file of a trace. Open the folder that holds it.";
    return NULL;
}

static bool is_bag_folder(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "metadata.yaml", NULL);
    g_autofree char *metadata = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        g_file_get_contents(path, &metadata, NULL, NULL))
        return strstr(metadata, "rosbag2_bagfile_information") != NULL;
    /* A recording that was cut short has no metadata yet. */
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (g_str_has_suffix(name, "_0.db3") || g_str_has_suffix(name, "_0.mcap"))
            return true;
    }
    return false;
}

const char *ros_advice_on_folder(const char *folder)
{
    if (is_bag_folder(folder))
        return ros2_bag;
    g_autoptr(GPtrArray) traces = ctf_traces_find(folder, "packet.header");
    if (traces->len > 0)
        return "holds a trace without events of ROS 2. Start \"ros2 trace\" before the nodes; up "
               "to Humble, ROS 2 must also be built with LTTng installed.";
    return NULL;
}
