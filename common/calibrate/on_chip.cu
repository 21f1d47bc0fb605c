// Shared memory, the constant cache and L1.
#include "calibrate/bench.h"

namespace calibrate {
namespace {

constexpr int kRequests = 1024;
constexpr int kWarps = 32;  // of the one block on each SM

__constant__ unsigned table[1024];

// Each word holds its own shared address, so every load waits for the one before it.
__global__ void chaseShared(unsigned* sink) {
    __shared__ unsigned words[kWarp];
    auto address = static_cast<unsigned>(__cvta_generic_to_shared(&words[threadIdx.x]));
    words[threadIdx.x] = address;
    __syncwarp();
#pragma unroll 32
    for (int i = 0; i < 8 * kRequests; ++i) {
        asm volatile("ld.volatile.shared.u32 %0, [%0];" : "+r"(address));
    }
    sink[threadIdx.x] = address;
}

// With a `warpStride` of 0, all the warps want the same 32 words.
__global__ void addFloatsInShared(unsigned* sink, int warpStride) {
    __shared__ float sums[kWarps * kWarp];
    sums[threadIdx.x] = 0;
    __syncthreads();
#pragma unroll 8
    for (int i = 0; i < kRequests; ++i) {
        atomicAdd(&sums[threadIdx.x / kWarp * warpStride + threadIdx.x % kWarp], 1.0F);
    }
    sink[threadIdx.x] = __float_as_uint(sums[threadIdx.x]);
}

__global__ void readConstants(unsigned* sink) {
    unsigned sum = 0;
#pragma unroll 8
    for (int i = 0; i < kRequests; ++i) {
        sum += table[threadIdx.x % kWarp + i % 64];
    }
    sink[threadIdx.x] = sum;
}

// Each lane has a line and a bank of its own. `zero` keeps the compiler from seeing that the loads
// repeat.
__global__ void readLinesOfL1(const unsigned* words, unsigned* sink, bool isScattered, int zero) {
    const unsigned lane = threadIdx.x % kWarp;
    const unsigned random = threadIdx.x * threadIdx.x * 0x9e3779b1U >> 28;
    const unsigned* own = words + (isScattered ? 16 * lane + random : lane) * kLineWords + lane;
    unsigned sum = 0;
#pragma unroll 8
    for (int i = 0; i < kRequests; ++i, own += zero) {
        unsigned word = 0;
        asm volatile("ld.global.ca.u32 %0, [%1];" : "=r"(word) : "l"(own));
        sum += word;
    }
    sink[threadIdx.x] = sum;
}

}  // namespace

void measureOnChip(Bench& bench) {
    unsigned* sink = bench.sink();
    const int sms = bench.device.multiProcessorCount;
    const auto eachOfAll = [&bench](const Bench::Work& work) {
        return bench.cycles(work) / kRequests / kWarps;
    };
    bench.heading("Shared memory, constants and L1");
    bench.note("shared_latency",
               bench.cycles([=] { chaseShared<<<1, kWarp>>>(sink); }) / (8 * kRequests),
               "loads that each give the next address");
    bench.note("shared_swap_latency",
               bench.cycles([=] { addFloatsInShared<<<1, kWarp>>>(sink, 0); }) / kRequests,
               "one warp's float atomics");
    const double apart =
        bench.note("shared_swap_cycles",
                   eachOfAll([=] { addFloatsInShared<<<sms, kWarps * kWarp>>>(sink, kWarp); }),
                   "those of 32 warps, each on its own words");
    bench.note(
        "shared_swap_retries",
        eachOfAll([=] { addFloatsInShared<<<sms, kWarps * kWarp>>>(sink, 0); }) / apart / kWarps,
        "the same all on the same words: rounds an update, for each warp");
    bench.note("constant_cycles",
               eachOfAll([=] { readConstants<<<sms, kWarps * kWarp>>>(sink); }) / kWarp,
               "lanes that read different constants, for each one");
    const auto linesOfL1 = [&](bool isScattered) {
        return kWarp / eachOfAll([&] {
                   readLinesOfL1<<<sms, kWarps * kWarp>>>(bench.zeros(), sink, isScattered, 0);
               });
    };
    bench.note("l1_lines_per_cycle", linesOfL1(false),
               "lanes that hit neighbouring lines, in different banks");
    bench.note("l1_scattered_lines_per_cycle", linesOfL1(true), "the same with lines far apart");
}

}  // namespace calibrate
