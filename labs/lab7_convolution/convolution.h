// Lab 7's contract: out[row][column] is the sum, over every i and j from 0 to 2 * radius, of
//
//     filter[i][j] * image[row - radius + i][column - radius + j]
//
// where a pixel outside the image is zero. So the filter is a square of side 2 * radius + 1, and is
// not flipped. image and out both have `height` rows of `width` floats, and all three are stored a
// row after a row. The sizes are at least 1, and radius is from 0 to 7. out holds garbage on entry,
// and image and filter must stay unchanged.
#pragma once

#include "runtime/prelude.h"

// All three point to device memory, from cudaMalloc.
void launchConvolution(const float* image, const float* filter, float* out, int height, int width,
                       int radius);
