// What lab 9's rungs share from the fifth on: a warp's part of a tile, kept in registers.
//
// A row is 128 neighbouring elements, of which each lane holds four as a uint4. A warp has several
// rows that follow one another. So every load and store is vectorised and coalesced, and a thread
// has all of its loads in flight at once.
#pragma once

#include "scan.h"

constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;
constexpr int kRowSize = 4 * kWarpSize;

// Each lane gets the sum of its own value and those of the lanes before it.
inline __device__ unsigned warpScan(unsigned value) {
    for (unsigned stride = 1; stride < kWarpSize; stride *= 2) {
        const unsigned earlier = __shfl_up_sync(kAllLanes, value, stride);
        if (threadIdx.x % kWarpSize >= stride) {
            value += earlier;
        }
    }
    return value;
}

// Every lane gets the sum of the warp's values.
inline __device__ unsigned warpSum(unsigned value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(kAllLanes, value);
#else
    return __shfl_sync(kAllLanes, warpScan(value), kWarpSize - 1);
#endif
}

template <int kRowCount>
struct WarpRows {
    static constexpr int kSize = kRowCount * kRowSize;

    uint4 fours[kRowCount];

    // Indices are unsigned, as those of a tile that sticks out may pass the largest int.
    static __device__ unsigned indexOf(unsigned first, int row) {
        return first + row * kRowSize + threadIdx.x % kWarpSize * 4;
    }

    // Whether all the rows from `first` on exist, and lie at the multiples of 16 bytes that a uint4
    // needs. Only the last warps of an array from cudaMalloc take the slower way.
    static __device__ bool areWhole(const unsigned* array, unsigned first, unsigned n) {
        return first + kSize <= n && (size_t)array % sizeof(uint4) == 0;
    }

    // What lies past the end is read as zeros.
    __device__ void load(const unsigned* array, unsigned first, unsigned n) {
        if (areWhole(array, first, n)) {
#pragma unroll
            for (int row = 0; row < kRowCount; ++row) {
                fours[row] = *(const uint4*)&array[indexOf(first, row)];
            }
            return;
        }
#pragma unroll
        for (int row = 0; row < kRowCount; ++row) {
            const unsigned i = indexOf(first, row);
            fours[row] = {i < n ? array[i] : 0, i + 1 < n ? array[i + 1] : 0,
                          i + 2 < n ? array[i + 2] : 0, i + 3 < n ? array[i + 3] : 0};
        }
    }

    __device__ void store(unsigned* array, unsigned first, unsigned n) const {
        if (areWhole(array, first, n)) {
#pragma unroll
            for (int row = 0; row < kRowCount; ++row) {
                *(uint4*)&array[indexOf(first, row)] = fours[row];
            }
            return;
        }
#pragma unroll
        for (int row = 0; row < kRowCount; ++row) {
            const unsigned values[] = {fours[row].x, fours[row].y, fours[row].z, fours[row].w};
#pragma unroll
            for (int j = 0; j < 4; ++j) {
                if (indexOf(first, row) + j < n) {
                    array[indexOf(first, row) + j] = values[j];
                }
            }
        }
    }

    // Every lane gets the sum of all the rows.
    __device__ unsigned sum() const {
        unsigned own = 0;
        for (const uint4& four : fours) {
            own += four.x + four.y + four.z + four.w;
        }
        return warpSum(own);
    }

    // A lane scans its four by itself, so a row of 128 takes only one warp scan.
    __device__ void scan() {
        unsigned earlierRows = 0;
#pragma unroll
        for (int row = 0; row < kRowCount; ++row) {
            uint4& four = fours[row];
            four.y += four.x;
            four.z += four.y;
            four.w += four.z;
            const unsigned inRow = warpScan(four.w);
            addTo(four, earlierRows + inRow - four.w);
            earlierRows += __shfl_sync(kAllLanes, inRow, kWarpSize - 1);
        }
    }

    __device__ void add(unsigned offset) {
        for (uint4& four : fours) {
            addTo(four, offset);
        }
    }

    static __device__ void addTo(uint4& four, unsigned offset) {
        four = {four.x + offset, four.y + offset, four.z + offset, four.w + offset};
    }
};
