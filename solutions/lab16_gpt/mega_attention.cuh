// One head's attention in the megakernel. As in fused_parts.cuh, a group of 16 lanes has positions
// of its own and an online softmax. But the block loads the cache while it waits for the query.
#pragma once

#include "fused_parts.cuh"
#include "mailboxes.cuh"

inline constexpr int kGroupLanes = kHeadSize / 4;
inline constexpr int kGroupCount = kSplitThreads / kGroupLanes;
inline constexpr int kGroupPositions = 8;  // in its registers at once
inline constexpr int kRoundPositions = kGroupCount * kGroupPositions;

__device__ float scoreOf(float4 query, float4 key) {
    float score = dot(query, key) / 8.0f;
    for (int distance = kGroupLanes / 2; distance > 0; distance /= 2) {
        score += __shfl_xor_sync(0xffffffff, score, distance);
    }
    return score;
}

// A lane's four elements of its group's keys and values, from position `first` on.
struct Round {
    float4 keys[kGroupPositions];
    float4 values[kGroupPositions];

    __device__ static int positionOf(int first, int i) {
        return first + threadIdx.x / kGroupLanes * kGroupPositions + i;
    }

    __device__ void load(const Cache& ofHead, int first, int known) {
#pragma unroll
        for (int i = 0; i < kGroupPositions; ++i) {
            const bool isKnown = positionOf(first, i) < known;
            const int at = positionOf(first, i) * kGroupLanes + threadIdx.x % kGroupLanes;
            keys[i] = isKnown ? __ldcg((const float4*)ofHead.keys + at) : float4{};
            values[i] = isKnown ? __ldcg((const float4*)ofHead.values + at) : float4{};
        }
    }
};

// What a group knows after some of its positions.
struct Mixture {
    float maximum;
    float total;
    float4 sums;

    __device__ void add(const Round& round, float4 query, int first, int known) {
        float scores[kGroupPositions];
        const float old = maximum;
#pragma unroll
        for (int i = 0; i < kGroupPositions; ++i) {
            const float score = scoreOf(query, round.keys[i]);
            scores[i] = Round::positionOf(first, i) < known ? score : -INFINITY;
            maximum = fmaxf(maximum, scores[i]);
        }
        const float kept = __expf(old - maximum);
        sums = {kept * sums.x, kept * sums.y, kept * sums.z, kept * sums.w};
        total *= kept;
#pragma unroll
        for (int i = 0; i < kGroupPositions; ++i) {
            const float share = __expf(scores[i] - maximum);
            addScaled(sums, share, round.values[i]);
            total += share;
        }
    }

    // Thread e, if e is below kHeadSize, gets element e of the head's output.
    __device__ float mergeGroups() const {
        static_assert(kGroupCount == kWarpSize, "Each lane works out one group's weight.");
        __shared__ float4 allSums[kGroupCount][kGroupLanes];
        __shared__ float2 scales[kGroupCount];
        allSums[threadIdx.x / kGroupLanes][threadIdx.x % kGroupLanes] = sums;
        if (threadIdx.x % kGroupLanes == 0) {
            scales[threadIdx.x / kGroupLanes] = {maximum, total};
        }
        __syncthreads();
        if (threadIdx.x >= kHeadSize) {
            return 0.0f;
        }
        const float2 ofGroup = scales[threadIdx.x % kWarpSize];
        float highest = ofGroup.x;
        for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
            highest = fmaxf(highest, __shfl_xor_sync(0xffffffff, highest, distance));
        }
        const float weight = __expf(ofGroup.x - highest);
        float sum = 0.0f;
#pragma unroll
        for (int g = 0; g < kGroupCount; ++g) {
            sum += __shfl_sync(0xffffffff, weight, g) * ((const float*)allSums[g])[threadIdx.x];
        }
        return sum / sumOverWarp(weight * ofGroup.y);
    }
};

// `ofHead` points to this head's keys and values, of which `known` are there. The new token's are
// appended.
__device__ void attendByMail(const Cache& ofHead, int head, int known, Mail qkv, Mail out) {
    __shared__ float4 parts[3][kGroupLanes];  // the new query, key and value
    Round round;
    round.load(ofHead, 0, known);
    if (threadIdx.x < 3 * kWarpSize) {
        // A warp takes each of the three, with two elements for each lane.
        const int part = threadIdx.x / kWarpSize;
        const int pair = (part * ofHead.heads + head) * kWarpSize + threadIdx.x % kWarpSize;
        float2 own[1];
        qkv.receive(pair, pair + 1, own);
        ((float2*)parts)[threadIdx.x] = own[0];
        if (part > 0) {
            float* row = (part == 1 ? ofHead.keys : ofHead.values) + known * kHeadSize;
            ((float2*)row)[threadIdx.x % kWarpSize] = own[0];
        }
    }
    __syncthreads();

    // The new token's own score is every group's first maximum, but only group 0 counts its value.
    const int lane = threadIdx.x % kGroupLanes;
    const float4 query = parts[0][lane];
    Mixture mixture = {scoreOf(query, parts[1][lane]), 0.0f, {}};
    if (threadIdx.x < kGroupLanes) {
        mixture.total = 1.0f;
        mixture.sums = parts[2][lane];
    }
    const int startOfWarp = threadIdx.x / kWarpSize * 2 * kGroupPositions;
    for (int first = 0; first + startOfWarp < known; first += kRoundPositions) {
        if (first > 0) {
            round.load(ofHead, first, known);
        }
        mixture.add(round, query, first, known);
    }
    const float result = mixture.mergeGroups();
    if (threadIdx.x < kHeadSize) {
        out.send(head * kHeadSize + threadIdx.x, result);
    }
}
