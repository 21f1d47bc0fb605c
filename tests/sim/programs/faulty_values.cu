// Values that nothing has written, reaching a result, a branch or an address.
#include "case.h"

// NOLINTBEGIN(clang-diagnostic-uninitialized): these mistakes are the point.

__global__ void sumFromNothing(const float* in, float* out, int n) {
    float sum;
    for (int i = 0; i < n; ++i) {
        sum += in[i];  // error: uninitialized-read
    }
    *out = sum;
}
CASE("accumulator") {
    Buffer<float> in(23, ones), out(1);
    sumFromNothing<<<1, 1>>>(in, out, 23);
}

__global__ void largestFromNothing(const int* in, int* out, int n) {
    int largest;
    for (int i = 0; i < n; ++i) {
        largest = max(largest, in[i]);  // error: uninitialized-read
    }
    *out = largest;
}
CASE("running-maximum") {
    Buffer<int> in(23, ones), out(1);
    largestFromNothing<<<1, 1>>>(in, out, 23);
}

__global__ void doubleInput(const int* input, int* out) {
    const int value = input[globalIndex()];  // error: uninitialized-read "input"
    out[globalIndex()] = 2 * value;
}
CASE("input-never-copied") {
    Buffer<int> input(256), out(256);
    doubleInput<<<4, 64>>>(input, out);
}

__global__ void negateInput(const int* input, int* out) {
    out[threadIdx.x] = -input[threadIdx.x];  // error: uninitialized-read "input" "Thread 16"
}
CASE("input-copied-without-sizeof") {
    const std::vector<int> values(64, 1);
    Buffer<int> input(64), out(64);
    cudaMemcpy(input, values.data(), 64, cudaMemcpyHostToDevice);
    negateInput<<<1, 64>>>(input, out);
}

__global__ void incrementCopy(const int* copy, int* out) {
    out[threadIdx.x] = copy[threadIdx.x] + 1;  // error: uninitialized-read "copy"
}
CASE("through-a-device-copy") {
    Buffer<int> original(32), copy(32, zeros), out(32);
    cudaMemcpy(copy, original, 128, cudaMemcpyDeviceToDevice);
    incrementCopy<<<1, 32>>>(copy, out);
}

__global__ void accumulateInPlace(const float* in, float* sums, int n) {
    for (int i = 0; i < n; ++i) {
        sums[threadIdx.x] += in[i];  // error: uninitialized-read "sums"
    }
}
CASE("output-never-cleared") {
    Buffer<float> in(9, ones), sums(32);
    accumulateInPlace<<<1, 32>>>(in, sums, 9);
}

__global__ void addToTotal(float* total) {
    atomicAdd(total, 1.0f);  // error: uninitialized-read "total"
}
CASE("atomic-total-never-cleared") {
    Buffer<float> total(1);
    addToTotal<<<4, 64>>>(total);
}

__global__ void histogramFromNothing(int* out) {
    __shared__ int bins[8];
    atomicAdd(&bins[threadIdx.x % 8], 1);  // error: uninitialized-read "bins"
    __syncthreads();
    if (threadIdx.x < 8) {
        out[threadIdx.x] = bins[threadIdx.x];
    }
}
CASE("shared-bins-never-cleared") {
    Buffer<int> out(8);
    histogramFromNothing<<<1, 64>>>(out);
}

__global__ void reduceUnpadded(const int* in, int* out, int n) {
    __shared__ int partial[64];
    const int t = threadIdx.x;
    if (t < n) {
        partial[t] = in[t];
    }
    for (int stride = 32; stride > 0; stride /= 2) {
        __syncthreads();
        if (t < stride) {
            partial[t] += partial[t + stride];  // error: uninitialized-read "partial"
        }
    }
    if (t == 0) {
        *out = partial[0];
    }
}
CASE("tail-of-a-reduction") {
    Buffer<int> in(50, ones), out(1);
    reduceUnpadded<<<1, 64>>>(in, out, 50);
}

__global__ void edgeTimesZero(const float* in, float* out, int n) {
    __shared__ float tile[32];
    __shared__ float weight[32];
    const int t = threadIdx.x;
    weight[t] = t < n ? 1 : 0;
    if (t < n) {
        tile[t] = in[t];
    }
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 32; ++k) {
        sum += tile[k] * weight[k];  // error: uninitialized-read "tile"
    }
    out[t] = sum;
}
CASE("edge-of-a-tile-times-zero") {
    Buffer<float> in(20, ones), out(32);
    edgeTimesZero<<<1, 32>>>(in, out, 20);
}

