// Lab 10's contract: out holds the n keys of in, in ascending order. A key may use all 32 bits, and
// may occur many times. n is at least 1, out holds garbage on entry, and in must stay unchanged.
#pragma once

#include "runtime/prelude.h"

// Both point to device memory, from cudaMalloc. The function may allocate more for itself.
void launchRadixSort(const unsigned* in, unsigned* out, int n);
