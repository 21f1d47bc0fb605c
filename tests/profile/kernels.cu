// Kernels that should get advice on speed, and kernels that should get none. The tests find a line
// by the word in its comment.
#include <random>

#include "../sim/programs/case.h"

constexpr int kThreads = 256;
constexpr int kCount = 1 << 20;
constexpr int kBins = 256;

static auto randomBelow(int limit) {
    return [limit, random = std::mt19937(1)](int) mutable { return random() % limit; };
}

__global__ void gather(const int* values, const int* places, int* out) {
    const int place = places[globalIndex()];
    out[globalIndex()] = values[place];  // gather
}
static void runGather(const Buffer<int>& places, int count) {
    Buffer<int> values(count), out(kCount);
    cudaMemset(values, 0, count * sizeof(int));
    gather<<<kCount / kThreads, kThreads>>>(values, places, out);
}
CASE("random-gather") {
    runGather(Buffer<int>(kCount, randomBelow(16 * kCount)), 16 * kCount);
}
// A multiplicative hash has only two different gaps, and is no stride either.
CASE("hashed-gather") {
    runGather(Buffer<int>(kCount, [](int i) { return i * 2654435761U >> 8; }), 16 * kCount);
}

// Blocks of 16 x 16, so that a warp's addresses jump from one row to the next.
__global__ void transpose(const int* in, int* out, int side) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const int value = in[y * side + x];
    out[x * side + y] = value;  // transpose
}
CASE("transpose") {
    constexpr int kSide = 4096;
    Buffer<int> in(kSide * kSide), out(kSide * kSide);
    cudaMemset(in, 0, kSide * kSide * sizeof(int));
    transpose<<<dim3(kSide / 16, kSide / 16), dim3(16, 16)>>>(in, out, kSide);
}

__global__ void countInGlobal(const unsigned char* bytes, int* counts) {
    const int bin = bytes[globalIndex()];
    atomicAdd(&counts[bin], 1);  // contended
}
CASE("global-histogram") {
    Buffer<unsigned char> bytes(kCount, randomBelow(kBins));
    Buffer<int> counts(kBins, zeros);
    countInGlobal<<<kCount / kThreads, kThreads>>>(bytes, counts);
}

__global__ void countInShared(const unsigned char* bytes, int* counts) {
    __shared__ int own[kBins];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = globalIndex(); i < kCount; i += gridDim.x * blockDim.x) {
        atomicAdd(&own[bytes[i]], 1);
    }
    __syncthreads();
    atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}
static void runPrivateHistogram(int blocks) {
    Buffer<unsigned char> bytes(kCount, randomBelow(kBins));
    Buffer<int> counts(kBins, zeros);
    countInShared<<<blocks, kBins>>>(bytes, counts);
}
CASE("private-histogram") {
    runPrivateHistogram(264);
}
CASE("private-histogram-of-many-blocks") {
    runPrivateHistogram(kCount / kBins);
}

__global__ void mergeByOneThread(const unsigned char* bytes, int* counts) {
    __shared__ int own[kBins];
    own[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&own[bytes[globalIndex()]], 1);
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int bin = 0; bin < kBins; ++bin) {
            atomicAdd(&counts[bin], own[bin]);  // merge
        }
    }
}
CASE("merge-by-one-thread") {
    Buffer<unsigned char> bytes(kCount, randomBelow(kBins));
    Buffer<int> counts(kBins, zeros);
    mergeByOneThread<<<kCount / kThreads, kThreads>>>(bytes, counts);
}

// A warp reads 16 words of each of two rows, which start 30 words apart.
__global__ void narrowBlock(int* out, int rounds) {
    __shared__ volatile int tile[16][30];
    tile[threadIdx.y][threadIdx.x] = 1;
    int sum = 0;
    for (int k = 0; k < rounds; ++k) {
        sum += tile[threadIdx.y][threadIdx.x];  // narrow
    }
    out[blockIdx.x * kThreads + threadIdx.y * 16 + threadIdx.x] = sum;
}
CASE("narrow-block") {
    Buffer<int> out(2048 * kThreads);
    narrowBlock<<<2048, dim3(16, 16)>>>(out, 256);
}

template <typename Data>
__global__ void curve(Data* points) {
    const Data x = points[globalIndex()];
    points[globalIndex()] = exp(0.5 * x) * atan(0.25 * x) + log(2.0 + x);  // doubles
}
template <typename Data>
static void runCurve() {
    Buffer<Data> points(4 * kCount, ones);
    curve<Data><<<4 * kCount / kThreads, kThreads>>>(points);
}
CASE("doubles-by-accident") {
    runCurve<float>();
}
CASE("doubles-as-data") {
    runCurve<double>();
}

