// The runtime's memory, streams and queries, used as its guide describes.
#include "case.h"

constexpr int kCount = 128;
constexpr size_t kBytes = kCount * sizeof(int);

__global__ void increment(int* values) {
    ++values[globalIndex()];
}

static void expectCounting(const int* values, int first) {
    for (int i = 0; i < kCount; ++i) {
        expect(values[i] == first + i);
    }
}

static void count(int* values) {
    for (int i = 0; i < kCount; ++i) {
        values[i] = i;
    }
}

struct Stream {
    explicit Stream(unsigned flags = cudaStreamNonBlocking) {
        cudaStreamCreateWithFlags(&handle, flags);
    }
    ~Stream() { cudaStreamDestroy(handle); }
    operator cudaStream_t() const { return handle; }

    cudaStream_t handle = nullptr;
};

CASE("chunks-in-streams") {
    int* pinned = nullptr;
    cudaMallocHost(&pinned, kBytes);
    count(pinned);
    Buffer<int> device(kCount);
    const Stream streams[4];
    for (int i = 0; i < 4; ++i) {
        const int at = i * 32;
        cudaMemcpyAsync(device + at, pinned + at, kBytes / 4, cudaMemcpyHostToDevice, streams[i]);
        increment<<<1, 32, 0, streams[i]>>>(device + at);
        cudaMemcpyAsync(pinned + at, device + at, kBytes / 4, cudaMemcpyDeviceToHost, streams[i]);
    }
    // Each chunk is read while later ones, on the same page, are still under way.
    for (int i = 0; i < kCount; ++i) {
        cudaStreamSynchronize(streams[i / 32]);
        expect(pinned[i] == i + 1);
    }
    cudaFreeHost(pinned);
}

CASE("events-between-streams") {
    Buffer<int> values(kCount);
    const Stream streams[3];
    cudaEvent_t done = nullptr;
    cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
    cudaMemsetAsync(values, 0, kBytes, streams[0]);
    for (int i = 0; i < 6; ++i) {
        cudaStreamWaitEvent(streams[i % 3], done);
        increment<<<2, 64, 0, streams[i % 3]>>>(values);
        cudaEventRecord(done, streams[i % 3]);
    }
    cudaEventSynchronize(done);
    cudaEventDestroy(done);
    values.expectAll(6);
}

CASE("default-stream-between-blocking-streams") {
    Buffer<int> values(kCount, zeros);
    const Stream first(cudaStreamDefault), second(cudaStreamDefault);
    increment<<<2, 64, 0, first>>>(values);
    increment<<<2, 64>>>(values);
    increment<<<2, 64, 0, second>>>(values);
    values.expectAll(3);
}

__global__ void addAtomically(const int* in, int* total) {
    atomicAdd(total, in[threadIdx.x]);
}
CASE("streams-that-share-reads-and-atomics") {
    Buffer<int> in(kCount, ones), total(1, zeros);
    const Stream first(cudaStreamDefault), second(cudaStreamDefault);
    addAtomically<<<1, kCount, 0, first>>>(in, total);
    addAtomically<<<1, kCount, 0, second>>>(in, total);
    total.expectAll(2 * kCount);
}

CASE("timing-and-polling") {
    int* managed = nullptr;
    cudaMallocManaged(&managed, kBytes);
    count(managed);
    cudaEvent_t start = nullptr, stop = nullptr;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    increment<<<2, 64>>>(managed);
    cudaEventRecord(stop);
    while (cudaEventQuery(stop) == cudaErrorNotReady) {
    }
    float milliseconds = 0;
    expect(cudaEventElapsedTime(&milliseconds, start, stop) == cudaSuccess && milliseconds > 0);
    expectCounting(managed, 1);
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    cudaFree(managed);
}

CASE("managed-memory") {
    int* managed = nullptr;
    cudaMallocManaged(&managed, kBytes);
    count(managed);
#if CUDART_VERSION >= 13000
    cudaMemPrefetchAsync(managed, kBytes, {cudaMemLocationTypeDevice, 0}, 0);
#else
    cudaMemPrefetchAsync(managed, kBytes, 0);
#endif
    for (int round = 1; round <= 2; ++round) {
        increment<<<2, 64>>>(managed);
        cudaDeviceSynchronize();
        expectCounting(managed, round);
    }
    cudaFree(managed);
}

CASE("mapped-and-registered-memory") {
    std::vector<int> host(kCount);
    count(host.data());
    cudaHostRegister(host.data(), kBytes, cudaHostRegisterMapped);
    int* mapped = nullptr;
    cudaHostGetDevicePointer(&mapped, host.data(), 0);
    increment<<<2, 64>>>(mapped);
    cudaDeviceSynchronize();
    expectCounting(host.data(), 1);
    cudaHostUnregister(host.data());
}

