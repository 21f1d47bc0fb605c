// Mistakes in host code. No case looks at an error code.
#include "case.h"

constexpr int kCount = 64;
constexpr size_t kBytes = kCount * sizeof(int);
constexpr cudaMemcpyKind kToDevice = cudaMemcpyHostToDevice;
constexpr cudaMemcpyKind kToHost = cudaMemcpyDeviceToHost;

__global__ void idle() {}

CASE("too-many-threads") {
    idle<<<1, 1025>>>();  // error: invalid-launch "1025" "1024"
}

CASE("too-many-threads-in-two-dimensions") {
    idle<<<1, dim3(64, 64)>>>();  // error: invalid-launch "64 x 64" "1024"
}

CASE("block-too-deep") {
    idle<<<1, dim3(1, 1, 65)>>>();  // error: invalid-launch "64"
}

CASE("grid-too-tall") {
    idle<<<dim3(1, 65536), 1>>>();  // error: invalid-launch "65535"
}

CASE("grid-too-deep") {
    idle<<<dim3(1, 1, 65536), 1>>>();  // error: invalid-launch "65535"
}

CASE("grid-rounded-down-to-nothing") {
    idle<<<kCount / 256, 256>>>();  // error: invalid-launch "If the number of blocks comes from"
}

CASE("grid-for-no-elements") {
    const int n = 0;
    idle<<<(n + 127) / 128, 128>>>();  // error: invalid-launch "nothing to do, skip the launch"
}

CASE("unused-side-of-zero") {
    idle<<<1, dim3(32, 8, 0)>>>();  // error: invalid-launch "one thread" "not used must be 1"
}

CASE("negative-grid") {
    int tiles = 0;
    idle<<<tiles - 1, 256>>>();  // error: invalid-launch "a negative one wraps round"
}

CASE("too-much-shared-memory") {
    idle<<<1, 1, 49153>>>();  // error: invalid-launch "shared"
}

CASE("bad-launch-in-a-loop") {
    for (int i = 0; i < 5; ++i) {
        idle<<<1, 2000 + i>>>();  // error: invalid-launch
    }
}

__global__ void __launch_bounds__(128) bounded() {}
CASE("beyond-launch-bounds") {
    bounded<<<1, 256>>>();  // error: invalid-launch "128"
}

CASE("upload-called-a-download") {
    int host[kCount] = {};
    Buffer<int> device(kCount);
    cudaMemcpy(device, host, kBytes, kToHost);  // error: api-misuse "direction"
}

CASE("download-with-pointers-swapped") {
    int host[kCount];
    Buffer<int> device(kCount, ones);
    cudaMemcpy(device, host, kBytes, kToHost);  // error: api-misuse
}

CASE("address-of-the-pointer") {
    int host[kCount] = {};
    int* device = nullptr;
    cudaMalloc(&device, kBytes);
    // NOLINTNEXTLINE(bugprone-multi-level-implicit-pointer-conversion)
    cudaMemcpy(&device, host, kBytes, kToDevice);  // error: api-misuse "host"
    cudaFree(device);
}

CASE("upload-too-long") {
    int host[kCount + 1] = {};
    Buffer<int> device(kCount);
    cudaMemcpy(device, host, sizeof host, kToDevice);  // error: api-misuse "260" "256"
}

CASE("download-past-the-end") {
    int host[kCount];
    Buffer<int> device(kCount, ones);
    cudaMemcpy(host, device + 1, kBytes, kToHost);  // error: api-misuse
}

CASE("download-to-null") {
    Buffer<int> device(kCount, ones);
    cudaMemcpy(nullptr, device, kBytes, kToHost);  // error: api-misuse "null"
}

CASE("download-after-free") {
    int host[kCount];
    int* device = nullptr;
    cudaMalloc(&device, kBytes);
    cudaFree(device);
    cudaMemcpy(host, device, kBytes, kToHost);  // error: api-misuse "free"
}

CASE("memset-too-long") {
    Buffer<int> device(kCount);
    cudaMemset(device, 0, 2 * kBytes);  // error: api-misuse "512" "256"
}

CASE("memset-of-host-memory") {
    int host[kCount];
    cudaMemset(host, 0, kBytes);  // error: api-misuse "host"
}

__constant__ int weights[4];
CASE("symbol-copy-too-long") {
    int host[kCount] = {};
    cudaMemcpyToSymbol(weights, host, kBytes);  // error: api-misuse "weights"
}

CASE("pitch-narrower-than-a-row") {
    int host[kCount] = {};
    Buffer<int> device(kCount);
    cudaMemcpy2D(device, 8, host, 32, 32, 8, kToDevice);  // error: api-misuse "pitch"
}

