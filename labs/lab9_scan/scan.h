// Lab 9's contract: out[i] = in[0] + ... + in[i], which is an inclusive scan. Sums wrap round at
// 2^32, as those of unsigned numbers do by themselves.
// n is at least 1, out holds garbage on entry, and in must stay unchanged.
#pragma once

#include "runtime/prelude.h"

// Both point to device memory, from cudaMalloc. The function may allocate more for itself.
void launchScan(const unsigned* in, unsigned* out, int n);
