// Stream compaction with lab 9's scan: mark, scan, scatter. `make compact` runs it.
//
// Keeping the multiples of 3:
//
//     in        4  9  3  7  6  2
//     marks     0  1  1  0  1  0
//     scanned   0  1  2  2  3  3     how many are kept up to here
//     out       9  3  6              a kept element goes to its scanned mark minus 1
#include "compact.h"

#include "../scan.h"
#include "runtime/scratch.h"

namespace {

constexpr int kThreads = 256;

__global__ void markKernel(const unsigned* in, unsigned* marks, int n, unsigned divisor) {
    const int i = blockIdx.x * kThreads + threadIdx.x;
    if (i < n) {
        marks[i] = in[i] % divisor == 0 ? 1 : 0;
    }
}

// No two kept elements have the same scanned mark, so no two threads write to one place.
__global__ void scatterKernel(const unsigned* in, const unsigned* marks, const unsigned* scanned,
                              unsigned* out, int n) {
    const int i = blockIdx.x * kThreads + threadIdx.x;
    if (i < n && marks[i] == 1) {
        out[scanned[i] - 1] = in[i];
    }
}

}  // namespace

int keepMultiples(const unsigned* in, unsigned* out, int n, unsigned divisor) {
    unsigned* marks = allocateScratch<unsigned>(n);
    unsigned* scanned = allocateScratch<unsigned>(n);
    const int blockCount = (n - 1) / kThreads + 1;

    markKernel<<<blockCount, kThreads>>>(in, marks, n, divisor);
    launchScan(marks, scanned, n);
    scatterKernel<<<blockCount, kThreads>>>(in, marks, scanned, out, n);
    CUDA_CHECK(cudaGetLastError());

    // The last element of the scan is the sum of all the marks.
    unsigned keptCount = 0;
    CUDA_CHECK(cudaMemcpy(&keptCount, &scanned[n - 1], sizeof keptCount, cudaMemcpyDeviceToHost));
    freeScratch(marks);
    freeScratch(scanned);
    return (int)keptCount;
}
