// From lab 8's sizes and buffers to its function.
#include "grader/describe/call.h"

#include "../histogram.h"

void spec::callLab(const Arguments& with) {
    launchHistogram(with.buffers[0], with.buffers[1], with.sizes[0]);
}
