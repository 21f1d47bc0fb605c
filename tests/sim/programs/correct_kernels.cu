// The kernels of a first course, written as textbooks write them.
#include "case.h"

__global__ void saxpy(float a, const float* __restrict__ x, float* __restrict__ y, size_t n) {
    for (size_t i = globalIndex(); i < n; i += size_t{gridDim.x} * blockDim.x) {
        y[i] += a * x[i];
    }
}
CASE("grid-stride-loop") {
    Buffer<float> x(1001, indices), y(1001, ones);
    saxpy<<<3, 96>>>(2, x, y, 1001);
    y.expectEach([](int i) { return 2 * i + 1; });
}

constexpr int kTile = 16;

__global__ void multiplyTiled(const float* a, const float* b, float* c, int n) {
    __shared__ float aTile[kTile][kTile];
    __shared__ float bTile[kTile][kTile];
    const int x = threadIdx.x, column = blockIdx.x * kTile + x;
    const int y = threadIdx.y, row = blockIdx.y * kTile + y;
    float sum = 0;
    for (int start = 0; start < n; start += kTile) {
        aTile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        bTile[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < kTile; ++k) {
            sum += aTile[y][k] * bTile[k][x];
        }
        __syncthreads();
    }
    if (row < n && column < n) {
        c[row * n + column] = sum;
    }
}
CASE("tiled-multiply") {
    Buffer<float> a(37 * 37, [](int i) { return i / 37; }), b(37 * 37, ones), c(37 * 37);
    multiplyTiled<<<dim3(3, 3), dim3(kTile, kTile)>>>(a, b, c, 37);
    c.expectEach([](int i) { return i / 37 * 37; });
}

// Threads beyond the edge add up what nothing wrote, and drop it.
__global__ void rowSumsWithIdleGarbage(const float* in, float* out, int height) {
    __shared__ float tile[kTile][kTile];
    if (threadIdx.y < height) {
        tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * kTile + threadIdx.x];
    }
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < kTile; ++k) {
        sum += tile[threadIdx.y][k];
    }
    __syncthreads();
    tile[threadIdx.y][threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.y == 0 && threadIdx.x < height) {
        out[threadIdx.x] = tile[threadIdx.x][0];
    }
}
CASE("garbage-that-is-never-used") {
    Buffer<float> in(5 * kTile, ones), out(5);
    rowSumsWithIdleGarbage<<<1, dim3(kTile, kTile)>>>(in, out, 5);
    out.expectAll(kTile);
}

__global__ void transpose(const int* in, int* out, int height, int width) {
    __shared__ int tile[32][33];
    const int top = blockIdx.y * 32, left = blockIdx.x * 32, x = threadIdx.x;
    for (int y = threadIdx.y; y < 32; y += blockDim.y) {
        if (top + y < height && left + x < width) {
            tile[y][x] = in[(top + y) * width + left + x];
        }
    }
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += blockDim.y) {
        if (left + y < width && top + x < height) {
            out[(left + y) * height + top + x] = tile[x][y];
        }
    }
}
CASE("transpose") {
    Buffer<int> in(40 * 70, indices), out(40 * 70);
    transpose<<<dim3(3, 2), dim3(32, 8)>>>(in, out, 40, 70);
    out.expectEach([](int i) { return i % 40 * 70 + i / 40; });
}

__global__ void sumNeighbours(const int* in, int* out) {
    __shared__ int tile[64 + 2];
    const int t = threadIdx.x + 1;
    const int* mine = in + globalIndex();
    tile[t] = *mine;
    if (threadIdx.x == 0) {
        tile[0] = mine[-1];
        tile[65] = mine[64];
    }
    __syncthreads();
    out[globalIndex()] = tile[t - 1] + tile[t] + tile[t + 1];
}
CASE("stencil-with-a-halo") {
    Buffer<int> in(128 + 2, indices), out(128);
    sumNeighbours<<<2, 64>>>(in + 1, out);
    out.expectEach([](int i) { return 3 * (i + 1); });
}

