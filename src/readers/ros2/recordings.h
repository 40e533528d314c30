/* What ROS users may open in place of a trace: bags, MCAP, and single files of a trace. These
 * return a sentence that goes on after the name, or NULL for anything else. Any thread. */
#pragma once

#include "base/text.h"

const char *ros_advice_on_file(Text head);
const char *ros_advice_on_folder(const char *folder);
