// The rates and latencies of an SM's units. A rate is from many warps with four independent chains
// of one instruction each, and a latency from one warp with one chain.
#include <algorithm>

#include "calibrate/bench.h"

namespace calibrate {
namespace {

constexpr int kUnrolled = 128;
constexpr int kTrips = 100;

// A step takes a value and gives the next. It is inline PTX where the compiler might simplify a
// chain.
#define STEP(Name, Type, ...)                            \
    struct Name {                                        \
        using Value = Type;                              \
        static __device__ Value step(Value x, Value y) { \
            __VA_ARGS__;                                 \
            return x;                                    \
        }                                                \
    }
STEP(FloatFma, float, x = fmaf(x, y, y));
STEP(DoubleFma, double, x = fma(x, y, y));
STEP(HalfFma, unsigned, asm volatile("fma.rn.f16x2 %0, %0, %1, %1;" : "+r"(x) : "r"(y)));
STEP(Shift, unsigned, x = __funnelshift_l(x, y, x));
STEP(Multiply, unsigned, asm volatile("mad.lo.u32 %0, %0, %0, %1;" : "+r"(x) : "r"(y)));
STEP(WideMultiply, unsigned long long, x += (x & ~0U) * (y & ~0U));
STEP(Exponential, float, asm volatile("ex2.approx.ftz.f32 %0, %0;" : "+f"(x)));
STEP(IntToFloat, float, x = static_cast<float>(__float_as_int(x)));
STEP(FloatToDouble, float, x = __int_as_float(__double2hiint(x)));
STEP(Barrier, unsigned, __syncthreads());
STEP(Fence, unsigned, __threadfence());
STEP(Match, unsigned, x = __match_any_sync(~0U, x + threadIdx.x));
#undef STEP

template <typename Step, int kChains>
__global__ void chains(unsigned* sink, typename Step::Value y) {
    typename Step::Value x[kChains];
    for (int i = 0; i < kChains; ++i) {
        x[i] = y + threadIdx.x + i;
    }
#pragma unroll 1
    for (int trip = 0; trip < kTrips; ++trip) {
#pragma unroll
        for (int i = 0; i < kUnrolled; ++i) {
            x[i % kChains] = Step::step(x[i % kChains], y);
        }
    }
    for (int i = 1; i < kChains; ++i) {
        x[0] += x[i];
    }
    sink[threadIdx.x] = static_cast<unsigned>(x[0]);
}

template <int kChains>
__global__ void tensorChains(unsigned* sink) {
    float sums[kChains][4] = {};
    for (int i = 0; i < kTrips * kUnrolled / kChains; ++i) {
        for (auto& c : sums) {
#if __CUDA_ARCH__ >= 800
            asm volatile(
                "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, "
                "{%4, %4, %4, %4}, {%4, %4}, {%0, %1, %2, %3};"
                : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
                : "r"(threadIdx.x));
#else
            for (int half = 0; half < 2; ++half) {
                asm volatile(
                    "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, "
                    "{%4, %4}, {%4}, {%0, %1, %2, %3};"
                    : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
                    : "r"(threadIdx.x));
            }
#endif
        }
    }
    for (const auto& c : sums) {
        atomicAdd(sink, static_cast<unsigned>(c[0]));
    }
}

__global__ void emptyLoop(unsigned* sink, int trips) {
    unsigned x = threadIdx.x;
#pragma unroll 1
    for (int i = 0; i < trips; ++i) {
        asm volatile("add.u32 %0, %0, %1;" : "+r"(x) : "r"(i));
    }
    sink[threadIdx.x] = x;
}

// Each step has so many multiply-adds, and so many exponentials of their result.
template <int kFmas, int kExponentials>
__global__ void mixture(unsigned* sink, float y) {
    float x = y + threadIdx.x;
#pragma unroll 16
    for (int trip = 0; trip < 16 * kTrips; ++trip) {
        for (int i = 0; i < kFmas; ++i) {
            x = FloatFma::step(x, y);
        }
        for (int i = 0; i < kExponentials; ++i) {
            x = Exponential::step(x, y);
        }
    }
    sink[threadIdx.x] = __float_as_uint(x);
}

template <typename Step>
double latencyOf(Bench& bench, int threads = kWarp) {
    return bench.cycles([&] { chains<Step, 1><<<1, threads>>>(bench.sink(), 3); }) / kTrips /
           kUnrolled;
}

// Results in a cycle, on one SM.
template <typename Step>
double lanesOf(Bench& bench) {
    const double cycles = bench.cycles(
        [&] { chains<Step, 4><<<bench.fullGrid(), Bench::kBlock>>>(bench.sink(), 3); });
    return 1.0 * bench.device.maxThreadsPerMultiProcessor * kTrips * kUnrolled / cycles;
}

template <int kFmas, int kExponentials>
double cyclesOfMixture(Bench& bench) {
    return bench.cycles([&] {
        mixture<kFmas, kExponentials><<<bench.fullGrid(), Bench::kBlock>>>(bench.sink(), 0.5F);
    });
}

void measureTensorCores(Bench& bench) {
    constexpr double kFlopsEach = 2 * 16 * 8 * 16;
    constexpr int kEach = kTrips * kUnrolled;
    const double cycles = bench.cycles([&] {
        tensorChains<4><<<bench.device.multiProcessorCount, Bench::kBlock>>>(bench.sink());
    });
    const double flops =
        bench.note("tensor_flops", kFlopsEach * kEach * Bench::kBlock / kWarp / cycles,
                   "mma on halves, in a cycle of one SM");
    const bool hasWarpgroups = bench.device.major == 9;
    bench.note("warpgroup_flops", hasWarpgroups ? 4096 : flops,
               hasWarpgroups ? "wgmma on halves, from NVIDIA's H100 white paper" : "as for mma");
    bench.note("tensor_latency",
               bench.cycles([&] { tensorChains<1><<<1, kWarp>>>(bench.sink()); }) / kEach,
               "a chain of mma");
}

}  // namespace

void measureArithmetic(Bench& bench) {
    bench.heading("Arithmetic. Lanes are the results that one SM gives in a cycle");
    bench.note("fp32_lanes", lanesOf<FloatFma>(bench), "multiply-adds of floats");
    bench.note("fp64_lanes", lanesOf<DoubleFma>(bench), "multiply-adds of doubles");
    bench.note("half_lanes", lanesOf<HalfFma>(bench), "multiply-adds of pairs of halves");
    bench.note("integer_lanes", lanesOf<Shift>(bench), "shifts");
    bench.note("multiply_lanes", lanesOf<Multiply>(bench), "multiply-adds of integers");
    bench.note("wide_multiply_lanes", lanesOf<WideMultiply>(bench), "the same into 64 bits");
    bench.note("special_lanes", lanesOf<Exponential>(bench), "approximate exponentials");
    bench.note("int_to_float_lanes", lanesOf<IntToFloat>(bench), "conversions");
    bench.note("convert_double_lanes", lanesOf<FloatToDouble>(bench), "conversions from float");
    bench.note("two_busy_units",
               cyclesOfMixture<7, 1>(bench) /
                   std::max(cyclesOfMixture<8, 0>(bench), cyclesOfMixture<0, 1>(bench)),
               "the time of a mix that fills two units, over that of either alone");
    const double arithmetic =
        bench.note("arithmetic_latency", latencyOf<FloatFma>(bench), "a chain of multiply-adds");
    bench.note("fp64_latency", latencyOf<DoubleFma>(bench), "the same in doubles");
    bench.note("special_latency", latencyOf<Exponential>(bench), "a chain of exponentials");
    measureTensorCores(bench);

    bench.heading("Control");
    constexpr int kLoopTrips = 10'000;
    bench.note("branch_latency", bench.cycles([&] {
        emptyLoop<<<1, kWarp>>>(bench.sink(), kLoopTrips);
    }) / kLoopTrips - 2 * arithmetic,
               "a trip of an empty loop, less its counter and its comparison");
    const double ofOneWarp = latencyOf<Barrier>(bench);
    const double perWarp = (latencyOf<Barrier>(bench, 1024) - ofOneWarp) / 31;
    bench.note("barrier_latency", ofOneWarp - perWarp,
               "a block that does nothing but __syncthreads");
    bench.note("barrier_per_warp", perWarp, "the same with 32 warps in place of one");
    bench.note("fence_latency", latencyOf<Fence>(bench),
               "a warp that does nothing but __threadfence");
    bench.note("match_cycles", 1 / lanesOf<Match>(bench),
               "__match_any_sync, for each different value");
}

}  // namespace calibrate
