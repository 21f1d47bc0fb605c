// Lab 9, Kogge-Stone in global memory: a launch for each stride, over the whole array.
//
// The end of a launch is a barrier for the whole grid, so there are no tiles and no levels. But
// each of the log2(n) steps reads and writes every element.
#include "runtime/scratch.h"
#include "scan.h"

constexpr int kBlockSize = 256;

// It writes to another array than it reads, as another block may still need the old value.
__global__ void stepKernel(const unsigned* from, unsigned* to, int n, int stride) {
    const int i = blockIdx.x * kBlockSize + threadIdx.x;
    if (i < n) {
        to[i] = from[i] + (i >= stride ? from[i - stride] : 0);
    }
}

void launchScan(const unsigned* in, unsigned* out, int n) {
    int stepCount = 1;
    while ((1LL << stepCount) < n) {
        ++stepCount;
    }

    unsigned* spare = allocateScratch<unsigned>(n);
    const unsigned* from = in;
    for (int step = 0; step < stepCount; ++step) {
        // The two arrays take turns, so that the last step writes to out.
        unsigned* to = (stepCount - step) % 2 == 1 ? out : spare;
        stepKernel<<<(n - 1) / kBlockSize + 1, kBlockSize>>>(from, to, n, 1 << step);
        CUDA_CHECK(cudaGetLastError());
        from = to;
    }
    freeScratch(spare);
}
