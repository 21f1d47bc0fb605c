// From lab 6's sizes and buffers to its function.
#include "grader/describe/call.h"

#include "../transpose.h"

void spec::callLab(const Arguments& with) {
    launchTranspose(with.buffers[0], with.buffers[1], with.sizes[0], with.sizes[1]);
}
