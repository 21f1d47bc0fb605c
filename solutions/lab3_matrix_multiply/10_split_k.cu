// Lab 3, split-K: when P has too few tiles to occupy the GPU, several blocks share each tile.
//
// The terms are cut into slices, and blockIdx.y names a block's slice. Each slice is a smaller
// multiply of its own, of some columns of M by the same rows of N, and gives a whole matrix of
// partial sums. A second kernel adds those up. An atomicAdd would spare that kernel, but floats
// added in another order round differently, and every run would give other bits.
#include <algorithm>

#define ABOVE_RUNG_9
#include "9_tensor_cores.cu"  // NOLINT(bugprone-suspicious-include)

// The partial sums, slice after slice. Only a small P is split, so there are never many, and they
// stay in the L2 cache. Calls take turns here because all of them are in the default stream.
constexpr size_t kPartialBytes = 32 << 20;
__device__ double partialSums[kPartialBytes / sizeof(double)];

template <typename Sum>
__device__ Sum* partialsOf(Matrix p, int slice) {
    return (Sum*)partialSums + slice * ((size_t)p.height * p.width);
}

// An element's address. It takes fewer instructions from unsigned numbers, and in a kernel of a few
// microseconds those before the first load are a real share of the time.
template <typename T>
__device__ T* at(T* elements, unsigned width, unsigned row, unsigned column) {
    return elements + ((size_t)row * width + column);
}

// Narrows M and N to this block's slice. N comes with the height of a whole slice. M keeps its
// width, which is the distance between its rows.
__device__ void takeSlice(Matrix& m, Matrix& n) {
    const unsigned start = blockIdx.y * n.height;
    m.elements += start;
    n.elements = at(n.elements, n.width, start, 0);
    n.height = min(m.width - (int)start, n.height);
#if __CUDA_ARCH__ >= 900
    // The adding kernel may be started now, which hides the latency of its launch.
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

constexpr int kAddBlockSize = 256;

// Threads along x take neighbouring elements, and threads along y share the slices of each.
template <typename Sum>
__global__ void addSlicesKernel(Matrix p, int sliceCount) {
    __shared__ Sum shares[kAddBlockSize];
    const int element = blockIdx.x * blockDim.x + threadIdx.x;
    const bool inside = element < p.height * p.width;
#if __CUDA_ARCH__ >= 900
    // If this kernel was started early, it waits here until the slices are done.
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif

    // Four loads at a time, so that their latencies overlap.
    Sum sum = 0;
    for (int first = threadIdx.y; inside && first < sliceCount; first += 4 * blockDim.y) {
        Sum four[4];
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            const int slice = first + i * blockDim.y;
            four[i] = slice < sliceCount ? partialsOf<Sum>(p, slice)[element] : 0;
        }
        sum += (four[0] + four[1]) + (four[2] + four[3]);
    }
    shares[threadIdx.y * blockDim.x + threadIdx.x] = sum;
    __syncthreads();

    if (inside && threadIdx.y == 0) {
        for (int y = 1; y < blockDim.y; ++y) {
            sum += shares[y * blockDim.x + threadIdx.x];
        }
        p.elements[element] = sum;
    }
}

template <typename Sum>
void addSlices(Matrix p, int sliceCount) {
    // Elements share out a thread's slices only while that adds threads that the GPU has room for.
    const int elements = p.height * p.width;
    int sharing = 1;
    while (sharing < kWarpSize && 4 * sharing < sliceCount && elements * sharing < 1 << 17) {
        sharing *= 2;
    }
    cudaLaunchConfig_t launch = {};
    launch.blockDim = dim3(kAddBlockSize / sharing, sharing);
    launch.gridDim = tileCount(elements, launch.blockDim.x);

    // This is called programmatic dependent launch. It is safe only for a kernel that has the wait.
    cudaLaunchAttribute startEarly = {};
    startEarly.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    startEarly.val.programmaticStreamSerializationAllowed = 1;
    launch.attrs = &startEarly;
    launch.numAttrs = compiledCapability() >= 90 ? 1 : 0;
    CUDA_CHECK(cudaLaunchKernelEx(&launch, addSlicesKernel<Sum>, p, sliceCount));
}

// How a kernel's blocks find their tiles.
enum class Grid {
    kNumbered,    // blockIdx.x is the tile's number.
    kPlaced,      // The same, but if the order is free, blockIdx.z and .x are its row and column.
    kPersistent,  // The blocks loop over the numbers, so one for each SM is enough.
};

// What the host must know of a kernel whose blocks each take one slice of one tile.
struct Kernel {
    void (*function)(Matrix m, Matrix n, Matrix p);
    int height, width;  // of a tile
    int depth;          // the terms that a block takes at a step
    int blockSize;
    int sharedBytes;  // of dynamic shared memory
    int sumBytes;     // 4 if it adds in float, and 8 in double
    Grid grid = Grid::kPlaced;
    bool hasOneStep = false;    // It takes no more than `depth` terms.
    bool splitsFloats = false;  // It multiplies parts, as rung 9 does.
};

