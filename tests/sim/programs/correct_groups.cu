// Cooperative groups, and asynchronous copies in each of their interfaces.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>
#include <cuda/barrier>
#include <cuda/pipeline>

#include "case.h"

// A barrier in shared memory is set up by init(), not by its constructor. nvcc can be told so, but
// clang-tidy's parser cannot, so it is shown an ordinary variable.
#ifdef __NVCC__
#pragma nv_diag_suppress static_var_with_dynamic_init
#define SHARED_OBJECT __shared__
#else
#define SHARED_OBJECT
#endif

namespace cg = cooperative_groups;

template <int Size>
__global__ void sumTiles(int* out) {
    const auto tile = cg::tiled_partition<Size>(cg::this_thread_block());
    const float sum = cg::reduce(tile, 1.0f, cg::plus<float>());
    out[threadIdx.x] = sum + cg::exclusive_scan(tile, 1) + tile.shfl(tile.meta_group_rank(), 0);
}
CASE("tiles-within-a-warp") {
    Buffer<int> out(64);
    sumTiles<8><<<1, 64>>>(out);
    out.expectEach([](int i) { return 8 + i % 8 + i / 8; });
}

CASE("tiles-of-several-warps") {
    Buffer<int> out(128);
    sumTiles<64><<<1, 128>>>(out);
    out.expectEach([](int i) { return 64 + i % 64 + i / 64; });
}

__global__ void reverseInTiles(int* out) {
    __shared__ int staged[128];
    const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    staged[threadIdx.x] = threadIdx.x;
    tile.sync();
    out[threadIdx.x] = staged[threadIdx.x ^ 63];
}
CASE("sync-of-several-warps") {
    Buffer<int> out(128);
    reverseInTiles<<<1, 128>>>(out);
    out.expectEach([](int i) { return i ^ 63; });
}

__device__ int sumOfGroup(const cg::thread_group& group, int* scratch, int value) {
    const int rank = group.thread_rank();
    for (int stride = group.size() / 2; stride > 0; stride /= 2) {
        scratch[rank] = value;
        group.sync();
        value += scratch[rank ^ stride];
        group.sync();
    }
    return value;
}
__global__ void sumAnyGroup(int* out) {
    __shared__ int scratch[64];
    const cg::thread_block block = cg::this_thread_block();
    const int ofBlock = sumOfGroup(block, scratch, 1);
    const cg::thread_group tile = cg::tiled_partition(block, 16);
    out[threadIdx.x] = sumOfGroup(tile, scratch + threadIdx.x / 16 * 16, ofBlock);
}
CASE("groups-of-any-size") {
    Buffer<int> out(64);
    sumAnyGroup<<<1, 64>>>(out);
    out.expectAll(64 * 16);
}

__global__ void countCoalesced(int* count, int* slots) {
    if (threadIdx.x % 3 == 0) {
        const cg::coalesced_group active = cg::coalesced_threads();
        const float size = cg::reduce(active, 1.0f, cg::plus<float>());
        int first = 0;
        if (active.thread_rank() == 0) {
            first = atomicAdd(count, static_cast<int>(size));
        }
        slots[active.shfl(first, 0) + cg::exclusive_scan(active, 1)] = 1;
    }
}
CASE("coalesced-groups") {
    Buffer<int> count(1, zeros), slots(44, zeros);
    countCoalesced<<<2, 64>>>(count, slots);
    slots.expectAll(1);
}

__global__ void sumByLabel(int* out) {
    const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    const auto same = cg::labeled_partition(warp, static_cast<int>(threadIdx.x % 4));
    out[threadIdx.x] = cg::reduce(same, static_cast<int>(threadIdx.x), cg::greater<int>());
}
CASE("labeled-partition") {
    Buffer<int> out(32);
    sumByLabel<<<1, 32>>>(out);
    out.expectEach([](int i) { return 28 + i % 4; });
}

__global__ void rotateGrid(int* values) {
    const cg::grid_group grid = cg::this_grid();
    for (int round = 0; round < 3; ++round) {
        const int next = values[(grid.thread_rank() + 100) % grid.size()];
        grid.sync();
        values[grid.thread_rank()] = next;
        grid.sync();
    }
}
CASE("grid-sync") {
    Buffer<int> values(6 * 64, indices);
    int* pointer = values;
    void* arguments[] = {static_cast<void*>(&pointer)};
    cudaLaunchCooperativeKernel(reinterpret_cast<void*>(rotateGrid), 6, 64, arguments);
    values.expectEach([](int i) { return (i + 300) % (6 * 64); });
}

