// Inputs and checks on the device, for a lab whose values are unsigned and must be exact.
#pragma once

#include "bench/device_data.cuh"

namespace course {

// SplitMix64's last step: numbers that are alike give bits that are not.
__device__ inline std::uint64_t scrambled(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

// Element i of a seeded sequence that is uniform over all 32 bits.
struct RandomBits {
    std::uint64_t seed;

    __device__ unsigned operator()(std::size_t i) const {
        return scrambled(seed + i * 0x9e3779b97f4a7c15) >> 32;
    }
};

template <typename Term>
__global__ void sumOverKernel(std::size_t count, Term term, unsigned long long* total) {
    unsigned long long sum = 0;
    for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
         i += gridDim.x * blockDim.x) {
        sum += term(i);
    }
    if (sum != 0) {
        atomicAdd(total, sum);
    }
}

// term(0) + ... + term(count - 1), which wraps round at 2^64.
template <typename Term>
std::uint64_t sumOver(std::size_t count, Term term) {
    DeviceBuffer<unsigned long long> total(std::vector<unsigned long long>{0});
    sumOverKernel<<<kDataBlocks, kDataThreads>>>(count, term, total.data());
    CUDA_CHECK(cudaGetLastError());
    return total.toHost()[0];
}

struct HoldsPoison {
    const unsigned* output;

    __device__ bool operator()(std::size_t i) const {
        return output[i] == 0x01010101U * kPoisonByte;
    }
};

// Of an output that has so many wrong values. A right one may look like poison by chance.
inline Accuracy exactAccuracy(const unsigned* output, std::size_t count, std::size_t wrong) {
    return {{count, wrong, wrong == 0 ? 0 : sumOver(count, HoldsPoison{output}), {}}, 0};
}

}  // namespace course
