/* Requests and responses, which are traced since Kilted. The client's GID and its sequence number
 * name a request. */
#pragma once

#include "readers/ros2/system.h"

void services_send_request(System *system, const RosEvent *event);
void services_take_request(System *system, const RosEvent *event);
void services_send_response(System *system, const RosEvent *event);
void services_take_response(System *system, const RosEvent *event);