long long tilesOf(const Kernel& kernel, Matrix p) {
    return (long long)tileCount(p.height, kernel.height) * tileCount(p.width, kernel.width);
}

// The terms of a slice, if there are to be about `wanted` slices. They are whole steps, and the
// partial sums must fit.
int sliceTermsFor(const Kernel& kernel, Matrix m, Matrix p, long long wanted) {
    const long long room = kPartialBytes / kernel.sumBytes / ((size_t)p.height * p.width);
    const int slices = std::max(1LL, std::min(wanted, room));
    const long long steps = tileCount(tileCount(m.width, kernel.depth), slices);
    return std::min<long long>(steps * kernel.depth, m.width);
}

// Tiles that share rows of M or columns of N should run together, unless the L2 cache can hold both
// matrices whole. A single column of tiles has only one order.
bool orderIsFree(const Kernel& kernel, Matrix m, Matrix p) {
    const double cachedFloats = 4 << 20;
    const int mostGridZ = 65535;
    return tileCount(p.height, kernel.height) <= mostGridZ &&
           (p.width <= kernel.width || (1.0 * p.height + p.width) * m.width <= cachedFloats);
}

void launchSlices(const Kernel& kernel, Matrix m, Matrix n, Matrix p, int sliceTerms) {
    dim3 grid(tilesOf(kernel, p), tileCount(m.width, sliceTerms));
    if (kernel.grid == Grid::kPersistent && grid.y == 1) {
        grid.x = std::min<int>(grid.x, deviceAttribute(cudaDevAttrMultiProcessorCount));
    } else if (kernel.grid == Grid::kPlaced && orderIsFree(kernel, m, p)) {
        grid.z = tileCount(p.height, kernel.height);
        grid.x /= grid.z;
    }
    if (kernel.sharedBytes > 48 << 10) {
        CUDA_CHECK(cudaFuncSetAttribute(
            kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize, kernel.sharedBytes));
    }
    n.height = sliceTerms;
    kernel.function<<<grid, kernel.blockSize, kernel.sharedBytes>>>(m, n, p);
    if (grid.y > 1) {
        (kernel.sumBytes == sizeof(double) ? addSlices<double> : addSlices<float>)(p, grid.y);
    }
}

// Launches about `blocksPerSm` blocks for each SM. A slice gets at least four steps, since fewer
// would not pay for the second kernel.
void launchToFill(const Kernel& kernel, Matrix m, Matrix n, Matrix p, int blocksPerSm) {
    const int blocks = blocksPerSm * deviceAttribute(cudaDevAttrMultiProcessorCount);
    const long long wanted =
        std::min<long long>(blocks / tilesOf(kernel, p), m.width / (4 * kernel.depth));
    launchSlices(kernel, m, n, p, sliceTermsFor(kernel, m, p, wanted));
}

// Rung 8's tiles, on one slice.
template <typename Stage, int kFloats>
__global__ void __launch_bounds__(Stage::kBlockSize, kBlocksPerSm)
    slicesKernel(Matrix m, Matrix n, Matrix p) {
    takeSlice(m, n);
    if (gridDim.y > 1) {
        p.elements = partialsOf<float>(p, blockIdx.y);
    }
    multiplyTile<Stage, kFloats>(m, n, p);
}

template <typename Stage>
Kernel floatTiles(Matrix n) {
    return {rowsAreAligned(n) ? slicesKernel<Stage, kVectorWidth> : slicesKernel<Stage, 1>,
            Stage::kHeight,
            Stage::kWidth,
            kTileDepth,
            Stage::kBlockSize,
            0,
            sizeof(float),
            Grid::kNumbered};
}

void launchRung10(Matrix m, Matrix n, Matrix p) {
    const int smCount = deviceAttribute(cudaDevAttrMultiProcessorCount);
    const bool isLong = m.width >= 16 * kTileDepth && !tensorCoresPay(m, p);
    const bool isNarrow = p.height <= SmallTiles::kHeight || p.width <= LargeTiles::kWidth / 2;
    if (isLong && isNarrow && tilesOf<SmallTiles>(p) <= 4 * smCount) {
        launchToFill(floatTiles<SmallTiles>(n), m, n, p, 8);
    } else if (isLong && !isNarrow && 2 * tilesOf<LargeTiles>(p) <= smCount) {
        launchToFill(floatTiles<LargeTiles>(n), m, n, p, 2);
    } else {
        launchRung9(m, n, p);
    }
}

#ifndef ABOVE_RUNG_10
void launchMatrixMultiply(Matrix m, Matrix n, Matrix p) {
    launchRung10(m, n, p);
    CUDA_CHECK(cudaGetLastError());
}
#endif
