// Lab 2's contract: results[v] is the scalar product of vector v of a with vector v of b.
// a and b each hold vectorCount vectors of elementCount floats, back to back. Both counts are at
// least 1, results holds garbage on entry, and a and b must stay unchanged.
#pragma once

#include "runtime/prelude.h"

// All three point to device memory, from cudaMalloc.
void launchScalarProducts(const float* a, const float* b, float* results, int vectorCount,
                          int elementCount);