__global__ void setByFirstBlock(int* out, int scale) {
    __shared__ int factor;
    if (globalIndex() == 0) {
        factor = scale;
    }
    __syncthreads();
    out[globalIndex()] = factor;  // error: uninitialized-read "factor" "block 1"
}
CASE("shared-set-by-one-block-only") {
    Buffer<int> out(128);
    setByFirstBlock<<<4, 32>>>(out, 3);
}

__global__ void branchOnFlags(const int* flags, int* out) {
    if (flags[threadIdx.x] != 0) {  // error: uninitialized-read "flags" "branch"
        atomicAdd(out, 1);
    }
}
CASE("reaches-a-branch") {
    Buffer<int> flags(32), out(1, zeros);
    branchOnFlags<<<1, 32>>>(flags, out);
}

__global__ void gather(const int* in, const int* order, int* out) {
    const int from = order[threadIdx.x];  // error: uninitialized-read "order" "address"
    out[threadIdx.x] = in[from];
}
CASE("reaches-an-address") {
    Buffer<int> in(32, ones), order(32), out(32);
    gather<<<1, 32>>>(in, order, out);
}

__global__ void shuffleUnwritten(const int* in, int* out) {
    const int mine = in[threadIdx.x];  // error: uninitialized-read
    const int last = __shfl_sync(kAllLanes, mine, 31);
    if (threadIdx.x == 0) {
        *out = last;
    }
}
CASE("through-a-shuffle") {
    Buffer<int> in(32), out(1);
    cudaMemset(in, 0, 31 * sizeof(int));
    shuffleUnwritten<<<1, 32>>>(in, out);
}

__global__ void countDigits(const int* digits, int* out, int n) {
    int counts[10];
    for (int i = 0; i < n; ++i) {
        ++counts[digits[i]];  // error: uninitialized-read "local"
    }
    out[threadIdx.x] = counts[threadIdx.x];
}
CASE("local-array") {
    Buffer<int> digits(10, indices), out(10);
    countDigits<<<1, 10>>>(digits, out, 10);
}

__device__ __noinline__ float halve(float value) {
    return value / 2;
}
__global__ void halveUnwritten(const float* in, float* out) {
    const float value = in[threadIdx.x];  // error: uninitialized-read
    out[threadIdx.x] = halve(value);
}
CASE("through-a-call") {
    Buffer<float> in(32), out(32);
    halveUnwritten<<<1, 32>>>(in, out);
}

__global__ void writeEvens(int* middle) {
    middle[2 * threadIdx.x] = 1;
}
__global__ void readAll(const int* middle, int* out) {
    out[threadIdx.x] = middle[threadIdx.x] + 1;  // error: uninitialized-read "middle"
}
CASE("gaps-left-by-an-earlier-kernel") {
    Buffer<int> middle(64), out(64);
    writeEvens<<<1, 32>>>(middle);
    readAll<<<1, 64>>>(middle, out);
}

__global__ void copyUnwritten(const int* input, int* out) {
    out[threadIdx.x] = input[threadIdx.x];  // error: uninitialized-read "input"
}
CASE("copied-to-a-result") {
    Buffer<int> input(32), out(32);
    copyUnwritten<<<1, 32>>>(input, out);
}

__global__ void sumFive(const float* in, float* out) {
    float sum;
    for (int i = 0; i < 5; ++i) {
        sum += in[threadIdx.x + i];  // error: uninitialized-read "variable"
    }
    out[threadIdx.x] = sum / 5;
}
CASE("accumulator-of-an-unrolled-loop") {
    Buffer<float> in(36, ones), out(32);
    sumFive<<<1, 32>>>(in, out);
}

__global__ void sumDoubles(const double* in, double* out, int n) {
    double sum;
    for (int i = 0; i < n; ++i) {
        sum += in[threadIdx.x + i];  // error: uninitialized-read "variable"
    }
    out[threadIdx.x] = sum;
}
CASE("double-accumulator") {
    Buffer<double> in(36, ones), out(32);
    sumDoubles<<<1, 32>>>(in, out, 5);
}

// NOLINTEND(clang-diagnostic-uninitialized)
