// CUB's block and warp primitives, on full and partial tiles.
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include "case.h"

// Only the first n threads have a value.
template <int Threads, cub::BlockReduceAlgorithm Algorithm>
__global__ void reduceBlock(const float* in, float* total, int n) {
    using Reduce = cub::BlockReduce<float, Threads, Algorithm>;
    __shared__ typename Reduce::TempStorage storage;
    float value;
    if (threadIdx.x < n) {
        value = in[threadIdx.x];
    }
    const float sum = n == Threads ? Reduce(storage).Sum(value) : Reduce(storage).Sum(value, n);
    if (threadIdx.x == 0) {
        *total = sum;
    }
}
template <int Threads, cub::BlockReduceAlgorithm Algorithm>
void expectSums() {
    for (const int n : {Threads, 70, 5}) {
        Buffer<float> in(n, indices), total(1);
        reduceBlock<Threads, Algorithm><<<1, Threads>>>(in, total, n);
        total.expectAll(sumBelow(n));
    }
}
CASE("block-reduce") {
    expectSums<128, cub::BLOCK_REDUCE_WARP_REDUCTIONS>();
}

CASE("block-reduce-with-a-partial-warp") {
    expectSums<100, cub::BLOCK_REDUCE_WARP_REDUCTIONS>();
}

CASE("block-reduce-raking") {
    expectSums<128, cub::BLOCK_REDUCE_RAKING>();
}

CASE("block-reduce-raking-commutative") {
    expectSums<128, cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>();
}

constexpr int kThreads = 96;
constexpr int kItems = 4;
constexpr int kTile = kThreads * kItems;

// The items past n stay unset; a prefix sum never carries them backwards.
template <cub::BlockScanAlgorithm Algorithm>
__global__ void scanBlock(int* values, int n) {
    using Load = cub::BlockLoad<int, kThreads, kItems, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
    using Scan = cub::BlockScan<int, kThreads, Algorithm>;
    using Store = cub::BlockStore<int, kThreads, kItems, cub::BLOCK_STORE_TRANSPOSE>;
    __shared__ union {
        typename Load::TempStorage load;
        typename Scan::TempStorage scan;
        typename Store::TempStorage store;
    } storage;
    int items[kItems];
    Load(storage.load).Load(values, items, n);
    __syncthreads();
    Scan(storage.scan).ExclusiveSum(items, items);
    __syncthreads();
    Store(storage.store).Store(values, items, n);
}
template <cub::BlockScanAlgorithm Algorithm>
void expectScans() {
    for (const int n : {kTile, 201}) {
        Buffer<int> values(n, ones);
        scanBlock<Algorithm><<<1, kThreads>>>(values, n);
        values.expectEach(indices);
    }
}
CASE("block-load-scan-and-store") {
    expectScans<cub::BLOCK_SCAN_WARP_SCANS>();
}

CASE("block-scan-raking") {
    expectScans<cub::BLOCK_SCAN_RAKING>();
}

__global__ void sortByRadix(int* keys, int n) {
    using Sort = cub::BlockRadixSort<int, kThreads, kItems>;
    __shared__ Sort::TempStorage storage;
    int items[kItems];
    cub::LoadDirectBlocked(threadIdx.x, keys, items, n, kTile);
    Sort(storage).SortBlockedToStriped(items);
    cub::StoreDirectStriped<kThreads>(threadIdx.x, keys, items, n);
}
CASE("block-radix-sort") {
    Buffer<int> keys(301, [](int i) { return i * 100 % 301; });
    sortByRadix<<<1, kThreads>>>(keys, 301);
    keys.expectEach(indices);
}

__global__ void sortByMerging(int* keys) {
    using Sort = cub::BlockMergeSort<int, 64, kItems>;
    __shared__ Sort::TempStorage storage;
    int items[kItems];
    cub::LoadDirectBlockedVectorized(threadIdx.x, keys, items);
    Sort(storage).Sort(items, [](int a, int b) { return a < b; });
    cub::StoreDirectBlockedVectorized(threadIdx.x, keys, items);
}
CASE("block-merge-sort") {
    Buffer<int> keys(256, [](int i) { return i * 101 % 256; });
    sortByMerging<<<1, 64>>>(keys);
    keys.expectEach(indices);
}

__global__ void countBySorting(const unsigned char* in, unsigned* bins) {
    using Histogram = cub::BlockHistogram<unsigned char, kThreads, kItems, 16>;
    __shared__ Histogram::TempStorage storage;
    unsigned char items[kItems];
    cub::LoadDirectBlocked(threadIdx.x, in, items);
    Histogram(storage).Histogram(items, bins);
}
CASE("block-histogram") {
    Buffer<unsigned char> in(kTile, [](int i) { return i % 16; });
    Buffer<unsigned> bins(16);
    countBySorting<<<1, kThreads>>>(in, bins);
    bins.expectAll(kTile / 16);
}

struct Best {
    double score;
    short index;
};
__global__ void findBest(int* out) {
    using Reduce = cub::BlockReduce<Best, kThreads>;
    __shared__ Reduce::TempStorage storage;
    const Best mine{threadIdx.x * 7 % kThreads * 1.0, static_cast<short>(threadIdx.x)};
    const Best best =
        Reduce(storage).Reduce(mine, [](Best a, Best b) { return a.score > b.score ? a : b; });
    if (threadIdx.x == 0) {
        *out = best.index;
    }
}
CASE("block-reduce-of-a-padded-struct") {
    Buffer<int> out(1);
    findBest<<<1, kThreads>>>(out);
    expect(out.read()[0] * 7 % kThreads == kThreads - 1);
}

template <int Lanes>
__global__ void scanAndReduceWarp(int* out) {
    using Scan = cub::WarpScan<int, Lanes>;
    using Reduce = cub::WarpReduce<int, Lanes>;
    __shared__ typename Scan::TempStorage scanStorage;
    __shared__ typename Reduce::TempStorage reduceStorage;
    int rank;
    Scan(scanStorage).ExclusiveSum(1, rank);
    const int sum = Reduce(reduceStorage).Sum(rank);
    if (threadIdx.x == 0) {
        *out = sum;
    }
}
CASE("warp-scan-and-reduce") {
    Buffer<int> out(1);
    scanAndReduceWarp<32><<<1, 32>>>(out);
    out.expectAll(sumBelow(32));
}

CASE("warp-of-no-power-of-two") {
    Buffer<int> out(1);
    scanAndReduceWarp<13><<<1, 13>>>(out);
    out.expectAll(sumBelow(13));
}