__global__ void scanUpAndDown(int* values, int n) {
    extern __shared__ int tree[];
    const int t = threadIdx.x;
    tree[2 * t] = values[2 * t];
    tree[2 * t + 1] = values[2 * t + 1];
    for (int stride = 1; stride < n; stride *= 2) {
        __syncthreads();
        if (const int i = (t + 1) * 2 * stride - 1; i < n) {
            tree[i] += tree[i - stride];
        }
    }
    for (int stride = n / 4; stride > 0; stride /= 2) {
        __syncthreads();
        if (const int i = (t + 1) * 2 * stride - 1; i + stride < n) {
            tree[i + stride] += tree[i];
        }
    }
    __syncthreads();
    values[2 * t] = tree[2 * t];
    values[2 * t + 1] = tree[2 * t + 1];
}
CASE("scan") {
    Buffer<int> values(256, ones);
    scanUpAndDown<<<1, 128, 256 * sizeof(int)>>>(values, 256);
    values.expectEach([](int i) { return i + 1; });
}

__global__ void sortBitonic(int* values) {
    const unsigned t = threadIdx.x;
    for (unsigned size = 2; size <= blockDim.x; size *= 2) {
        for (unsigned stride = size / 2; stride > 0; stride /= 2) {
            const unsigned other = t ^ stride;
            if (other > t && (values[t] > values[other]) == ((t & size) == 0)) {
                const int kept = values[t];
                values[t] = values[other];
                values[other] = kept;
            }
            __syncthreads();
        }
    }
}
CASE("bitonic-sort-in-global-memory") {
    Buffer<int> values(128, [](int i) { return i * 37 % 128; });
    sortBitonic<<<1, 128>>>(values);
    values.expectEach(indices);
}

__global__ void spreadUntilStable(int* out) {
    __shared__ int level[64];
    const int t = threadIdx.x;
    level[t] = t == 0 ? 7 : 0;
    bool changed = true;
    while (__syncthreads_or(changed)) {
        const int left = level[max(t - 1, 0)];
        changed = left > level[t];
        __syncthreads();
        level[t] = left;
    }
    out[t] = level[t] + __syncthreads_count(t < 10) + __syncthreads_and(t < 64);
}
CASE("barriers-that-vote") {
    Buffer<int> out(64);
    spreadUntilStable<<<1, 64>>>(out);
    out.expectAll(7 + 10 + 1);
}

__global__ void leaveAsABlock(int* out, int blockCount) {
    __shared__ int first;
    if (blockIdx.x >= blockCount) {
        return;
    }
    if (threadIdx.x == 0) {
        first = blockIdx.x;
    }
    __syncthreads();
    if (threadIdx.x != 63) {
        return;
    }
    out[blockIdx.x] = first;
}
CASE("returns-that-skip-no-barrier") {
    Buffer<int> out(3);
    leaveAsABlock<<<5, 64>>>(out, 3);
    out.expectEach(indices);
}

__global__ void numberCells(int* out) {
    const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    const int cell = block * blockDim.x * blockDim.y * blockDim.z + thread;
    out[cell] = cell;
}
CASE("three-dimensions") {
    Buffer<int> out(24 * 105);
    numberCells<<<dim3(2, 3, 4), dim3(3, 5, 7)>>>(out);
    out.expectEach(indices);
}

__global__ void softmax(float* row, int n) {
    float largest = -INFINITY;
    for (int i = threadIdx.x; i < n; i += warpSize) {
        largest = fmaxf(largest, row[i]);
    }
    for (int offset = 16; offset > 0; offset /= 2) {
        largest = fmaxf(largest, __shfl_xor_sync(kAllLanes, largest, offset));
    }
    float sum = 0;
    for (int i = threadIdx.x; i < n; i += warpSize) {
        row[i] = expf(row[i] - largest);
        sum += row[i];
    }
    for (int offset = 16; offset > 0; offset /= 2) {
        sum += __shfl_xor_sync(kAllLanes, sum, offset);
    }
    for (int i = threadIdx.x; i < n; i += warpSize) {
        row[i] /= sum;
    }
}
CASE("softmax") {
    Buffer<float> row(80, [](int i) { return i < 64 ? 500 : 0; });
    softmax<<<1, 32>>>(row, 80);
    row.expectEach([](int i) { return i < 64 ? 1.0 / 64 : 0; });
}
