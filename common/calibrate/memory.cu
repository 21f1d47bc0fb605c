// L2, DRAM and the atomics in global memory.
#include <algorithm>
#include <cmath>

#include "calibrate/bench.h"

namespace calibrate {
namespace {

using Cache = Bench::Cache;

enum class Kind { kLoadInL1, kLoad, kStore, kAddInteger, kAddFloat, kFetchAndAdd };

// Memory holds zeros, and this leaves it so. `zero` is one that the compiler does not know.
template <Kind kKind>
__device__ unsigned access(unsigned* word, unsigned zero) {
    unsigned found = 0;
    if (kKind == Kind::kLoadInL1) {  // NOLINT(bugprone-branch-clone): the PTX differs
        asm volatile("ld.global.ca.u32 %0, [%1];" : "=r"(found) : "l"(word));
    } else if (kKind == Kind::kLoad) {
        asm volatile("ld.global.cg.u32 %0, [%1];" : "=r"(found) : "l"(word));
    } else if (kKind == Kind::kStore) {
        asm volatile("st.global.u32 [%0], %1;" ::"l"(word), "r"(zero));
    } else if (kKind == Kind::kAddInteger) {
        atomicAdd(word, zero);
    } else if (kKind == Kind::kAddFloat) {
        atomicAdd(reinterpret_cast<float*>(word), __uint_as_float(zero));
    } else {
        found = atomicAdd(word, zero);
    }
    return found;
}

// Every address depends on what the access before it found.
template <Kind kKind>
__global__ void chase(unsigned* words, unsigned* sink, int stride, int steps, int rounds) {
    unsigned found = 0;
    for (int round = 0; round < rounds; ++round) {
        unsigned* word = words + threadIdx.x;
#pragma unroll 8
        for (int step = 0; step < steps; ++step, word += stride) {
            found = access<kKind>(word + found, 0);
        }
    }
    *sink = found;
}

// Each `together` neighbouring lanes start a line, picked at random or in order from so many.
struct Pattern {
    unsigned together = kWarp;
    unsigned lines = 0;  // a power of two
    bool isRandom = true;
    int requests = 128;  // of each warp
};

// A warp has kAtOnce requests on their way, and waits for them all.
template <Kind kKind, int kAtOnce>
__global__ void sweep(unsigned* words, unsigned* sink, Pattern pattern) {
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned groups = gridDim.x * blockDim.x / pattern.together;
    unsigned group = thread / pattern.together;
    unsigned* const first = words + thread % pattern.together;
    // The high bits of a square are random enough, and cheap enough not to be what is measured.
    const unsigned spareBits = __clz(pattern.lines - 1);
    const unsigned square = pattern.isRandom ? 0x9e3779b1U : 0;
    const unsigned linear = pattern.isRandom ? 0x85ebca6bU : 1U << spareBits;
    unsigned found = 0;
#pragma unroll 1
    for (int request = 0; request < pattern.requests; request += kAtOnce) {
        const unsigned zero = found;
        group += zero;
#pragma unroll
        for (int i = 0; i < kAtOnce; ++i, group += groups) {
            const unsigned line = __funnelshift_rc(group * (group * square + linear), 0, spareBits);
            found += access<kKind>(first + std::size_t{line} * kLineWords, zero);
        }
    }
    sink[threadIdx.x] = found;
}

__global__ void copy(const uint4* from, uint4* to) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    to[i] = from[i];
}

class MemoryBench {
public:
    explicit MemoryBench(Bench& bench)
        : bench_(bench),
          sms_(bench.device.multiProcessorCount),
          inL2_(powerOfTwoBelow(bench.device.l2CacheSize / 4.0 / kLineBytes)),
          all_(static_cast<unsigned>(bench.words() / kLineWords)) {}

