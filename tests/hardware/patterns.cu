// Access patterns whose sectors and bank conflicts are compared with Nsight Compute's. It prints
// one name for each launch, in order.
#include <cuda_pipeline.h>

#include <cstdio>
#include <functional>
#include <random>
#include <string>

namespace {

constexpr int kElements = 2048;
constexpr int kIdle = -1;

// The element that each lane of the one warp uses.
struct Pattern {
    int element[32];
};

template <typename T>
__global__ void globalPattern(Pattern pattern, const T* in, T* out) {
    const int element = pattern.element[threadIdx.x];
    if (element != kIdle) {
        out[element] = in[element];
    }
}

// The first loop and the last line are free of conflicts.
template <typename T>
__global__ void sharedPattern(Pattern pattern, const T* in, T* out) {
    __shared__ T staged[kElements];
    for (int i = threadIdx.x; i < kElements; i += 32) {
        staged[i] = in[i];
    }
    __syncthreads();
    const int element = pattern.element[threadIdx.x];
    if (element != kIdle) {
        out[threadIdx.x] = staged[element];
    }
    __syncthreads();
    if (element != kIdle) {
        staged[element] = in[0];
    }
    __syncthreads();
    out[32 + threadIdx.x] = staged[threadIdx.x];
}

template <int kPadding>
__global__ void transposeTile(const float* in, float* out) {
    __shared__ float tile[32][32 + kPadding];
    for (int row = 0; row < 32; ++row) {
        tile[row][threadIdx.x] = in[row * 32 + threadIdx.x];
    }
    __syncthreads();
#pragma unroll 1  // Or ptxas merges neighbouring loads, which PTX does not show.
    for (int row = 0; row < 32; ++row) {
        out[row * 32 + threadIdx.x] = tile[threadIdx.x][row];
    }
}

__global__ void naiveProduct(const float* in, float* out, int size, bool isCoalesced) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const int row = isCoalesced ? y : x;
    const int column = isCoalesced ? x : y;
    if (row < size && column < size) {
        float sum = 0;
        for (int k = 0; k < size; ++k) {
            sum += in[row * size + k] * in[k * size + column];
        }
        out[row * size + column] = sum;
    }
}

__global__ void stageAsynchronously(const float* in, float* out, int stride) {
    __shared__ float staged[kElements];
    __pipeline_memcpy_async(&staged[threadIdx.x * stride], in + threadIdx.x * stride,
                            sizeof(float));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    out[threadIdx.x] = staged[threadIdx.x * stride];
}

__global__ void addAtomically(float* out, int stride) {
    atomicAdd(out + threadIdx.x * stride, 1.0F);
}

void* input = nullptr;
void* output = nullptr;

template <typename T>
void launchBoth(const std::string& name, const Pattern& pattern, bool withGlobal) {
    if (withGlobal) {
        std::printf("global, %zu bytes, %s\n", sizeof(T), name.c_str());
        globalPattern<<<1, 32>>>(pattern, static_cast<T*>(input), static_cast<T*>(output));
    }
    std::printf("shared, %zu bytes, %s\n", sizeof(T), name.c_str());
    sharedPattern<<<1, 32>>>(pattern, static_cast<T*>(input), static_cast<T*>(output));
}

void launchEachSize(const std::string& name, const std::function<int(int)>& element,
                    bool isRandom = false) {
    Pattern pattern{};
    for (int lane = 0; lane < 32; ++lane) {
        pattern.element[lane] = element(lane);
    }
    if (!isRandom) {
        launchBoth<char>(name, pattern, true);
    }
    launchBoth<float>(name, pattern, true);
    launchBoth<float2>(name, pattern, !isRandom);
    launchBoth<float4>(name, pattern, !isRandom);
}

void launchPatterns() {
    for (const int stride : {0, 1, 2, 3, 4, 8, 16, 32, 33}) {
        launchEachSize("stride " + std::to_string(stride), [=](int lane) { return lane * stride; });
    }
    launchEachSize("shifted by one", [](int lane) { return lane + 1; });
    launchEachSize("reversed", [](int lane) { return 31 - lane; });
    launchEachSize("in pairs", [](int lane) { return lane / 2; });
    launchEachSize("in pairs, stride 2", [](int lane) { return lane / 2 * 2; });
    launchEachSize("in alternate pairs", [](int lane) { return lane / 4 * 2 + lane % 2; });
    launchEachSize("in alternate pairs, stride 4",
                   [](int lane) { return (lane / 4 * 2 + lane % 2) * 4; });
    launchEachSize("in eights, stride 16", [](int lane) { return lane / 8 * 16; });
    launchEachSize("repeating every 8", [](int lane) { return lane % 8; });
    launchEachSize("repeating every 16", [](int lane) { return lane % 16; });
    launchEachSize("two rows of 16", [](int lane) { return lane / 16 * 64 + lane % 16; });
    launchEachSize("lower half only", [](int lane) { return lane < 16 ? lane * 2 : kIdle; });
    launchEachSize("even lanes only", [](int lane) { return lane % 2 == 0 ? lane : kIdle; });
    launchEachSize("two lanes far apart",
                   [](int lane) { return lane % 20 == 0 ? lane / 20 * 32 : kIdle; });

    std::mt19937 random(1);
    for (int i = 0; i < 24; ++i) {
        // Lanes that differ only in the bits of `shared` use one element.
        const int shared = i % 4;
        const unsigned range = 16U << (i / 4 % 3 * 2);
        int elements[32];
        for (int& element : elements) {
            element = static_cast<int>(random() % range);
        }
        const unsigned idle = i < 12 ? 0 : random();
        const auto element = [&](int lane) {
            return (idle >> lane & 1U) != 0 ? kIdle : elements[lane & ~shared];
        };
        launchEachSize("random " + std::to_string(i), element, true);
    }
}

void launchKernels() {
    const auto* in = static_cast<float*>(input);
    auto* out = static_cast<float*>(output);
    std::puts("transpose");
    transposeTile<0><<<1, 32>>>(in, out);
    std::puts("transpose, padded");
    transposeTile<1><<<1, 32>>>(in, out);
    for (const bool isCoalesced : {false, true}) {
        std::puts(isCoalesced ? "naive product, coalesced" : "naive product");
        naiveProduct<<<dim3(3, 3), dim3(16, 16)>>>(in, out, 37, isCoalesced);
    }
    for (const int stride : {1, 8}) {
        std::printf("asynchronous copy, stride %d\n", stride);
        stageAsynchronously<<<1, 32>>>(in, out, stride);
        std::printf("atomics, stride %d\n", stride);
        addAtomically<<<1, 32>>>(out, stride);
    }
}

}  // namespace

int main() {
    for (void** buffer : {&input, &output}) {
        cudaMalloc(buffer, kElements * sizeof(float4));
        cudaMemset(*buffer, 0, kElements * sizeof(float4));
    }
    launchPatterns();
    launchKernels();
    const cudaError_t status = cudaDeviceSynchronize();
    cudaFree(input);
    cudaFree(output);
    return status == cudaSuccess ? 0 : 1;
}
