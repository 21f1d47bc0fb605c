// Lab 10 beside CUB, for `make bench`.
#include <cub/device/device_radix_sort.cuh>

#include "bench/cub_peer.cuh"
#include "bench/peers.h"
#include "bench/whole_numbers.cuh"
#include "runtime/scratch.h"

namespace course {
namespace {

// The first call only asks how much scratch memory the second needs.
void runCub(const spec::Arguments& with) {
    const unsigned* in = with.buffers[0];
    unsigned* out = with.buffers[1];
    std::size_t bytes = 0;
    CUDA_CHECK(cub::DeviceRadixSort::SortKeys(nullptr, bytes, in, out, with.sizes[0]));
    char* scratch = allocateScratch<char>(bytes);
    CUDA_CHECK(cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out, with.sizes[0]));
    freeScratch(scratch);
}

// Each bit is 1 in one key of eight, so that a few digits are far commoner than the rest.
struct SparseBits {
    RandomBits bits;

    __device__ unsigned operator()(std::size_t i) const {
        return bits(3 * i) & bits(3 * i + 1) & bits(3 * i + 2);
    }
};

struct Counting {
    unsigned first;
    unsigned step;

    __device__ unsigned operator()(std::size_t i) const { return first + step * i; }
};

void fillKeys(const spec::Arguments& with, const Filling& filling) {
    unsigned* keys = with.buffers[0];
    const unsigned first = filling.seed % (1U << 31);
    if (filling.variant == "sparse") {
        fill(keys, with.sizes[0], SparseBits{{filling.seed}});
    } else if (filling.variant == "sorted" || filling.variant == "equal") {
        fill(keys, with.sizes[0], Counting{first, filling.variant == "sorted" ? 1U : 0U});
    } else {
        fill(keys, with.sizes[0], RandomBits{filling.seed});
    }
}

struct IsOutOfOrder {
    const unsigned* keys;

    __device__ bool operator()(std::size_t i) const { return i > 0 && keys[i - 1] > keys[i]; }
};

struct HashOf {
    const unsigned* keys;

    __device__ std::uint64_t operator()(std::size_t i) const { return scrambled(keys[i] + 1ULL); }
};

// A sum of hashes is the same in any order, and all but surely differs if a key was lost.
Accuracy checkKeys(const spec::Arguments& with, double /*allowed*/) {
    const unsigned* in = with.buffers[0];
    const unsigned* out = with.buffers[1];
    const std::size_t n = with.sizes[0];
    const bool hasTheSameKeys = sumOver(n, HashOf{in}) == sumOver(n, HashOf{out});
    return exactAccuracy(out, n, hasTheSameKeys ? sumOver(n, IsOutOfOrder{out}) : n);
}

}  // namespace

Peers makePeers() {
    Peers peers;
    peers.peers = {{"cub::DeviceRadixSort", cubVersion(), runCub}};
    peers.curveAxis = "random keys";
    peers.addCurve(1 << 28);
    peers.timed[4].showing.isInTables = true;  // 2^20
    peers.sweep = {/*count=*/40, /*most=*/{1 << 28}};
    for (const std::string kind : {"sparse", "sorted", "equal"}) {
        for (const int n : {1 << 28, 1 << 22, 1 << 12}) {
            peers.real.push_back(
                {{n}, {false, 0, false, "keys that are not random"}, " " + kind, 0, kind});
        }
    }
    peers.fillVariant = fillKeys;
    peers.check = checkKeys;
    return peers;
}

}  // namespace course
