// A job is one computation in several versions, good and bad, each of which is a single launch.
//
//     JOB(scale) {
//         const float* in = job.randomFloats(n);
//         float* out = job.result<float>(n);
//         job.version("plain", plain, {n / 256, 256}, in, out);
//     }
//
// A version is timed by launching it again and again, so its work must not depend on what an
// earlier launch wrote. Inputs come from the host, since a sampled run would leave out most of a
// kernel that made them.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>

namespace prediction {

struct Shape {
    dim3 grid;
    dim3 block;
    std::size_t sharedBytes = 0;
};

// A well-mixed function of i (the finaliser of MurmurHash3), which serves as the random numbers.
__host__ __device__ inline unsigned mix(unsigned i) {
    i = (i ^ i >> 16) * 0x85ebca6bU;
    i = (i ^ i >> 13) * 0xc2b2ae35U;
    return i ^ i >> 16;
}

// From 0 up to 1.
__host__ __device__ inline float uniform(unsigned i) {
    return static_cast<float>(mix(i + 1) >> 8) / (1 << 24);
}

// A permutation that moves i at random within its aligned window of 2^bits numbers.
inline unsigned shuffled(unsigned i, int bits) {
    const unsigned mask = (1U << bits) - 1;
    unsigned low = i & mask;
    for (int round = 0; round < 3; ++round) {
        low = (low * 0x9e3779b1U + 12345) & mask;
        low ^= low >> (bits / 2 + 1);
    }
    return (i & ~mask) | low;
}

class Job {
public:
    // A device buffer whose element i is valueAt(i). Buffers last until the job ends.
    template <typename T, typename Function>
    const T* input(std::size_t count, Function valueAt) {
        T* values = static_cast<T*>(hostSpace(count * sizeof(T)));
        for (unsigned i = 0; i < count; ++i) {
            values[i] = valueAt(i);
        }
        return static_cast<const T*>(upload(count * sizeof(T)));
    }

    const float* randomFloats(std::size_t count, unsigned seed = 0) {
        return input<float>(count, [seed](unsigned i) { return uniform(i + (seed << 26)); });
    }

    // An output on which all the versions must agree. It is zero before each is checked.
    template <typename T>
    T* result(std::size_t count) {
        static_assert(sizeof(T) == 4);
        return static_cast<T*>(makeResult(count, std::is_same_v<T, float>));
    }

    // An output whose order or layout differs from version to version. It starts as zeros.
    template <typename T>
    T* scratch(std::size_t count) {
        return static_cast<T*>(zeros(count * sizeof(T)));
    }

    template <typename... Parameters>
    void version(const char* name, void (*kernel)(Parameters...), const Shape& shape,
                 std::common_type_t<Parameters>... arguments) {
        void* pointers[] = {static_cast<void*>(&arguments)...};
        run(name, reinterpret_cast<const void*>(kernel), shape, pointers);
    }

protected:
    ~Job() = default;

private:
    virtual void* hostSpace(std::size_t bytes) = 0;
    virtual void* upload(std::size_t bytes) = 0;
    virtual void* zeros(std::size_t bytes) = 0;
    virtual void* makeResult(std::size_t count, bool isFloat) = 0;
    virtual void run(const char* name, const void* kernel, const Shape& shape,
                     void** arguments) = 0;
};

bool addJob(const char* name, void (*describe)(Job&));

#define JOB(name)                                              \
    void describe(prediction::Job& job);                       \
    const bool kIsAdded = prediction::addJob(#name, describe); \
    void describe(prediction::Job& job)

#ifdef __CUDACC__
__device__ inline int threadNumber() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

// Every lane gets the sum.
__device__ inline float warpSum(float value) {
    for (int distance = 16; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(~0U, value, distance);
    }
    return value;
}
#endif

}  // namespace prediction
