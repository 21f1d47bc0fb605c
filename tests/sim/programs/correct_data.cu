// Data that is wider or narrower than a word, or has holes.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "case.h"

__global__ void doubleByQuads(const float* in, float* out, int n) {
    const int i = globalIndex();
    if (i < n / 4) {
        const float4 v = reinterpret_cast<const float4*>(in)[i];
        reinterpret_cast<float4*>(out)[i] = make_float4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
    }
    if (i < n % 4) {
        out[n - 1 - i] = 2 * in[n - 1 - i];
    }
}
CASE("vector-loads-with-a-tail") {
    Buffer<float> in(203, indices), out(203);
    doubleByQuads<<<1, 64>>>(in, out, 203);
    out.expectEach([](int i) { return 2 * i; });
}

__global__ void setThreeOfFour(float4* points) {
    points[threadIdx.x].x = points[threadIdx.x].y = points[threadIdx.x].z = 1;
}
__global__ void sumThreeOfFour(const float4* points, float* out) {
    __shared__ float4 tile[32];
    tile[threadIdx.x] = points[threadIdx.x];
    __syncthreads();
    const float4 point = tile[31 - threadIdx.x];
    out[threadIdx.x] = point.x + point.y + point.z;
}
CASE("unused-part-of-a-vector") {
    Buffer<float4> points(32);
    Buffer<float> out(32);
    setThreeOfFour<<<1, 32>>>(points);
    sumThreeOfFour<<<1, 32>>>(points, out);
    out.expectAll(3);
}

struct alignas(16) Padded {
    char tag;
    double value;
};

__global__ void reversePadded(Padded* out) {
    __shared__ Padded first[32], second[32];
    const int t = threadIdx.x;
    first[t].tag = static_cast<char>(t);
    first[t].value = t;
    __syncthreads();
    second[t] = first[31 - t];
    __syncthreads();
    out[t] = second[31 - t];
}
CASE("padding-through-shared-memory") {
    Buffer<Padded> out(32);
    reversePadded<<<1, 32>>>(out);
    const std::vector<Padded> items = out.read();
    for (int i = 0; i < 32; ++i) {
        expect(items[i].tag == i && items[i].value == i);
    }
}

struct alignas(16) Point {
    float x, y, z;
};

__global__ void makePoints(Point* points) {
    points[threadIdx.x] = {1, 2, static_cast<float>(threadIdx.x)};
}
__global__ void reversePoints(const Point* in, Point* out) {
    out[threadIdx.x] = in[31 - threadIdx.x];
}
CASE("padding-through-global-memory") {
    Buffer<Point> in(32), out(32);
    makePoints<<<1, 32>>>(in);
    reversePoints<<<1, 32>>>(in, out);
    expect(out.read()[1].z == 30);
}

__global__ void writeOwnBytes(unsigned char* out) {
    __shared__ unsigned char tile[33];
    tile[threadIdx.x] = globalIndex();
    out[globalIndex()] = 0;
    __syncthreads();
    out[blockIdx.x * 33 + 32 - threadIdx.x] += tile[32 - threadIdx.x];
}
CASE("neighbouring-bytes") {
    Buffer<unsigned char> out(33 * 7);
    writeOwnBytes<<<7, 33>>>(out);
    out.expectEach(indices);
}

struct Flags {
    unsigned low : 3;
    unsigned high : 5;
};

__global__ void setBitFields(Flags* flags) {
    flags[threadIdx.x].low = threadIdx.x % 8;
    flags[threadIdx.x].high = threadIdx.x / 8;
}
__global__ void readBitFields(const Flags* flags, int* out) {
    out[threadIdx.x] = flags[threadIdx.x].high * 8 + flags[threadIdx.x].low;
}
CASE("bit-fields") {
    Buffer<Flags> flags(32);
    Buffer<int> out(32);
    setBitFields<<<1, 32>>>(flags);
    readBitFields<<<1, 32>>>(flags, out);
    out.expectEach(indices);
}

__global__ void toGrey(const uchar4* pixels, short* grey) {
    const uchar4 pixel = pixels[threadIdx.x];
    grey[threadIdx.x] = static_cast<short>((pixel.x + pixel.y + pixel.z) / 3);
}
__global__ void paint(uchar4* pixels) {
    pixels[threadIdx.x].x = pixels[threadIdx.x].y = pixels[threadIdx.x].z = threadIdx.x;
}
CASE("pixels-without-alpha") {
    Buffer<uchar4> pixels(50);
    Buffer<short> grey(50);
    paint<<<1, 50>>>(pixels);
    toGrey<<<1, 50>>>(pixels, grey);
    grey.expectEach(indices);
}

