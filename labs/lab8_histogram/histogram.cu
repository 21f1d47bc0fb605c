// Lab 8: a histogram of bytes, which each block first counts in shared memory.
// The handout is labs/lab8_histogram/README.md.
#include "histogram.h"

// A bin for each value that a byte can have.
inline constexpr int kBinCount = 256;
inline constexpr int kBlockSize = 512;
// Enough blocks to keep a large GPU busy. Longer inputs give each thread more bytes.
inline constexpr int kMaxBlocks = 512;

__global__ void histogramKernel(const unsigned char* bytes, unsigned* counts, int n) {
    // TODO 1: Give the block its own bins in shared memory, and set them to zero.

    // End of TODO 1.

    // TODO 2: Count this thread's share of the bytes in the block's bins.

    // End of TODO 2.

    // TODO 3: Add the block's bins to counts.

    // End of TODO 3.
}

// bytes and counts point to device memory.
void launchHistogram(const unsigned char* bytes, unsigned* counts, int n) {
    // TODO 4: Set the counts to zero, launch the kernel, and check both.

    // End of TODO 4.
}
