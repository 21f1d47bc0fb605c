// One pass of a merge sort. `in` holds pairs of sorted runs of 64 * groups keys, and each pair is
// merged into one sorted run. A thread writes kPiece keys. coRank finds, by binary search, how many
// of the merge's first k keys come from a.
#include "launches.h"

constexpr int kPiece = 2;
constexpr int kThreads = 64;

__device__ int coRank(int k, const int* a, const int* b, int length) {
    int low = max(0, k - length);
    int high = min(k, length);
    while (low < high) {
        const int i = (low + high) / 2;
        if (a[i] <= b[k - i - 1]) {
            low = i + 1;
        } else {
            high = i;
        }
    }
    return low;
}

__global__ void mergeRuns(const int* in, int* out, int length) {
    const int first = (blockIdx.x * blockDim.x + threadIdx.x) * kPiece;
    const int k = first % (2 * length);
    const int* a = in + first - k;
    const int* b = a + length;
    int i = coRank(k, a, b, length);
    int j = k - i;
    for (int n = 0; n < kPiece; ++n) {
        out[first + n] = j == length || (i < length && a[i] <= b[j]) ? a[i++] : b[j++];
    }
}

void launchMergeRuns(const int* in, int* out, int pairs, int groups) {
    const int length = 64 * groups;
    const int blocks = pairs * 2 * length / kPiece / kThreads;
    mergeRuns<<<blocks, kThreads>>>(in, out, length);
}
