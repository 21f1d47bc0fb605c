// A CSR matrix with rows of 1 to 63 entries, near the diagonal, times a vector.
#pragma once

#include "../frame/job.h"

namespace prediction::sparse_multiply {

constexpr int kRows = 1 << 17;
constexpr int kEntries = 32 * kRows;

__global__ void threadPerRow(const int* starts, const int* columns, const float* values,
                             const float* x, float* y) {
    const int row = threadNumber();
    float sum = 0;
    for (int i = starts[row]; i < starts[row + 1]; ++i) {
        sum += values[i] * x[columns[i]];
    }
    y[row] = sum;
}

__global__ void warpPerRow(const int* starts, const int* columns, const float* values,
                           const float* x, float* y) {
    const int row = threadNumber() / 32;
    float sum = 0;
    for (int i = starts[row] + threadIdx.x % 32; i < starts[row + 1]; i += 32) {
        sum += values[i] * x[columns[i]];
    }
    sum = warpSum(sum);
    if (threadIdx.x % 32 == 0) {
        y[row] = sum;
    }
}

__global__ void threadPerEntry(const int* rows, const int* columns, const float* values,
                               const float* x, float* y) {
    const int i = threadNumber();
    atomicAdd(&y[rows[i]], values[i] * x[columns[i]]);
}

int startOf(unsigned row) {
    return row < kRows ? 32 * row - mix(row) % 32 : kEntries;
}

JOB(sparse_multiply) {
    const int* starts = job.input<int>(kRows + 1, startOf);
    const int* rows =
        job.input<int>(kEntries, [](int i) { return i / 32 + (i >= startOf(i / 32 + 1)); });
    const int* columns =
        job.input<int>(kEntries, [](unsigned i) { return (i / 32 + mix(i) % 8192) % kRows; });
    const float* values = job.randomFloats(kEntries);
    const float* x = job.randomFloats(kRows, 1);
    float* y = job.result<float>(kRows);
    job.version("thread_per_row", threadPerRow, {kRows / 128, 128}, starts, columns, values, x, y);
    job.version("warp_per_row", warpPerRow, {kRows / 4, 128}, starts, columns, values, x, y);
    job.version("thread_per_entry", threadPerEntry, {kEntries / 256, 256}, rows, columns, values, x,
                y);
}

}  // namespace prediction::sparse_multiply