__global__ void carveDynamicShared(float* out) {
    extern __shared__ double pool[];
    __shared__ char fixed[3];
    auto* counts = reinterpret_cast<short*>(pool + blockDim.x);
    const int t = threadIdx.x;
    pool[t] = t;
    counts[t] = 2;
    if (t < 3) {
        fixed[t] = 1;
    }
    __syncthreads();
    out[t] = pool[63 - t] * counts[63 - t] + fixed[t % 3];
}
CASE("several-arrays-in-dynamic-shared-memory") {
    Buffer<float> out(64);
    carveDynamicShared<<<1, 64, 64 * (sizeof(double) + sizeof(short))>>>(out);
    out.expectEach([](int i) { return 2 * (63 - i) + 1; });
}

__global__ void chooseArrays(int* out, int rounds) {
    __shared__ int ping[32], pong[32];
    int *from = ping, *to = pong;
    from[threadIdx.x] = threadIdx.x;
    for (int round = 0; round < rounds; ++round) {
        __syncthreads();
        to[threadIdx.x] = from[(threadIdx.x + 1) % 32];
        int* const spare = from;
        from = to;
        to = spare;
    }
    out[threadIdx.x] = from[threadIdx.x];
}
CASE("swapped-shared-arrays") {
    Buffer<int> out(32);
    chooseArrays<<<1, 32>>>(out, 7);
    out.expectEach([](int i) { return (i + 7) % 32; });
}

__global__ void followPointers(int** rows, const int* end, ptrdiff_t toOther) {
    const int t = threadIdx.x;
    rows[t % 2][t / 2] = end[-1 - t] + (end - 32)[toOther + t];
}
CASE("pointers-in-memory-and-past-the-end") {
    Buffer<int> even(16), odd(16), pair(64, indices);
    Buffer<int*> rows(2, [&](int i) { return i == 0 ? even.data() : odd.data(); });
    followPointers<<<1, 32>>>(rows, pair + 64, -32);
    even.expectAll(63);
    odd.expectAll(63);
}

__global__ void computeInHalf(float* out, __half* total) {
    const __half2 pair = __floats2half2_rn(threadIdx.x, 1);
    const __half2 result = __hfma2(pair, __float2half2_rn(2), pair);
    const __half larger = __hgt(result.x, result.y) ? __low2half(result) : __high2half(result);
    out[threadIdx.x] = __half2float(__hdiv(larger, __int2half_rn(3)));
    atomicAdd(total, __float2half(0.5f));
}
CASE("half") {
    Buffer<float> out(32);
    Buffer<__half> total(1, [](int) { return __float2half(0); });
    computeInHalf<<<1, 32>>>(out, total);
    out.expectEach([](int i) { return i > 1 ? i : 1; });
    expect(__half2float(total.read()[0]) == 16);
}

__global__ void computeInBfloat(float* out) {
    const __nv_bfloat16 value = __float2bfloat16(threadIdx.x);
    const __nv_bfloat162 twice = __hadd2(__bfloat162bfloat162(value), __bfloat162bfloat162(value));
    out[threadIdx.x] = __bfloat162float(__hmul(twice.y, __float2bfloat16(2)));
}
CASE("bfloat") {
    Buffer<float> out(32);
    computeInBfloat<<<1, 32>>>(out);
    out.expectEach([](int i) { return 4 * i; });
}

struct Entry {
    double key;
    int value;
};
__global__ void fillEntries(Entry* entries) {
    entries[threadIdx.x].key = threadIdx.x;
    entries[threadIdx.x].value = threadIdx.x;
}
__global__ void reverseEntries(Entry* entries) {
    const Entry held = entries[threadIdx.x];
    entries[threadIdx.x] = entries[31 - threadIdx.x];
    entries[31 - threadIdx.x] = held;
}
CASE("padding-from-global-to-global-memory") {
    Buffer<Entry> entries(32);
    fillEntries<<<1, 32>>>(entries);
    reverseEntries<<<1, 16>>>(entries);
    expect(entries.read()[3].value == 28);
}

template <typename T>
__global__ void bumpOwnElement(T* values, int rounds) {
    volatile T* own = &values[globalIndex()];
    *own = 0;
    for (int i = 0; i < rounds; ++i) {
        *own = *own + 1;
    }
}
CASE("neighbours-in-one-word") {
    Buffer<char> bytes(99);
    Buffer<short> shorts(99);
    bumpOwnElement<<<3, 33>>>(bytes.data(), 5);
    bumpOwnElement<<<3, 33>>>(shorts.data(), 5);
    bytes.expectAll(5);
    shorts.expectAll(5);
}
