// Lab 15's contract: causal attention. q, k, v and out each hold `heads` matrices, one after
// another, of `length` rows and kHeadSize columns, row by row. Within one head:
//
//     score[j]  = dot(row i of q, row j of k) / 8, for each j from 0 to i
//     weight[j] = exp(score[j]) / (the sum of exp(score) over those j)
//     row i of out = the sum of weight[j] * (row j of v)
//
// Both sizes are at least 1, out holds garbage on entry, and the inputs must stay unchanged. No
// input is over 1e18 in size, and no score over 1e28. So a score fits in a float. Its exp may not.
#pragma once

#include <cfloat>
#include <cmath>

#include "runtime/prelude.h"

inline constexpr int kHeadSize = 64;
inline constexpr float kScoreScale = 0.125f;  // 1 / sqrt(kHeadSize)

// All four point to device memory, at multiples of 16 bytes. The function may allocate more.
void launchAttention(const float* q, const float* k, const float* v, float* out, int heads,
                     int length);