CASE("stream-ordered-allocation-and-a-callback") {
    const Stream stream;
    int *device = nullptr, *pinned = nullptr;
    cudaHostAlloc(&pinned, kBytes, cudaHostAllocDefault);
    cudaLaunchHostFunc(stream, [](void* values) { count(static_cast<int*>(values)); }, pinned);
    cudaMallocAsync(&device, kBytes, stream);
    cudaMemcpyAsync(device, pinned, kBytes, cudaMemcpyDefault, stream);
    increment<<<2, 64, 0, stream>>>(device);
    cudaMemcpyAsync(pinned, device, kBytes, cudaMemcpyDefault, stream);
    cudaFreeAsync(device, stream);
    cudaStreamSynchronize(stream);
    expectCounting(pinned, 1);
    cudaFreeHost(pinned);
}

__constant__ int offsets[kCount];
__device__ int results[kCount];
__managed__ int bias = 1;
__global__ void useSymbols() {
    results[threadIdx.x] += offsets[threadIdx.x] + bias;
}
CASE("symbols") {
    int host[kCount];
    count(host);
    cudaMemcpyToSymbol(offsets, host, kBytes);
    bias += 4;
    useSymbols<<<1, kCount>>>();
    void* address = nullptr;
    cudaGetSymbolAddress(&address, results);
    increment<<<1, kCount>>>(static_cast<int*>(address));
    cudaMemcpyFromSymbol(host, results, kBytes);
    expectCounting(host, 6);
}

__global__ void incrementPitched(char* rows, size_t pitch) {
    ++reinterpret_cast<int*>(rows + blockIdx.x * pitch)[threadIdx.x];
}
CASE("pitched-memory") {
    int host[kCount];
    count(host);
    char* rows = nullptr;
    size_t pitch = 0;
    cudaMallocPitch(&rows, &pitch, kBytes / 8, 8);
    cudaMemcpy2D(rows, pitch, host, kBytes / 8, kBytes / 8, 8, cudaMemcpyHostToDevice);
    incrementPitched<<<8, kCount / 8>>>(rows, pitch);
    cudaMemcpy2D(host, kBytes / 8, rows, pitch, kBytes / 8, 8, cudaMemcpyDeviceToHost);
    expectCounting(host, 1);
    cudaFree(rows);
}

__global__ void useMuchShared(int* out, int last) {
    extern __shared__ int pool[];
    pool[last - threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = pool[last - threadIdx.x];
}
CASE("launch-at-the-limits") {
    constexpr int kSharedBytes = 64 * 1024;
    Buffer<int> out(1024);
    cudaFuncSetAttribute(useMuchShared, cudaFuncAttributeMaxDynamicSharedMemorySize, kSharedBytes);
    useMuchShared<<<1, 1024, kSharedBytes>>>(out, kSharedBytes / sizeof(int) - 1);
    out.expectEach(indices);
}

CASE("launch-sized-by-queries") {
    cudaDeviceProp properties{};
    cudaGetDeviceProperties(&properties, 0);
    cudaFuncAttributes attributes{};
    cudaFuncGetAttributes(&attributes, increment);
    size_t freeBytes = 0, totalBytes = 0;
    cudaMemGetInfo(&freeBytes, &totalBytes);
    int blocks = 0, threads = 0;
    cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, increment);
    expect(blocks >= properties.multiProcessorCount && threads <= attributes.maxThreadsPerBlock);
    expect(freeBytes > 0 && freeBytes <= totalBytes);

    Buffer<int> values(threads, zeros);
    int* pointer = values;
    void* arguments[] = {static_cast<void*>(&pointer)};
    cudaLaunchKernel(reinterpret_cast<void*>(increment), 1, threads, arguments);
    values.expectAll(1);
}

CASE("calls-that-do-nothing") {
    int* empty = nullptr;
    expect(cudaMalloc(&empty, 0) == cudaSuccess);
    expect(cudaMemcpy(empty, nullptr, 0, cudaMemcpyHostToDevice) == cudaSuccess);
    expect(cudaMemset(empty, 0, 0) == cudaSuccess);
    expect(cudaFree(empty) == cudaSuccess && cudaFree(nullptr) == cudaSuccess);
}

CASE("reset-frees-everything") {
    int* device = nullptr;
    cudaMalloc(&device, kBytes);
    expect(cudaDeviceReset() == cudaSuccess);
    Buffer<int> values(kCount, zeros);
    increment<<<2, 64>>>(values);
    values.expectAll(1);
}
