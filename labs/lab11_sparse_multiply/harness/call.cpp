// From lab 11's sizes and buffers to its function.
#include "grader/describe/call.h"

#include "../sparse_multiply.h"

void spec::callLab(const Arguments& with) {
    const CsrMatrix a = {with.sizes[0],   with.sizes[1],   with.sizes[2],
                         with.buffers[0], with.buffers[1], with.buffers[2]};
    launchSparseMultiply(a, with.buffers[3], with.buffers[4]);
}
