// Lab 3, kernel fusion: the kernel that multiplies on rung 9's tensor cores also splits the floats.
//
// Rung 9 reads M and N, writes panels of twice their size, and reads those again. That is five
// times the bytes, which only a multiply with every side large can afford. Here the parts never
// leave the SM. Two warpgroups fetch: they copy M's tile as it is, and make N's panel in shared
// memory. Two more multiply: they split M's floats in registers, from where the tensor cores can
// take their first operand. Blocks are persistent, which means that each loops over many tiles, so
// the next tile's first steps are fetched while the last tile's sums are stored.
#define ABOVE_RUNG_12
#include "12_sums_in_double.cu"  // NOLINT(bugprone-suspicious-include)

constexpr int kFetchingThreads = 2 * kGroupSize;
constexpr int kFusedBlockSize = kFetchingThreads + kMultiplyingThreads;
constexpr int kFusedStages = 4;
constexpr int kColumnsAtOnce = 64;  // when sums are stored

// With fewer terms, a plain sum of floats has far less error than splitting into parts has.
constexpr int kLeastTermsToSplit = 24;

// Rung 12's kernel can split as well, as it reads its fragments. That suits tiles too small for a
// warpgroup, and three multiplies in TF32 take less time than one in double.
struct Parts {
    unsigned high, low;

    // Every warp splits its own copy, so this rounds in two instructions. The multiply adds about
    // half of TF32's last place, and cannot overflow because it rounds towards zero.
    __device__ Parts& operator=(float value) {
        high = __float_as_uint(__fmul_rz(value, 1.00035f)) & ~0x1fff;
        low = __float_as_uint(value - __uint_as_float(high));
        return *this;
    }
};

__device__ void multiplyFragments(float (&sums)[4], const Parts (&m)[4], const Parts (&n)[2]) {
#if __CUDA_ARCH__ >= 800
    float products[4] = {};
    const auto add = [&](unsigned Parts::* ofM, unsigned Parts::* ofN) {
        asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32"
            " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+f"(products[0]), "+f"(products[1]), "+f"(products[2]), "+f"(products[3])
            : "r"(m[0].*ofM), "r"(m[1].*ofM), "r"(m[2].*ofM), "r"(m[3].*ofM), "r"(n[0].*ofN),
              "r"(n[1].*ofN));
    };
    add(&Parts::low, &Parts::high);
    add(&Parts::high, &Parts::low);
    add(&Parts::high, &Parts::high);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        sums[i] += products[i];
    }
#endif
}

template <typename Tile, typename Warps, int kStageCount>
Kernel splitTiles() {
    Kernel kernel = fragmentTiles<Parts, float, Tile, Warps, kStageCount>();
    kernel.splitsFloats = true;
    return kernel;
}

struct FusedShared {
    Panel n[kFusedStages];
    float m[kFusedStages][kPanelWidth][kPanelDepth + 4];  // padded as in rung 12

    // Each multiplying warp passes its sums through here, so that its stores to P are coalesced.
    float rows[kMultiplyingThreads / kWarpSize][8][kColumnsAtOnce + 8];

    uint64_t full[kFusedStages];
    uint64_t empty[kFusedStages];
};

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ == 900

// Only one step's loads are in flight at a time, which is too few for the latency of device memory.
// So the L2 cache is asked for a later step's tiles, 128 bytes by each thread.
__device__ void prefetchTiles(Matrix m, Matrix n, Place corner, int start) {
    const bool isOfM = threadIdx.x < kGroupSize;
    const int thread = threadIdx.x % kGroupSize;
    const int term = isOfM ? kPanelDepth - 1 : thread / 4;
    const int column = thread % 4 * kWarpSize;
    if (term < n.height - start &&
        (isOfM ? thread < m.height - corner.row : column < n.width - corner.column)) {
        const float* line = isOfM ? &m.elements[indexOf(m, corner.row + thread, start + term)]
                                  : &n.elements[indexOf(n, start + term, corner.column + column)];
        asm volatile("prefetch.global.L2 [%0];" ::"l"(line));
    }
}

// A thread loads half of one column of N's tile, which is half a line of the panel. Neighbouring
// lanes take neighbouring columns, so the loads are coalesced and the stores do the transposing.
__device__ void makePanel(Panel& panel, Matrix n, Place corner, int start) {
    constexpr int kEach = kPartFloats / kFetchingThreads;
    const int line = threadIdx.x % kPanelWidth;
    const int first = threadIdx.x / kPanelWidth * kEach;
    const int terms = line < n.width - corner.column ? n.height - start - first : 0;
    const float* from = n.elements + indexOf(n, start, corner.column) + indexOf(n, first, line);
    float values[kEach];
#pragma unroll
    for (int i = 0; i < kEach; ++i, from += n.width) {
        values[i] = i < terms ? *from : 0.0f;
    }
#pragma unroll
    for (int i = 0; i < kEach; i += kVectorWidth) {
        const int place = line * kPanelDepth + ((first + i) ^ (line % 8 * kVectorWidth));
        const float4 high = {roundToTf32(values[i]), roundToTf32(values[i + 1]),
                             roundToTf32(values[i + 2]), roundToTf32(values[i + 3])};
        *(float4*)&panel.high[place] = high;
        *(float4*)&panel.low[place] = {values[i] - high.x, values[i + 1] - high.y,
                                       values[i + 2] - high.z, values[i + 3] - high.w};
    }
}

