// Lab 10, a choice by size: short arrays are ranked in one launch, and middling ones get small
// tiles.
//
// A few thousand keys leave the GPU nearly idle, and their time is that of six launches in a row.
// So each key's place is found directly, by counting the keys that belong before it. That is n^2
// work, but all of it is parallel. And up to about a million keys, large tiles would leave SMs
// empty.
#define ABOVE_RUNG_7
#include "7_aligned_stores.cu"  // NOLINT(bugprone-suspicious-include)

constexpr int kRankThreads = 256;
constexpr int kKeysToRank = 16;  // for each block

// Each thread compares a share of the array with all of the block's keys. Of two equal keys the
// earlier goes first, so that no two get the same place.
__global__ void __launch_bounds__(kRankThreads)
    rankKernel(const unsigned* in, unsigned* out, int n) {
    __shared__ unsigned places[kKeysToRank];
    const int thread = threadIdx.x;
    const int first = blockIdx.x * kKeysToRank;
    const bool hasKey = thread < kKeysToRank && first + thread < n;
    const unsigned ownKey = hasKey ? in[first + thread] : 0;
    if (thread < kKeysToRank) {
        places[thread] = 0;
    }

    unsigned keys[kKeysToRank];
    unsigned counts[kKeysToRank];
    for (int k = 0; k < kKeysToRank; ++k) {
        keys[k] = first + k < n ? in[first + k] : 0;
        counts[k] = thread < k && ownKey == keys[k] ? 1 : 0;
    }
#pragma unroll 4
    for (int i = thread; i < first; i += kRankThreads) {
        for (int k = 0; k < kKeysToRank; ++k) {
            counts[k] += in[i] <= keys[k] ? 1 : 0;
        }
    }
#pragma unroll 4
    for (int i = first + thread; i < n; i += kRankThreads) {
        for (int k = 0; k < kKeysToRank; ++k) {
            counts[k] += in[i] < keys[k] ? 1 : 0;
        }
    }

    // The places are cleared before the first barrier, and added up before the second.
    __syncthreads();
    for (int k = 0; k < kKeysToRank; ++k) {
#if __CUDA_ARCH__ >= 800
        const unsigned inWarp = __reduce_add_sync(kAllLanes, counts[k]);
        if (thread % kWarpSize == 0) {
            atomicAdd(&places[k], inWarp);
        }
#else
        atomicAdd(&places[k], counts[k]);
#endif
    }
    __syncthreads();
    if (hasKey) {
        out[places[thread]] = ownKey;
    }
}

void launchRadixSort(const unsigned* in, unsigned* out, int n) {
    // An SM makes this many comparisons in well under the time of the sweeps' launches.
    constexpr long long kComparisonsForEachSm = 1 << 19;
    constexpr int kKeysToFillAnSm = 8192;
    const int smCount = deviceAttribute(cudaDevAttrMultiProcessorCount);
    if ((long long)n * n <= kComparisonsForEachSm * smCount) {
        rankKernel<<<(n - 1) / kKeysToRank + 1, kRankThreads>>>(in, out, n);
        CUDA_CHECK(cudaGetLastError());
    } else if (n >= kKeysToFillAnSm * smCount && hasRoomForLargeTiles()) {
        sortInTilesOf<512, 31>(in, out, n);
    } else {
        sortInTilesOf<256, 15>(in, out, n);
    }
}
