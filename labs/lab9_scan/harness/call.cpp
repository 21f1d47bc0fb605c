// From lab 9's sizes and buffers to its function.
#include "grader/describe/call.h"

#include "../scan.h"

void spec::callLab(const Arguments& with) {
    launchScan(with.buffers[0], with.buffers[1], with.sizes[0]);
}