// Steps are counted on from one tile to the next, so the pipeline never drains.
__device__ __forceinline__ void fetchTile(FusedShared& shared, unsigned& step, Matrix m, Matrix n,
                                          Place corner) {
#pragma unroll 1
    for (int i = 0; i < tileCount(n.height, kPanelDepth); ++i, ++step) {
        const int start = i * kPanelDepth;
        const int stage = step % kFusedStages;
        if (n.height - start > 2 * kPanelDepth) {
            prefetchTiles(m, n, corner, start + 2 * kPanelDepth);
        }
        if (step >= kFusedStages) {
            awaitRound(&shared.empty[stage], step / kFusedStages - 1);
        }
        startRows<kPanelDepth, kFetchingThreads, false>(
            shared.m[stage], m.elements + indexOf(m, corner.row, start), m.width,
            m.height - corner.row, n.height - start);
        makePanel(shared.n[stage], n, corner, start);

        // The fence is for the tensor cores, which read shared memory by a route of their own.
        asm volatile("cp.async.wait_all; fence.proxy.async.shared::cta;" ::: "memory");
        arrive(&shared.full[stage]);
    }
}

constexpr int kFragments = kPanelDepth / kTermsAtOnce;

// Starts products = m * n, or products += m * n, over 8 terms. M's fragment is in registers, laid
// out as in rung 12.
__device__ void startFragment(float* products, const unsigned (&m)[4], uint64_t n, bool adds) {
    asm volatile("{ .reg .pred adds; setp.ne.b32 adds, %69, 0;" WGMMA
                 "{%64, %65, %66, %67}, %68, adds, 1, 1; }"
                 : ALL(products)
                 : "r"(m[0]), "r"(m[1]), "r"(m[2]), "r"(m[3]), "l"(n), "r"(int{adds}));
}

// The two multiplying warpgroups take turns at the tensor cores, so that one splits and adds while
// the other multiplies. Barrier 1 is the first one's turn, and barrier 2 the second's.
__device__ int ownTurn() {
    return threadIdx.x / kGroupSize % 2 + 1;
}

__device__ void awaitTurn() {
    asm volatile("bar.sync %0, %1;" ::"r"(ownTurn()), "n"(kMultiplyingThreads) : "memory");
}

__device__ void passTurn() {
    asm volatile("bar.arrive %0, %1;" ::"r"(3 - ownTurn()), "n"(kMultiplyingThreads) : "memory");
}

// Adds one step to the sums. `mValues` is where this lane's first float of M is.
__device__ __forceinline__ void multiplyStep(float* sums, float* products, const float* mValues,
                                             const Panel& n) {
    unsigned high[kFragments][4];
    unsigned low[kFragments][4];
#pragma unroll
    for (int k = 0; k < kFragments; ++k) {
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            const float value =
                mValues[i % 2 * 8 * (kPanelDepth + 4) + k * kTermsAtOnce + i / 2 * 4];
            const float rounded = roundToTf32(value);
            high[k][i] = __float_as_uint(rounded);
            low[k][i] = __float_as_uint(value - rounded);
        }
    }
    awaitTurn();
    asm volatile("wgmma.fence.sync.aligned;" : ALL(products)::"memory");
    constexpr int kNext = kTermsAtOnce / kVectorWidth;  // from one descriptor to the next
#pragma unroll
    for (int k = 0; k < kFragments; ++k) {
        startFragment(products, low[k], describe(n.high) + k * kNext, k > 0);
        startFragment(products, high[k], describe(n.low) + k * kNext, true);
    }
#pragma unroll
    for (int k = 0; k < kFragments; ++k) {
        startFragment(products, high[k], describe(n.high) + k * kNext, true);
    }
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    passTurn();
    asm volatile("wgmma.wait_group.sync.aligned 0;" : ALL(products)::"memory");
#pragma unroll
    for (int i = 0; i < kGroupSums; ++i) {
        sums[i] += products[i];
    }
}