// Each kernel below reverses every tile of its input, with one thread for an element of a tile.
constexpr int kTile = 64;
constexpr int kTileCount = 5;
constexpr size_t kTileBytes = kTile * sizeof(int);

static void expectReversal(void (*kernel)(const int*, int*)) {
    Buffer<int> in(kTile * kTileCount, indices), out(kTile * kTileCount);
    kernel<<<1, kTile>>>(in, out);
    out.expectEach([](int i) { return i ^ (kTile - 1); });
}

__device__ void storeReversed(const int* tile, int* out, int number) {
    out[number * kTile + threadIdx.x] = tile[kTile - 1 - threadIdx.x];
}

__global__ void reverseByGroupCopy(const int* in, int* out) {
    __shared__ int tile[kTile];
    const cg::thread_block block = cg::this_thread_block();
    for (int i = 0; i < kTileCount; ++i) {
        cg::memcpy_async(block, tile, in + i * kTile, sizeof tile);
        cg::wait(block);
        storeReversed(tile, out, i);
        block.sync();
    }
}
CASE("group-memcpy-async") {
    expectReversal(reverseByGroupCopy);
}

__global__ void reverseByPrimitives(const int* in, int* out) {
    __shared__ alignas(16) int stages[3][kTile];
    const int quad = 4 * threadIdx.x;
    for (int i = -2; i < kTileCount; ++i) {
        __pipeline_wait_prior(1);
        __syncthreads();
        if (const int ahead = i + 2; ahead < kTileCount && quad < kTile) {
            __pipeline_memcpy_async(&stages[ahead % 3][quad], &in[ahead * kTile + quad], 16);
        }
        __pipeline_commit();
        if (i >= 0) {
            storeReversed(stages[i % 3], out, i);
        }
    }
}
CASE("three-stages-of-primitives") {
    expectReversal(reverseByPrimitives);
}

__global__ void reverseByThreadPipeline(const int* in, int* out) {
    __shared__ int tile[kTile];
    auto pipeline = cuda::make_pipeline();
    for (int i = 0; i < kTileCount; ++i) {
        pipeline.producer_acquire();
        cuda::memcpy_async(&tile[threadIdx.x], &in[i * kTile + threadIdx.x], sizeof(int), pipeline);
        pipeline.producer_commit();
        pipeline.consumer_wait();
        __syncthreads();
        storeReversed(tile, out, i);
        __syncthreads();
        pipeline.consumer_release();
    }
}
CASE("pipeline-of-a-thread") {
    expectReversal(reverseByThreadPipeline);
}

__global__ void reverseByBlockPipeline(const int* in, int* out) {
    __shared__ int stages[2][kTile];
    SHARED_OBJECT cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    const cg::thread_block block = cg::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    for (int i = 0, fetched = 0; i < kTileCount; ++i) {
        for (; fetched < kTileCount && fetched < i + 2; ++fetched) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, stages[fetched % 2], in + fetched * kTile, kTileBytes,
                               pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        storeReversed(stages[i % 2], out, i);
        pipeline.consumer_release();
    }
}
CASE("pipeline-of-a-block") {
    expectReversal(reverseByBlockPipeline);
}

__global__ void reverseByBarrier(const int* in, int* out) {
    __shared__ int tile[kTile];
    SHARED_OBJECT cuda::barrier<cuda::thread_scope_block> barrier;
    const cg::thread_block block = cg::this_thread_block();
    if (block.thread_rank() == 0) {
        init(&barrier, block.size());
    }
    block.sync();
    for (int i = 0; i < kTileCount; ++i) {
        cuda::memcpy_async(block, tile, in + i * kTile, kTileBytes, barrier);
        barrier.arrive_and_wait();
        storeReversed(tile, out, i);
        barrier.wait(barrier.arrive());
    }
}
CASE("copy-that-a-barrier-completes") {
    expectReversal(reverseByBarrier);
}

// A copy of no bytes fills with zeros, and reads nothing from its address beyond the buffer.
__global__ void padWithZeros(const int* in, int* out, int n) {
    __shared__ int tile[kTile];
    const int t = threadIdx.x;
    const auto to = static_cast<unsigned>(__cvta_generic_to_shared(&tile[t]));
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(to), "l"(in + t),
                 "r"(t < n ? 4 : 0));
    asm volatile("cp.async.wait_all;" ::: "memory");
    out[t] = tile[t];
}
CASE("copy-that-fills-with-zeros") {
    Buffer<int> in(10, ones), out(kTile);
    padWithZeros<<<1, kTile>>>(in, out, 10);
    out.expectEach([](int i) { return i < 10; });
}
