// From lab 10's sizes and buffers to its function.
#include "grader/describe/call.h"

#include "../radix_sort.h"

void spec::callLab(const Arguments& with) {
    launchRadixSort(with.buffers[0], with.buffers[1], with.sizes[0]);
}