    void measureLatencies() {
        bench_.heading("Latencies, each from accesses whose address depends on the one before");
        bench_.note("l1_latency", latencyOf<Kind::kLoadInL1>(32, 256, Cache::kWarm), "hits");
        bench_.note("l2_latency", latencyOf<Kind::kLoad>(512, 8, Cache::kWarm), "hits");
        bench_.note("atomic_latency", latencyOf<Kind::kFetchAndAdd>(512, 8, Cache::kWarm),
                    "atomics that hit L2");
        bench_.note("dram_latency", latencyOf<Kind::kLoad>(2048, 1, Cache::kCold), "misses");
        // The slowest of 8 that are spread evenly lies 7/18 of the spread above their mean.
        const Pattern lone{kWarp, all_, false, 512};
        const double ofOne = timeOf<Kind::kLoad, 1>(lone, sms_, kWarp, Cache::kCold);
        const double ofEight = 8 * timeOf<Kind::kLoad, 8>(lone, sms_, kWarp, Cache::kCold);
        const Pattern hits{kWarp, 32, false, 4096};
        const double issuing = 8 * timeOf<Kind::kLoadInL1, 8>(hits, 1, kWarp, Cache::kWarm) -
                               timeOf<Kind::kLoadInL1, 1>(hits, 1, kWarp, Cache::kWarm);
        bench_.note("dram_latency_spread", std::max(ofEight - ofOne - issuing, 0.0) * 18 / 7,
                    "waiting for eight misses in place of one");
        idleTrip_ = ofOne;
    }

    void measureL2() {
        const Pattern lines{kWarp, inL2_};
        const Pattern sectors{1, inL2_};
        const Pattern wholeSectors{kSectorWords, inL2_};
        bench_.heading("One SM's link to L2, while the others are idle");
        bench_.note("port_line", ofOneSm<Kind::kLoad>(sectors) / kWarp,
                    "reading one sector of each line");
        bench_.note("port_read_sector", ofOneSmInVectors() / 16,
                    "reading whole lines, for each sector");
        bench_.note("port_write_sector", ofOneSm<Kind::kStore>(lines) / 4,
                    "writing whole lines, for each sector");
        bench_.heading("L2, for each request of an SM while all are at it");
        bench_.note("l2_read_sector", ofEachSm<Kind::kLoad>(sectors) / kWarp, "random sectors");
        const double read =
            bench_.note("l2_read_line", ofEachSm<Kind::kLoad>(lines), "random lines");
        bench_.note("l2_write_sector", ofEachSm<Kind::kStore>(wholeSectors) / 4, "random sectors");
        const double write =
            bench_.note("l2_write_line", ofEachSm<Kind::kStore>(lines), "random lines");
        // The longer copy's writes still all stay in L2, and the difference leaves out the start.
        const double copying =
            (cyclesToCopy(2 * inL2_) - cyclesToCopy(inL2_ / 2)) * sms_ / (1.5 * inL2_);
        bench_.note("l2_fill_line", std::max(copying - read - write, 0.0),
                    "what a line's coming from DRAM adds to a small copy");
        bench_.note("l2_atomic_sector", ofEachSm<Kind::kAddInteger>(sectors) / kWarp,
                    "atomics on random sectors");
        const Pattern oneWord{1, 1, true, 8};
        bench_.note("atomic_integer_cycles", ofEachSm<Kind::kAddInteger>(oneWord) / kWarp / sms_,
                    "from one update of an address to the next");
        bench_.note("atomic_float_cycles", ofEachSm<Kind::kAddFloat>(oneWord) / kWarp / sms_,
                    "the same for floats");
    }

    void measureDram() {
        bench_.heading("DRAM");
        bench_.note("dram_peak_gigabytes", bench_.dramPeakGigabytes,
                    "a second, from the driver's clock and bus width");
        const double bytesACycle = 1.0 * all_ * kLineBytes / cyclesToCopy(all_ / 2);
        bench_.note("dram_efficiency",
                    bytesACycle * bench_.megahertz / 1000 / bench_.dramPeakGigabytes,
                    "the share of that which a large copy gets");
        const double lone = ofEachSm<Kind::kLoad>({1, all_}, Cache::kCold) / kWarp / sms_;
        bench_.note("dram_lone_read_bytes", lone * bytesACycle,
                    "that a copy moves in the time of a random sector");
        bench_.note("dram_lone_write_bytes",
                    ofEachSm<Kind::kStore>({kSectorWords, all_, true, 512}, Cache::kCold) / 4 /
                        sms_ * bytesACycle,
                    "the same for writing one");

        // A queue's mean wait is its wait at half load, times load / (1 - load).
        const double trip = timeOf<Kind::kLoad, 1>({kWarp, all_, false, 512}, bench_.fullGrid(),
                                                   Bench::kBlock, Cache::kCold);
        const double load = std::min(warpsOfAll() * kLineBytes / trip / bytesACycle, 0.85);
        bench_.note(
            "dram_queueing", std::max(trip - idleTrip_, 0.0) * (1 - load) / load,
            "the wait at half load, from the latency with a miss on its way for every warp");

        // Where each half of L2 keeps its own copy of a line, it holds fewer lines than its size.
        const unsigned table = powerOfTwoBelow(3.0 * bench_.device.l2CacheSize / kLineBytes);
        const double hits =
            1 - ofEachSm<Kind::kLoad>({1, table}) / ofEachSm<Kind::kLoad>({1, all_});
        const double held = hits * table * kLineBytes;
        bench_.note("l2_copies",
                    bench_.device.l2CacheSize / std::clamp(held, bench_.device.l2CacheSize / 2.0,
                                                           1.0 * bench_.device.l2CacheSize),
                    "that L2 holds of a line on average, by the hit rate of a large table");
    }

private:
    static constexpr int kLineBytes = 128;

