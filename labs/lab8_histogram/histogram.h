// Lab 8's contract: counts[v] is how many of bytes[0] ... bytes[n - 1] equal v, for each v from 0
// to 255. n is at least 1, counts holds garbage on entry, and bytes must stay unchanged.
#pragma once

#include "runtime/prelude.h"

// Both point to device memory, from cudaMalloc.
void launchHistogram(const unsigned char* bytes, unsigned* counts, int n);
