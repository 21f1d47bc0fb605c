// Lab 6's contract: out[column][row] = in[row][column].
// in has `height` rows of `width` floats, so out has `width` rows of `height` floats. Both are
// stored a row after a row. The sizes are at least 1, out holds garbage on entry, and in must stay
// unchanged.
#pragma once

#include "runtime/prelude.h"

// Both point to device memory, from cudaMalloc.
void launchTranspose(const float* in, float* out, int height, int width);
