// Lab 11's contract: y = a * x, for a sparse matrix a of `height` rows and `width` columns.
// y holds garbage on entry, and the matrix and x must stay unchanged.
#pragma once

#include "runtime/prelude.h"

// Compressed sparse rows. Row r has the nonzeros i from rowStarts[r] up to, but not including,
// rowStarts[r + 1]. Nonzero i is values[i], in column columns[i], counting from 0.
//
// All three sizes are at least 1. A row may be empty, and then its y is 0. Its nonzeros may come in
// any order, and two in one column add up.
struct CsrMatrix {
    int height, width, nonzeros;
    const int* rowStarts;  // height + 1 of them, from 0 up to nonzeros
    const int* columns;
    const float* values;
};

// x has `width` floats and y has `height`. These two, and the matrix's three arrays, are in device
// memory, from cudaMalloc.
void launchSparseMultiply(CsrMatrix a, const float* x, float* y);