    static unsigned powerOfTwoBelow(double count) { return 1U << std::ilogb(count); }

    [[nodiscard]] double warpsOfAll() const {
        return 1.0 * bench_.fullGrid() * Bench::kBlock / kWarp;
    }

    template <Kind kKind>
    double latencyOf(int steps, int rounds, Cache cache) {
        constexpr int kStride = 33 * kLineWords;
        const auto work = [&] {
            chase<kKind><<<1, 1>>>(bench_.zeros(), bench_.sink(), kStride, steps, rounds);
        };
        return bench_.cycles(work, cache) / steps / rounds;
    }

    // From one request of a warp to its next.
    template <Kind kKind, int kAtOnce = 8>
    double timeOf(const Pattern& pattern, int blocks, int threads, Cache cache) {
        const auto work = [&] {
            sweep<kKind, kAtOnce><<<blocks, threads>>>(bench_.zeros(), bench_.sink(), pattern);
        };
        return bench_.cycles(work, cache) / pattern.requests;
    }

    // These are from one request of an SM to its next.
    template <Kind kKind>
    double ofOneSm(Pattern pattern) {
        pattern.requests = 2048;
        return timeOf<kKind>(pattern, 1, 1024, Cache::kWarm) / 32;
    }

    template <Kind kKind>
    double ofEachSm(const Pattern& pattern, Cache cache = Cache::kWarm) {
        return timeOf<kKind>(pattern, bench_.fullGrid(), Bench::kBlock, cache) * sms_ /
               warpsOfAll();
    }

    double cyclesToCopy(std::size_t lines) {
        constexpr int kThreads = 256;
        auto* vectors = reinterpret_cast<uint4*>(bench_.zeros());
        const std::size_t count = lines * kLineBytes / sizeof(uint4);
        return bench_.cycles(
            [=] { copy<<<count / kThreads, kThreads>>>(vectors, vectors + count); }, Cache::kCold);
    }

    double ofOneSmInVectors();

    Bench& bench_;
    int sms_;
    unsigned inL2_;  // lines
    unsigned all_;
    double idleTrip_ = 0;
};

// Words would not keep the link busy.
__global__ void readVectors(const uint4* vectors, unsigned* sink, unsigned count, int requests) {
    unsigned found = 0;
#pragma unroll 8
    for (int request = 0; request < requests; ++request) {
        const uint4 vector = __ldcg(&vectors[(request * blockDim.x + threadIdx.x) & (count - 1)]);
        found |= vector.x | vector.y | vector.z | vector.w;
    }
    sink[threadIdx.x] = found;
}

double MemoryBench::ofOneSmInVectors() {
    constexpr int kRequests = 1024;
    const auto* vectors = reinterpret_cast<const uint4*>(bench_.zeros());
    const auto work = [&] {
        readVectors<<<1, 1024>>>(vectors, bench_.sink(), inL2_ * 8, kRequests);
    };
    return bench_.cycles(work) / kRequests / 32;
}

}  // namespace

void measureMemory(Bench& bench) {
    MemoryBench memory(bench);
    memory.measureLatencies();
    memory.measureL2();
    memory.measureDram();
}

}  // namespace calibrate