__global__ void sumInDouble(const float* in, float* out, int terms) {
    double sum = 0;
    for (int k = 0; k < terms; ++k) {
        sum += in[k * kThreads + threadIdx.x];
    }
    out[globalIndex()] = sum;
}
CASE("doubles-for-a-sum") {
    Buffer<float> in(256 * kThreads, ones), out(1024 * kThreads);
    sumInDouble<<<1024, kThreads>>>(in, out, 256);
}

// The bank conflicts come first in the source, and cost less than the stride.
__global__ void twoFaults(const int* in, int* out, int rounds) {
    __shared__ int tile[32 * kThreads];
    volatile int* slots = tile;
    slots[32 * threadIdx.x] = 1;
    int sum = 0;
    for (int k = 0; k < rounds / 2; ++k) {
        sum += slots[32 * threadIdx.x];  // conflict
    }
    for (int k = 0; k < rounds; ++k) {
        sum += in[(k * kThreads + threadIdx.x) * 32];  // stride
    }
    out[globalIndex()] = sum;
}
CASE("two-faults") {
    Buffer<int> in(32 * 32 * kThreads, ones), out(2048 * kThreads);
    twoFaults<<<2048, kThreads>>>(in, out, 32);
}

__global__ void mostlyArithmetic(const float* in, float* out, int rounds) {
    float value = in[8 * threadIdx.x];
    for (int k = 0; k < rounds; ++k) {
        value = value * 0.5F + 1;
    }
    out[globalIndex()] = value;
}
CASE("stride-that-costs-little") {
    Buffer<float> in(8 * kThreads, ones), out(2048 * kThreads);
    mostlyArithmetic<<<2048, kThreads>>>(in, out, 4096);
}

__global__ void unevenLoops(float* out, int rounds) {
    float value = threadIdx.x;
    if (threadIdx.x % 8 == 0) {  // divergence
        for (int k = 0; k < rounds; ++k) {
            value = value * 0.5F + 1;
        }
    }
    out[globalIndex()] = value;
}
CASE("divergence") {
    Buffer<float> out(2048 * kThreads);
    unevenLoops<<<2048, kThreads>>>(out, 1024);
}

// Each warp adds its values with shuffles, and the first thread adds `count` of the block's sums.
__global__ void finishInOneThread(const float* in, float* out, int count) {
    __shared__ float sums[kThreads];
    float sum = in[globalIndex()];
    for (int distance = 16; distance > 0; distance /= 2) {
        sum += __shfl_xor_sync(~0U, sum, distance);
    }
    sums[threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.x == 0) {  // first thread
        float total = 0;
        for (int i = 0; i < count; ++i) {
            total += sums[i * (kThreads / count)];
        }
        out[blockIdx.x] = total;
    }
}
void finishSums(int count) {
    Buffer<float> in(8192 * kThreads);
    Buffer<float> out(8192);
    cudaMemset(in, 0, 8192 * kThreads * sizeof(float));
    finishInOneThread<<<8192, kThreads>>>(in, out, count);
}
CASE("first-thread-does-little") {
    finishSums(kThreads / 32);
}
CASE("first-thread-does-most") {
    finishSums(kThreads);
}

__global__ void twice(float* values) {
    values[globalIndex()] *= 2;
}
CASE("streams") {
    constexpr int kChunk = 1 << 18;
    constexpr int kBytes = kChunk * sizeof(float);
    float* host = nullptr;
    cudaMallocHost(&host, 3 * kBytes);
    std::memset(host, 0, 3 * kBytes);
    Buffer<float> device(3 * kChunk);
    cudaStream_t streams[3];
    for (int i = 0; i < 3; ++i) {
        float* chunk = device + i * kChunk;
        cudaStreamCreate(&streams[i]);
        cudaMemcpyAsync(chunk, host + i * kChunk, kBytes, cudaMemcpyHostToDevice, streams[i]);
        twice<<<kChunk / kThreads, kThreads, 0, streams[i]>>>(chunk);
        cudaMemcpyAsync(host + i * kChunk, chunk, kBytes, cudaMemcpyDeviceToHost, streams[i]);
    }
    cudaDeviceSynchronize();
    for (cudaStream_t stream : streams) {
        cudaStreamDestroy(stream);
    }
    cudaFreeHost(host);
}
