// The probe prints what a device does, one line for each instruction, kernel or call, so that the
// simulator can be held to a GPU's answers. A line is: name, tab, rule, tab, values in hexadecimal.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

namespace probe {

using Values = std::vector<std::uint64_t>;

// Bit for bit.
inline constexpr const char* kExact = "exact";
// Any other rule is a format, an error in units of the last place, and an absolute error that is
// allowed on top, as in "f32 2 0". Under such a rule one NaN is as good as another.

// Runs at the start of main, in the order of the names.
struct Registration {
    Registration(const std::string& name, const std::string& rule, std::function<Values()> run);
};

// Ends the probe if a call that should work does not.
void must(cudaError_t status);

// In device memory, and cleared.
template <typename T>
class Array {
public:
    explicit Array(std::size_t size) : size_(size) {
        must(cudaMalloc(&data_, size * sizeof(T)));
        must(cudaMemset(data_, 0, size * sizeof(T)));
    }
    explicit Array(const std::vector<T>& host) : Array(host.size()) {
        must(cudaMemcpy(data_, host.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
    }
    Array(const Array&) = delete;
    Array& operator=(const Array&) = delete;
    ~Array() { cudaFree(data_); }

    T* data() const { return data_; }

    Values bits() const {
        must(cudaGetLastError());
        std::vector<T> host(size_);
        must(cudaMemcpy(host.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost));
        Values values(size_);
        for (std::size_t i = 0; i < size_; ++i) {
            std::memcpy(&values[i], &host[i], sizeof(T));
        }
        return values;
    }

private:
    T* data_ = nullptr;
    std::size_t size_;
};

// What the three operands of an instruction hold: every pair of the awkward values, then random
// ones. The same on every machine.
enum Inputs {
    kIntegers,
    kSmall,      // the second and third are bit positions and lengths, up to 70
    kPositions,  // the second is under 32, and the third is a small count of either sign
    kFloats,
    kAngles,  // floats within [-pi, pi]
    kDoubles,
    kHalves,
    kBrains,
};

inline constexpr int kBlocks = 8;
inline constexpr int kThreads = 256;
inline constexpr int kCases = kBlocks * kThreads;

// Three values a case.
Values makeInputs(Inputs inputs);

using Kernel = void (*)(const std::uint64_t* in, std::uint64_t* out);

// Gives the kernel kBlocks blocks of kThreads threads, the inputs, and one cleared output a thread.
Values runKernel(Kernel kernel, Inputs inputs);

}  // namespace probe

#define PROBE_JOIN2(a, b) a##b
#define PROBE_JOIN(a, b) PROBE_JOIN2(a, b)

// Starts a kernel that the probe runs. `in` and `out` are as in runKernel.
#define PROBE_KERNEL_AS(kernel, name, inputs, rule)                          \
    __global__ void kernel(const std::uint64_t* in, std::uint64_t* out);     \
    const probe::Registration PROBE_JOIN(kernel, Entry)(                     \
        name, rule, [] { return probe::runKernel(kernel, probe::inputs); }); \
    __global__ void kernel([[maybe_unused]] const std::uint64_t* in, std::uint64_t* out)

#define PROBE_KERNEL(kernel, inputs, rule) PROBE_KERNEL_AS(kernel, "kernel " #kernel, inputs, rule)

// Probes one piece of PTX. It may read the operands as A, B and C (64 bits), a, b and c (32) or
// ha, hb and hc (16), and the predicate pc. It writes any of D, d, hd, p and q.
#define PROBE_PTX(inputs, rule, ptx)                                                          \
    PROBE_KERNEL_AS(PROBE_JOIN(onLine, __LINE__), ptx, inputs, rule) {                        \
        const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;                             \
        asm("{ .reg .b64 A, B, C, D; .reg .b32 a, b, c, d; .reg .b16 ha, hb, hc, hd;"         \
            ".reg .pred p, q, pc; mov.b64 A, %1; mov.b64 B, %2; mov.b64 C, %3;"               \
            "cvt.u32.u64 a, A; cvt.u32.u64 b, B; cvt.u32.u64 c, C;"                           \
            "cvt.u16.u64 ha, A; cvt.u16.u64 hb, B; cvt.u16.u64 hc, C; setp.lt.s16 pc, hc, 0;" \
            "mov.b64 D, 0; mov.b32 d, 0; mov.b16 hd, 0; mov.pred p, 0; mov.pred q, 0;\n" ptx  \
            ";\ncvt.u64.u32 A, d; cvt.u64.u16 B, hd; xor.b64 D, D, A; xor.b64 D, D, B;"       \
            "@p xor.b64 D, D, 1; @q xor.b64 D, D, 2; mov.b64 %0, D; }"                        \
            : "=l"(out[i])                                                                    \
            : "l"(in[3 * i]), "l"(in[3 * i + 1]), "l"(in[3 * i + 2]));                        \
    }
