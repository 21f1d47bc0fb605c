// Lanes that work together through shuffles, votes and __syncwarp.
#include "case.h"

__device__ int warpSum(int value) {
    for (int offset = 16; offset > 0; offset /= 2) {
        value += __shfl_down_sync(kAllLanes, value, offset);
    }
    return value;
}

__global__ void sumByShuffles(int* total) {
    __shared__ int ofWarp[32];
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int sum = warpSum(globalIndex());
    if (lane == 0) {
        ofWarp[warp] = sum;
    }
    __syncthreads();
    if (warp == 0) {
        sum = warpSum(lane < blockDim.x / 32 ? ofWarp[lane] : 0);
        if (lane == 0) {
            atomicAdd(total, sum);
        }
    }
}
CASE("block-sum-by-shuffles") {
    Buffer<int> total(1, zeros);
    sumByShuffles<<<5, 96>>>(total);
    total.expectAll(sumBelow(480));
}

// Upper lanes shuffle what nothing wrote, which never reaches lane 0.
__global__ void sumFirstFour(int* total) {
    __shared__ int values[32];
    if (threadIdx.x < 4) {
        values[threadIdx.x] = threadIdx.x;
    }
    __syncthreads();
    int sum = values[threadIdx.x];
    sum += __shfl_down_sync(kAllLanes, sum, 2);
    sum += __shfl_down_sync(kAllLanes, sum, 1);
    if (threadIdx.x == 0) {
        *total = sum;
    }
}
CASE("garbage-in-unused-lanes") {
    Buffer<int> total(1);
    sumFirstFour<<<1, 32>>>(total);
    total.expectAll(6);
}

__global__ void sumSomeLanes(int* total, int n) {
    const unsigned mask = __ballot_sync(kAllLanes, threadIdx.x < n);
    if (threadIdx.x < n) {
        int sum = threadIdx.x;
        for (int offset = 16; offset > 0; offset /= 2) {
            const int other = __shfl_down_sync(mask, sum, offset);
            sum += threadIdx.x + offset < n ? other : 0;
        }
        if (threadIdx.x == 0) {
            *total = sum;
        }
    }
}
CASE("absent-lanes-ignored") {
    Buffer<int> total(1);
    sumSomeLanes<<<1, 32>>>(total, 21);
    total.expectAll(sumBelow(21));
}

__global__ void broadcastFromOneLane(const double* in, double* out) {
    double value;
    if (threadIdx.x == 0) {  // NOLINT(clang-diagnostic-sometimes-uninitialized)
        value = *in;
    }
    out[threadIdx.x] = __shfl_sync(kAllLanes, value, 0);
}
CASE("broadcast-of-a-variable-one-lane-set") {
    Buffer<double> in(1, ones), out(32);
    broadcastFromOneLane<<<1, 32>>>(in, out);
    out.expectAll(1);
}

__global__ void scanSegments(int* out) {
    int sum = 1;
    for (int offset = 1; offset < 8; offset *= 2) {
        const int before = __shfl_up_sync(kAllLanes, sum, offset, 8);
        if (threadIdx.x % 8 >= offset) {
            sum += before;
        }
    }
    out[threadIdx.x] = sum;
}
CASE("scan-of-narrow-segments") {
    Buffer<int> out(64);
    scanSegments<<<1, 64>>>(out);
    out.expectEach([](int i) { return i % 8 + 1; });
}

__global__ void shuffleInBothBranches(int* out) {
    const int t = threadIdx.x;
    if (t % 2 == 0) {
        out[t] = __shfl_xor_sync(kAllLanes, t, 1);
    } else {
        atomicAdd(&out[t], __shfl_xor_sync(kAllLanes, t, 1));
    }
}
CASE("shuffles-that-meet-across-branches") {
    Buffer<int> out(32, zeros);
    shuffleInBothBranches<<<1, 32>>>(out);
    out.expectEach([](int i) { return i ^ 1; });
}

__global__ void reduceWithSyncwarp(int* total) {
    __shared__ int partial[128];
    const int t = threadIdx.x;
    partial[t] = t;
    for (int stride = 64; stride >= 32; stride /= 2) {
        __syncthreads();
        if (t < stride) {
            partial[t] += partial[t + stride];
        }
    }
    if (t < 32) {
        int sum = partial[t];
        for (int stride = 16; stride > 0; stride /= 2) {
            __syncwarp();
            sum += partial[t ^ stride];
            __syncwarp();
            partial[t] = sum;
        }
    }
    if (t == 0) {
        *total = partial[0];
    }
}
CASE("last-warp-with-syncwarp") {
    Buffer<int> total(1);
    reduceWithSyncwarp<<<1, 128>>>(total);
    total.expectAll(sumBelow(128));
}

// Lane 0's value reaches thread 63 by way of a barrier and then a __syncwarp.
__global__ void relay(int* out) {
    __shared__ int first, second;
    if (threadIdx.x == 0) {
        first = 5;
    }
    __syncthreads();
    if (threadIdx.x == 32) {
        second = first + 1;
    }
    __syncwarp();
    if (threadIdx.x == 63) {
        first = second + 1;
    }
    __syncthreads();
    out[threadIdx.x] = first;
}
CASE("order-through-a-chain") {
    Buffer<int> out(64);
    relay<<<1, 64>>>(out);
    out.expectAll(7);
}

__global__ void keepMultiplesOfThree(int* count, int* kept) {
    if (globalIndex() % 3 == 0) {
        const unsigned active = __activemask();
        const int lane = threadIdx.x % 32, leader = __ffs(active) - 1;
        int first;
        if (lane == leader) {  // NOLINT(clang-diagnostic-sometimes-uninitialized)
            first = atomicAdd(count, __popc(active));
        }
        first = __shfl_sync(active, first, leader);
        kept[first + __popc(active & ((1U << lane) - 1))] = globalIndex() % 3;
    }
}
CASE("aggregated-atomics") {
    Buffer<int> count(1, zeros), kept(64, ones);
    keepMultiplesOfThree<<<3, 64>>>(count, kept);
    count.expectAll(64);
    kept.expectAll(0);
}

__global__ void voteAndMatch(unsigned* out) {
    const unsigned t = threadIdx.x;
    const unsigned peers = __match_any_sync(kAllLanes, t / 4);
    const int votes = __all_sync(kAllLanes, t < 32) + __any_sync(kAllLanes, t == 9);
    out[t] = __reduce_add_sync(peers, t) + __reduce_max_sync(kAllLanes, t) + votes;
}
CASE("votes-matches-and-reductions") {
    Buffer<unsigned> out(32);
    voteAndMatch<<<1, 32>>>(out);
    out.expectEach([](int i) { return i / 4 * 16 + 6 + 31 + 2; });
}

__global__ void produceAndConsume(int* out) {
    __shared__ int box[32];
    const int lane = threadIdx.x % 32;
    for (int round = 0; round < 3; ++round) {
        if (threadIdx.x < 32) {
            box[lane] = round * 32 + lane;
            asm volatile("bar.arrive 1, 64;" ::: "memory");
            asm volatile("bar.sync 2, 64;" ::: "memory");
        } else {
            asm volatile("bar.sync 1, 64;" ::: "memory");
            out[round * 32 + lane] = box[lane];
            asm volatile("bar.arrive 2, 64;" ::: "memory");
        }
    }
}
CASE("named-barriers") {
    Buffer<int> out(96);
    produceAndConsume<<<1, 64>>>(out);
    out.expectEach(indices);
}
