// Accesses outside an object, misaligned ones, and pointers on the wrong side of the bus.
#include <cuda_pipeline.h>

#include "case.h"

__global__ void fillUnguarded(int* out) {
    out[globalIndex()] = 1;  // error: out-of-bounds "out" "block 3"
}
CASE("no-guard") {
    Buffer<int> out(100);
    fillUnguarded<<<4, 32>>>(out);
}

__global__ void copyInclusive(const int* source, int* out, int n) {
    const int i = globalIndex();
    if (i <= n) {
        out[i] = source[i];  // error: out-of-bounds "source" "Thread 100"
    }
}
CASE("guard-off-by-one") {
    Buffer<int> source(100, ones), out(128);
    copyInclusive<<<1, 128>>>(source, out, 100);
}

__global__ void differences(const int* values, int* out) {
    const int i = threadIdx.x;
    out[i] = values[i] - values[i - 1];  // error: out-of-bounds "values" "Thread 0"
}
CASE("before-the-start") {
    Buffer<int> out(128), values(128, ones);
    differences<<<1, 128>>>(values, out);
}

__global__ void fillGuarded(float* out, int n) {
    if (globalIndex() < n) {
        out[globalIndex()] = 1;  // error: out-of-bounds "out"
    }
}
CASE("allocated-without-sizeof") {
    float* out = nullptr;
    cudaMalloc(&out, 1024);
    fillGuarded<<<4, 256>>>(out, 1024);
    cudaFree(out);
}

__global__ void transposeWrongWidth(const int* in, int* out, int height, int width) {
    const int row = threadIdx.y;
    const int column = threadIdx.x;
    out[column * width + row] = in[row * width + column];  // error: out-of-bounds "out"
}
CASE("wrong-row-length") {
    Buffer<int> in(4 * 128, ones), out(4 * 128), next(128 * 128, zeros);
    transposeWrongWidth<<<1, dim3(128, 4)>>>(in, out, 4, 128);
}

__global__ void countLetters(const signed char* text, int* bins) {
    atomicAdd(&bins[text[threadIdx.x]], 1);  // error: out-of-bounds "bins"
}
CASE("atomic-with-negative-index") {
    Buffer<signed char> text(32, [](int i) { return 100 + i; });
    Buffer<int> bins(256, zeros);
    countLetters<<<1, 32>>>(text, bins);
}

__global__ void copyQuads(const float4* in, float4* out) {
    out[threadIdx.x] = in[threadIdx.x];  // error: out-of-bounds "in"
}
CASE("vector-load-over-the-end") {
    Buffer<float> in(30, ones);
    Buffer<float4> out(8);
    copyQuads<<<1, 8>>>(reinterpret_cast<float4*>(in.data()), out);
}

__device__ int elementAt(const int* values, int i) {
    return __ldg(values + i);  // error: out-of-bounds
}
__global__ void readThroughHelper(const int* values, int* out) {
    out[threadIdx.x] = elementAt(values, threadIdx.x + 1);
}
CASE("inside-an-inlined-helper") {
    Buffer<int> values(32, ones), out(32);
    readThroughHelper<<<1, 32>>>(values, out);
}

__device__ int table[16];
__global__ void fillTable() {
    table[threadIdx.x] = 1;  // error: out-of-bounds "table"
}
CASE("device-array") {
    fillTable<<<1, 17>>>();
}

__constant__ int weights[5] = {1, 2, 3, 2, 1};
__global__ void readWeights(int* out) {
    out[threadIdx.x] = weights[threadIdx.x];  // error: out-of-bounds "weights"
}
CASE("constant-array") {
    Buffer<int> out(6);
    readWeights<<<1, 6>>>(out);
}

__global__ void overrunIntoNext(int* out) {
    __shared__ int first[32];
    __shared__ int second[32];
    const int t = threadIdx.x;
    first[t] = t;
    second[t] = t;
    __syncthreads();
    const int right = first[t + 1];  // error: out-of-bounds "first"
    out[t] = right + second[31 - t];
}
CASE("shared-array-into-the-next") {
    Buffer<int> out(32);
    overrunIntoNext<<<1, 32>>>(out);
}

__global__ void tileTooSmall(int* out) {
    __shared__ int tile[128];
    tile[threadIdx.x] = 1;  // error: out-of-bounds "tile"
    __syncthreads();
    out[threadIdx.x] = tile[threadIdx.x / 2];
}
CASE("block-larger-than-its-tile") {
    Buffer<int> out(256);
    tileTooSmall<<<1, 256>>>(out);
}

__global__ void indexTileGlobally(int* out) {
    __shared__ int tile[64];
    tile[threadIdx.x] = 1;
    __syncthreads();
    out[globalIndex()] = tile[globalIndex()];  // error: out-of-bounds "tile" "block 1"
}
CASE("shared-array-by-global-index") {
    Buffer<int> out(64 * 40);
    indexTileGlobally<<<40, 64>>>(out);
}