// Stores a warp's 16 rows, whose first is row `top` of the tile, a quarter at a time.
__device__ __forceinline__ void storeRows(const float* sums, float (&rows)[8][kColumnsAtOnce + 8],
                                          Matrix p, Place corner, int top) {
    const int lane = threadIdx.x % kWarpSize;
#pragma unroll
    for (int quarter = 0; quarter < 4; ++quarter) {
        const Place first = {quarter / 2 * 8, quarter % 2 * kColumnsAtOnce};
#pragma unroll
        for (int column = 0; column < kColumnsAtOnce; column += 8) {
            const float* pair = &sums[(first.column + column) / 2 + first.row / 4];
            *(float2*)&rows[lane / 4][column + lane % 4 * 2] = {pair[0], pair[1]};
        }
        __syncwarp();
        float inOrder[8][kColumnsAtOnce / kWarpSize];
#pragma unroll
        for (int i = 0; i < 8 * kColumnsAtOnce / kWarpSize; ++i) {
            inOrder[i / 2][i % 2] = rows[i / 2][i % 2 * kWarpSize + lane];
        }
        __syncwarp();
        storeInside<1, kWarpSize>(p.elements, inOrder, p, corner,
                                  {top + first.row, first.column + lane});
    }
}

__device__ __forceinline__ void computeTile(FusedShared& shared, unsigned& step, Matrix m, Matrix n,
                                            Matrix p, Place corner) {
    const int warp = (threadIdx.x - kFetchingThreads) / kWarpSize;
    const int row = warp * 16 + threadIdx.x % kWarpSize / 4;
    const int term = threadIdx.x % 4;
    float sums[kGroupSums] = {};
    float products[kGroupSums] = {};
#pragma unroll 1
    for (int i = 0; i < tileCount(n.height, kPanelDepth); ++i, ++step) {
        const int stage = step % kFusedStages;
        awaitRound(&shared.full[stage], step / kFusedStages);
        multiplyStep(sums, products, &shared.m[stage][row][term], shared.n[stage]);
        arrive(&shared.empty[stage]);
    }
    storeRows(sums, shared.rows[warp], p, corner, warp * 16);
}

__global__ void __launch_bounds__(kFusedBlockSize, 1) fusedKernel(Matrix m, Matrix n, Matrix p) {
    extern __shared__ char bytes[];
    auto& shared = *(FusedShared*)&bytes[-sharedAddress(bytes) % kSwizzleBytes];
    takeSlice(m, n);
    if (gridDim.y > 1) {
        p.elements = partialsOf<float>(p, blockIdx.y);
    }
    const int tiles = tileCount(p.height, kPanelWidth) * tileCount(p.width, kPanelWidth);

    if (threadIdx.x < kFusedStages) {
        initBarrier(&shared.full[threadIdx.x], kFetchingThreads);
        initBarrier(&shared.empty[threadIdx.x], kMultiplyingThreads);
    }
    __syncthreads();

    // Every thread starts with 128 registers. The multiplying ones need more, and get them from the
    // others.
    unsigned step = 0;
    if (threadIdx.x < kFetchingThreads) {
        asm volatile("setmaxnreg.dec.sync.aligned.u32 64;");
        for (int tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
            fetchTile(shared, step, m, n, cornerOf<kPanelWidth, kPanelWidth>(tile, p));
        }
    } else {
        asm volatile("setmaxnreg.inc.sync.aligned.u32 192;");
        if (ownTurn() == 2) {
            passTurn();
        }
        for (int tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
            computeTile(shared, step, m, n, p, cornerOf<kPanelWidth, kPanelWidth>(tile, p));
        }
        if (ownTurn() == 1) {
            awaitTurn();  // A block must not end with a barrier half full.
        }
    }
}

#else
__global__ void fusedKernel(Matrix m, Matrix n, Matrix p) {}
#endif

Kernel fusedTiles() {
    Kernel kernel = {fusedKernel,   kPanelWidth,      kPanelWidth,
                     kPanelDepth,   kFusedBlockSize,  sizeof(FusedShared) + kSwizzleBytes,
                     sizeof(float), Grid::kPersistent};
    kernel.splitsFloats = true;
    return kernel;
}

void launchRung13(Matrix m, Matrix n, Matrix p) {
    // A block takes some microseconds to start, so each SM should have at least a few steps.
    const Kernel fused = fusedTiles();
    const long long steps = tilesOf(fused, p) * tileCount(m.width, kPanelDepth);
    const int leastSide = std::min(p.height, p.width);
    if (compiledCapability() == 90 && m.width >= kLeastTermsToSplit &&
        leastSide > kPanelWidth / 4 &&
        steps >= 4 * deviceAttribute(cudaDevAttrMultiProcessorCount)) {
        launchToFill(fused, m, n, p, 1);
    } else if (hasFastDoubles() && m.width >= kLeastTermsToSplit && p.height > 16 &&
               p.height <= 32 && p.width >= kPanelWidth) {
        launchToFill(splitTiles<Box<32, 32, 128>, Box<1, 1, 4>, 3>(), m, n, p, 3);
    } else {
        launchRung12(m, n, p);
    }
}

#ifndef ABOVE_RUNG_13
void launchMatrixMultiply(Matrix m, Matrix n, Matrix p) {
    launchRung13(m, n, p);
    CUDA_CHECK(cudaGetLastError());
}
#endif