CASE("freed-twice") {
    int* device = nullptr;
    cudaMalloc(&device, kBytes);
    cudaFree(device);
    cudaFree(device);  // error: api-misuse "free"
}

CASE("free-of-host-memory") {
    std::vector<int> host(kCount);
    cudaFree(host.data());  // error: api-misuse "did not allocate"
}

CASE("free-of-the-middle") {
    Buffer<int> device(kCount);
    cudaFree(device + 1);  // error: api-misuse
}

CASE("pinned-memory-given-to-cudaFree") {
    int* pinned = nullptr;
    cudaMallocHost(&pinned, kBytes);
    cudaFree(pinned);  // error: api-misuse "cudaFreeHost"
    cudaFreeHost(pinned);
}

CASE("leak") {
    int* device = nullptr;
    cudaMalloc(&device, kBytes);  // warning: leak "device"
    cudaMemset(device, 0, kBytes);
}

CASE("leak-in-a-loop") {
    int* device = nullptr;
    for (int i = 0; i < 5; ++i) {
        cudaMalloc(&device, kBytes);  // warning: leak "4 times"
    }
    cudaFree(device);
}

CASE("destroyed-stream") {
    cudaStream_t stream = nullptr;
    cudaStreamCreate(&stream);
    cudaStreamDestroy(stream);
    idle<<<1, 1, 0, stream>>>();  // error: api-misuse "stream"
}

__global__ void produce(int* middle) {
    middle[threadIdx.x] = 1;  // related
}
__global__ void consume(const int* middle, int* out) {
    out[threadIdx.x] = middle[threadIdx.x];  // error: race "middle" "stream"
}
CASE("kernels-in-two-streams") {
    Buffer<int> middle(kCount), out(kCount);
    cudaStream_t first = nullptr, second = nullptr;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    produce<<<1, kCount, 0, first>>>(middle);
    consume<<<1, kCount, 0, second>>>(middle, out);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
}

__global__ void produceLate(int* middle) {
    middle[threadIdx.x] = 1;  // related
}
__global__ void consumeEarly(const int* middle, int* out) {
    out[threadIdx.x] = middle[threadIdx.x];  // error: race "middle"
}
CASE("event-recorded-too-early") {
    Buffer<int> middle(kCount), out(kCount);
    cudaStream_t first = nullptr, second = nullptr;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaEvent_t produced = nullptr;
    cudaEventCreate(&produced);
    cudaEventRecord(produced, first);
    produceLate<<<1, kCount, 0, first>>>(middle);
    cudaStreamWaitEvent(second, produced);
    consumeEarly<<<1, kCount, 0, second>>>(middle, out);
    cudaEventDestroy(produced);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
}

__global__ void fillInStream(int* out) {
    out[threadIdx.x] = 1;  // related
}
CASE("download-beside-a-non-blocking-stream") {
    int host[kCount];
    Buffer<int> device(kCount);
    cudaStream_t stream = nullptr;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    fillInStream<<<1, kCount, 0, stream>>>(device);
    cudaMemcpy(host, device, kBytes, kToHost);  // error: race "stream"
    cudaStreamDestroy(stream);
}

__global__ void fillManaged(int* out) {
    out[threadIdx.x] = 1;  // related
}
CASE("managed-memory-read-too-early") {
    int* managed = nullptr;
    cudaMallocManaged(&managed, kBytes);
    fillManaged<<<1, kCount>>>(managed);
    std::printf("%d\n", managed[0]);  // error: race "Synchronize"
    cudaFree(managed);
}

CASE("pinned-memory-read-too-early") {
    Buffer<int> device(kCount, ones);
    int* pinned = nullptr;
    cudaMallocHost(&pinned, kBytes);
    cudaMemcpyAsync(pinned, device, kBytes, kToHost);  // related
    std::printf("%d\n", pinned[0]);                    // error: race "Synchronize"
    cudaFreeHost(pinned);
}

CASE("plain-copy-to-a-symbol") {
    int host[4] = {};
    cudaMemcpy(weights, host, sizeof host, kToDevice);  // error: api-misuse "cudaMemcpyToSymbol"
}

CASE("pinned-memory-given-to-free") {
    void* pinned = nullptr;
    cudaMallocHost(&pinned, kBytes);
    std::free(pinned);  // error: api-misuse "cudaFreeHost"
    std::puts("freed");
}

CASE("refused-launch-leaves-a-buffer-unwritten") {
    Buffer<int> middle(kCount), out(kCount);
    produce<<<kCount, 2048>>>(middle);  // error: invalid-launch
    consume<<<1, kCount>>>(middle, out);
}