__global__ void dynamicTooSmall(int* out) {
    extern __shared__ int staged[];
    staged[threadIdx.x] = 1;  // error: out-of-bounds "staged" "launch"
    __syncthreads();
    out[threadIdx.x] = staged[threadIdx.x / 4];
}
CASE("dynamic-shared-without-sizeof") {
    Buffer<int> out(64);
    dynamicTooSmall<<<1, 64, 64>>>(out);
}

__global__ void dynamicMissing(int* out) {
    extern __shared__ int staged[];
    staged[threadIdx.x] = 1;  // error: out-of-bounds "staged" "launch"
    __syncthreads();
    out[threadIdx.x] = staged[63 - threadIdx.x];
}
CASE("dynamic-shared-not-given") {
    Buffer<int> out(64);
    dynamicMissing<<<1, 64>>>(out);
}

__global__ void localHistogram(const int* digits, int* out, int n) {
    int counts[10] = {};
    for (int i = 0; i < n; ++i) {
        counts[digits[i]] = 1;  // error: out-of-bounds "local"
    }
    out[threadIdx.x] = counts[threadIdx.x];
}
CASE("local-array") {
    Buffer<int> digits(11, indices), out(10);
    localHistogram<<<1, 10>>>(digits, out, 11);
}

__global__ void overrunHeap(int* out, int n) {
    int* scratch = static_cast<int*>(malloc(n * sizeof(int)));
    scratch[0] = 1;
    scratch[n] = 2;  // error: out-of-bounds
    *out = scratch[0];
    free(scratch);
}
CASE("device-heap") {
    Buffer<int> out(1);
    overrunHeap<<<1, 1>>>(out, 8);
}

__global__ void loadShiftedQuad(const float* in, float4* out) {
    *out = *reinterpret_cast<const float4*>(in + 1);  // error: misaligned "16"
}
CASE("misaligned-global") {
    Buffer<float> in(8, ones);
    Buffer<float4> out(1);
    loadShiftedQuad<<<1, 1>>>(in, out);
}

__global__ void doublesAfterInts(double* out, int intCount) {
    extern __shared__ int pool[];
    double* sums = reinterpret_cast<double*>(pool + intCount);
    sums[threadIdx.x] = out[threadIdx.x];  // error: misaligned "pool"
}
CASE("misaligned-shared") {
    Buffer<double> out(4, ones);
    doublesAfterInts<<<1, 4, 64>>>(out, 3);
}

__global__ void wordFromLocalBytes(int* out, int offset) {
    alignas(4) char bytes[64];
    for (int i = 0; i < 64; ++i) {
        bytes[i] = static_cast<char>(i);
    }
    *out = *reinterpret_cast<int*>(bytes + offset);  // error: misaligned
}
CASE("misaligned-local") {
    Buffer<int> out(1);
    wordFromLocalBytes<<<1, 1>>>(out, 2);
}

__global__ void copyAsyncShifted(const int* in) {
    __shared__ alignas(16) int tile[4];
    __pipeline_memcpy_async(tile, in + 1, 16);  // error: misaligned
    __pipeline_commit();
    __pipeline_wait_prior(0);
}
CASE("misaligned-async-copy") {
    Buffer<int> in(8, ones);
    copyAsyncShifted<<<1, 1>>>(in);
}

__global__ void fillFreed(int* out) {
    out[threadIdx.x] = 1;  // error: out-of-bounds "free"
}
CASE("use-after-free") {
    int* out = nullptr;
    cudaMalloc(&out, 128);
    cudaFree(out);
    Buffer<int> sameSize(32);
    fillFreed<<<1, 32>>>(out);
}

__global__ void fillHostMemory(int* out) {
    out[threadIdx.x] = 1;  // error: out-of-bounds "host"
}
CASE("host-pointer-in-a-kernel") {
    std::vector<int> out(32);
    fillHostMemory<<<1, 32>>>(out.data());
}

struct Span {
    int size;
    int* elements;
};
__global__ void fillSpan(const Span* span) {
    span->elements[threadIdx.x] = 1;  // error: out-of-bounds "host"
}
CASE("host-pointer-in-a-copied-struct") {
    int elements[32];
    Buffer<Span> span(1, [&](int) { return Span{32, elements}; });
    fillSpan<<<1, 32>>>(span);
}

__global__ void fillNull(int* out) {
    out[threadIdx.x] = 1;  // error: out-of-bounds "null"
}
CASE("never-allocated") {
    fillNull<<<1, 32>>>(nullptr);
}

CASE("device-pointer-on-the-host") {
    int* values = nullptr;
    cudaMalloc(&values, 128);
    cudaMemset(values, 0, 128);
    std::printf("%d\n", values[3]);  // error: out-of-bounds "device" "host"
    cudaFree(values);
}
