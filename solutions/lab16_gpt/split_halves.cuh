// A multiply of floats on lab 14's tensor cores for halves, at float accuracy.
//
// A half has 11 of a float's 24 bits. So each float becomes two halves: `high`, the nearest one,
// and `low`, what that misses, times 2^11 so that it does not underflow. A product of floats is
// then high * high + (high * low + low * high) / 2^11, and low * low is under a float's last bit.
// This is lab 3's rung 9, but tensor cores take halves twice as fast as TF32. The price is a half's
// range: every weight, and every input of a linear layer, must be under 65,504.
#pragma once

#include <cuda_fp16.h>
#include <mma.h>

#include "plain.cuh"

namespace wmma = nvcuda::wmma;

inline constexpr int kSide = 16;   // of a fragment
inline constexpr int kTerms = 32;  // of one step
inline constexpr int kWarpWidth = 2 * kSide;
inline constexpr float kLowScale = 2048.0f;

using FragmentA = wmma::fragment<wmma::matrix_a, kSide, kSide, kSide, __half, wmma::row_major>;
using FragmentB = wmma::fragment<wmma::matrix_b, kSide, kSide, kSide, __half, wmma::row_major>;
using FragmentC = wmma::fragment<wmma::accumulator, kSide, kSide, kSide, float>;

// A tile in shared memory. The padding keeps the loads of fragments free of bank conflicts.
template <int kHeight, int kWidth>
struct SplitTile {
    static constexpr int kPitch = kWidth + 8;
    alignas(32) __half high[kHeight][kPitch];
    alignas(32) __half low[kHeight][kPitch];
};

// The bits of the two floats' high halves, and then those of their low ones.
__device__ uint2 splitPair(float x, float y) {
    const __half2 high = __floats2half2_rn(x, y);
    const __half2 low = __floats2half2_rn((x - __low2float(high)) * kLowScale,
                                          (y - __high2float(high)) * kLowScale);
    return {(const unsigned&)high, (const unsigned&)low};
}

// A thread's floats of a tile, on their way from global to shared memory.
template <int kHeight, int kWidth>
struct TileInFlight {
    static constexpr int kAcross = kWidth / 4;
    static constexpr int kRowsApart = kBlockSize / kAcross;
    static constexpr int kCount = kHeight / kRowsApart;

    const float* corner;
    unsigned offsets[kCount];
    float4 fours[kCount];

    // Only `rows` rows exist from the corner on. The last one stands in for the rest.
    __device__ TileInFlight(const float* first, int pitch, int rows) : corner(first) {
#pragma unroll
        for (int i = 0; i < kCount; ++i) {
            offsets[i] = min(rowOf(i), rows - 1) * pitch + column();
        }
    }

    __device__ static int rowOf(int i) { return threadIdx.x / kAcross + i * kRowsApart; }
    __device__ static int column() { return threadIdx.x % kAcross * 4; }

    __device__ void loadAndMove(int toNextTile) {
#pragma unroll
        for (int i = 0; i < kCount; ++i) {
            fours[i] = *(const float4*)(corner + offsets[i]);
        }
        corner += toNextTile;
    }

    __device__ void splitInto(SplitTile<kHeight, kWidth>& tile) const {
#pragma unroll
        for (int i = 0; i < kCount; ++i) {
            const uint2 front = splitPair(fours[i].x, fours[i].y);
            const uint2 back = splitPair(fours[i].z, fours[i].w);
            *(uint2*)&tile.high[rowOf(i)][column()] = {front.x, back.x};
            *(uint2*)&tile.low[rowOf(i)][column()] = {front.y, back.y};
        }
    }
};

// A warp's sums, which are kHeight by kWarpWidth.
template <int kHeight>
struct WarpSums {
    static constexpr int kDown = kHeight / kSide;
    static constexpr int kAcross = kWarpWidth / kSide;
    FragmentC sums[kDown][kAcross];

    __device__ WarpSums() {
#pragma unroll
        for (int i = 0; i < kDown * kAcross; ++i) {
            wmma::fill_fragment(sums[i / kAcross][i % kAcross], 0.0f);
        }
    }

    // Tensor cores truncate where a float addition rounds, so their errors all lean one way. They
    // are trusted with one step's terms, and no more.
    template <typename TileA, typename TileB>
    __device__ void addStep(const TileA& a, int top, const TileB& b, int left) {
        constexpr int kDeep = kTerms / kSide;
        FragmentB bHigh[kAcross][kDeep];
        FragmentB bLow[kAcross][kDeep];
#pragma unroll
        for (int j = 0; j < kAcross; ++j) {
#pragma unroll
            for (int k = 0; k < kDeep; ++k) {
                wmma::load_matrix_sync(bHigh[j][k], &b.high[k * kSide][left + j * kSide], b.kPitch);
                wmma::load_matrix_sync(bLow[j][k], &b.low[k * kSide][left + j * kSide], b.kPitch);
            }
        }
#pragma unroll
        for (int i = 0; i < kDown; ++i) {
            FragmentA aHigh[kDeep];
            FragmentA aLow[kDeep];
#pragma unroll
            for (int k = 0; k < kDeep; ++k) {
                wmma::load_matrix_sync(aHigh[k], &a.high[top + i * kSide][k * kSide], a.kPitch);
                wmma::load_matrix_sync(aLow[k], &a.low[top + i * kSide][k * kSide], a.kPitch);
            }
#pragma unroll
            for (int j = 0; j < kAcross; ++j) {
                FragmentC large;
                FragmentC small;
                wmma::fill_fragment(large, 0.0f);
                wmma::fill_fragment(small, 0.0f);
#pragma unroll
                for (int k = 0; k < kDeep; ++k) {
                    wmma::mma_sync(small, aLow[k], bHigh[j][k], small);
                    wmma::mma_sync(large, aHigh[k], bHigh[j][k], large);
                    wmma::mma_sync(small, aHigh[k], bLow[j][k], small);
                }
#pragma unroll
                for (int e = 0; e < FragmentC::num_elements; ++e) {
                    sums[i][j].x[e] += large.x[e] + small.x[e] * (1.0f / kLowScale);
                }
            }
        }
    }

    __device__ void store(float* corner, int pitch) const {
#pragma unroll
        for (int i = 0; i < kDown; ++i) {
#pragma unroll
            for (int j = 0; j < kAcross; ++j) {
                wmma::store_matrix_sync(corner + (i * pitch + j) * kSide, sums[i][j], pitch,
                                        wmma::mem_row_major);
            }
        }
    }
};
