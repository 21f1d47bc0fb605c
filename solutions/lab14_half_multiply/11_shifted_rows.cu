// Lab 14, shifted rows: rung 6's pipeline for rows that start anywhere, with no copy beforehand.
//
// A thin multiply is limited by how fast its large matrix can be read. If the rows are not aligned,
// rung 10 either moves that matrix three times, to make a copy, or loads it in single halves. This
// kernel fetches aligned chunks, several steps ahead, and shifts them in shared memory.
// shifted_tiles.cuh says how. It joins the kernels that rung 10 chooses from.
#define ABOVE_RUNG_10
#include "10_choice_by_shape.cu"  // NOLINT(bugprone-suspicious-include)
#include "shifted_tiles.cuh"

// The warps form teams of kWarpsDown by kWarpsAcross. Each team covers the block's tile, and takes
// its share of a step's terms.
template <int kRows, int kColumns, int kTerms, int kWarpsDown, int kWarpsAcross, int kStageCount>
struct Layout {
    static constexpr int kHeight = kRows;
    static constexpr int kWidth = kColumns;
    static constexpr int kDepth = kTerms;
    static constexpr int kStages = kStageCount;
    static constexpr int kWarpHeight = kHeight / kWarpsDown;
    static constexpr int kWarpWidth = kWidth / kWarpsAcross;
    static constexpr int kTeamSize = kWarpsDown * kWarpsAcross;
    static constexpr int kTeams = kShiftWarps / kTeamSize;
    static_assert(kDepth % (kTeams * kFragment) == 0, "Each team must get whole fragments.");

    struct Stage {
        ShiftedTile<kHeight, kDepth> a;
        ShiftedTile<kDepth, kWidth> b;
    };
    union Shared {
        Stage stages[kStages];
        float sums[kTeams][kHeight][kWidth + 8];
    };
    static constexpr int kBlocksPerSm = sizeof(Shared) < 74 * 1024 ? 3 : 2;  // on an H100

    using Sums = float[kWarpHeight / kFragment][kWarpWidth / kFragment][8];
    __device__ static int team() { return threadIdx.x / kWarpSize / kTeamSize; }
    __device__ static int warpTop() {
        return threadIdx.x / kWarpSize % kTeamSize / kWarpsAcross * kWarpHeight;
    }
    __device__ static int warpLeft() { return threadIdx.x / kWarpSize % kWarpsAcross * kWarpWidth; }
};

// A warp's part of a step.
template <typename L>
__device__ void multiplyStage(typename L::Sums& sums, const typename L::Stage& stage) {
    const int laneRow = threadIdx.x % kFragment;
    const int laneColumn = threadIdx.x % kWarpSize / kFragment * kChunk;
#pragma unroll
    for (int turn = 0; turn < L::kDepth / kFragment / L::kTeams; ++turn) {
        const int k = (turn * L::kTeams + L::team()) * kFragment;
        unsigned ofA[L::kWarpHeight / kFragment][4];
#pragma unroll
        for (int i = 0; i < L::kWarpHeight; i += kFragment) {
            loadFragmentOfA(ofA[i / kFragment],
                            &stage.a.rows[L::warpTop() + i + laneRow][k + laneColumn]);
        }
#pragma unroll
        for (int j = 0; j < L::kWarpWidth; j += kFragment) {
            unsigned ofB[4];
            loadFragmentOfB(ofB, &stage.b.rows[k + laneRow][L::warpLeft() + j + laneColumn]);
#pragma unroll
            for (int i = 0; i < L::kWarpHeight / kFragment; ++i) {
                multiplyFragments(sums[i][j / kFragment], ofA[i], ofB);
            }
        }
    }
}

// The teams' sums meet in shared memory, from which whole rows of C are written. blockIdx.y is the
// slice of the terms, and each slice has a C of its own.
template <typename L>
__device__ void storeTeams(const typename L::Sums& sums, typename L::Shared& shared, Output c,
                           int top, int left) {
    const int laneRow = L::warpTop() + threadIdx.x % kWarpSize / 4;
    const int laneColumn = L::warpLeft() + threadIdx.x % 4 * 2;
#pragma unroll
    for (int i = 0; i < L::kWarpHeight; i += 8) {
#pragma unroll
        for (int j = 0; j < L::kWarpWidth; j += 8) {
            const int square = j / 8 % 2 * 2 + i / 8 % 2;
            const float* pair = &sums[i / kFragment][j / kFragment][square * 2];
            *(float2*)&shared.sums[L::team()][laneRow + i][laneColumn + j] =
                make_float2(pair[0], pair[1]);
        }
    }
    __syncthreads();
    constexpr int kThreadsInRow = ShiftedTile<L::kDepth, L::kWidth>::kLanesInRow * kChunk;
    const int column = threadIdx.x % kThreadsInRow;
    const int rows =
        column < L::kWidth && column < c.width - left ? min(L::kHeight, c.height - top) : 0;
    float* to = &c.elements[((size_t)blockIdx.y * c.height + top) * c.width + left + column];
    // With 16 columns a warp reads two rows at once, which are in different banks if they are 2
    // apart.
    const int plain = threadIdx.x / kThreadsInRow;
    const int firstRow =
        kThreadsInRow == 16 ? plain / 4 * 4 + plain % 2 * 2 + plain / 2 % 2 : plain;
#pragma unroll 4
    for (int row = firstRow; row < rows; row += kShiftBlockSize / kThreadsInRow) {
        float sum = shared.sums[0][row][column];
#pragma unroll
        for (int other = 1; other < L::kTeams; ++other) {
            sum += shared.sums[other][row][column];
        }
        to[(size_t)row * c.width] = sum;
    }
}

template <typename L>
__global__ void __launch_bounds__(kShiftBlockSize, L::kBlocksPerSm)
    shiftedKernel(Matrix a, Matrix b, Output c, int tilesAcross, int stepsInSlice) {
    extern __shared__ uint4 chunks[];
    auto& shared = *(typename L::Shared*)chunks;
    allowEarlyLaunch();  // of the kernel that adds up the slices
    const int top = blockIdx.x / tilesAcross * L::kHeight;
    const int left = blockIdx.x % tilesAcross * L::kWidth;
    const int firstStep = blockIdx.y * stepsInSlice;
    const int stepCount = min(stepsInSlice, tileCount(a.width, L::kDepth) - firstStep);

    // Many rows of a narrow B share a cache line, and all the blocks want it at the same time.
    // Their requests would queue at one place in the L2 cache, so those copies go through L1.
    constexpr bool kThroughL1 = L::kWidth <= 32;
    const auto fetch = [&](unsigned step) {
        if (step < stepCount) {
            auto& stage = shared.stages[step % L::kStages];
            stage.a.template startCopies<kThroughL1>(a, top, (firstStep + step) * L::kDepth);
            stage.b.template startCopies<kThroughL1>(b, (firstStep + step) * L::kDepth, left);
        }
        endGroup();
    };
#pragma unroll 1
    for (int step = 0; step < L::kStages - 1; ++step) {
        fetch(step);
    }
    const __half tailOfA = loadTail(a);
    const __half tailOfB = loadTail(b);

    typename L::Sums sums = {};
#pragma unroll 1
    for (unsigned step = 0; step < stepCount; ++step) {
        auto& stage = shared.stages[step % L::kStages];
        // A warp shifts the rows that it copied itself, so one barrier a step is still enough.
#if __CUDA_ARCH__ >= 800
        asm volatile("cp.async.wait_group %0;" ::"n"(L::kStages - 2) : "memory");
#endif
        stage.a.shiftRows(a);
        stage.b.shiftRows(b);
        __syncthreads();
        fetch(step + L::kStages - 1);
        const int start = (firstStep + step) * L::kDepth;
        if (stage.a.isNearTail(a, top, start) || stage.b.isNearTail(b, start, left)) {
            stage.a.placeTail(a, top, start, tailOfA);
            stage.b.placeTail(b, start, left, tailOfB);
            __syncthreads();
        }
        multiplyStage<L>(sums, stage);
    }
    __syncthreads();  // Everyone has read the stages, whose memory now takes the sums.
    storeTeams<L>(sums, shared, c, top, left);
}

// With several slices, c.elements has room for as many matrices. No slice may be empty.
template <typename L>
void launchShifted(Matrix a, Matrix b, Output c, int slices) {
    const int bytes = sizeof(typename L::Shared);
    CUDA_CHECK(
        cudaFuncSetAttribute(shiftedKernel<L>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    const int tilesAcross = tileCount(c.width, L::kWidth);
    const dim3 blocks(tileCount(c.height, L::kHeight) * tilesAcross, slices);
    const int stepsInSlice = tileCount(tileCount(a.width, L::kDepth), slices);
    shiftedKernel<L><<<blocks, kShiftBlockSize, bytes>>>(a, b, c, tilesAcross, stepsInSlice);
    CUDA_CHECK(cudaGetLastError());
}

const Family kShifted = {
    kCopiesTheSmaller,
    /*columnsAtOnce=*/16,
    /*fetchFactors=*/{1, 1.49, 1.02, 5.16},
    /*l2=*/9.03e-05,
    /*store=*/{0.00233, 0.00465, 0.00597},
    /*write=*/{0.306, 0.382, 0.425},
    /*exposed=*/0.53,
    /*adding=*/1.74,
};

template <typename L>
Kernel shifted(Costs costs) {
    return {&kShifted, launchShifted<L>, L::kHeight, L::kWidth,
            L::kDepth, L::kBlocksPerSm,  costs,      sizeof(typename L::Shared)};
}

const Kernel kShiftedKernels[] = {
    shifted<Layout<16, 16, 256, 1, 1, 4>>({4.47, 0.594, 0.304, 0.15, 0.0183, 0.44}),
    shifted<Layout<16, 32, 128, 1, 1, 5>>({4.81, 0.315, 0.268, 0.106, 0.0216, 0.346}),
    shifted<Layout<16, 256, 32, 1, 8, 4>>({4.84, 0.399, 0.221, 0.21, 0.0115, 0.329}),
    shifted<Layout<32, 128, 64, 1, 4, 4>>({4.51, 0.788, 0.262, 0.255, 0.012, 0.33}),
    shifted<Layout<64, 16, 128, 2, 1, 3>>({4.68, 0.34, 0.342, 0.337, 0.0152, 0.379}),
    shifted<Layout<64, 32, 128, 2, 1, 3>>({4.61, 0.793, 0.21, 0.34, 0.0132, 0.36}),
    shifted<Layout<64, 64, 64, 2, 2, 4>>({4.67, 0.632, 0.229, 0.24, 0.0163, 0.363}),
    shifted<Layout<80, 128, 64, 1, 8, 3>>({4.55, 1.11, 0.323, 0.571, 0.0146, 0.328}),
    shifted<Layout<128, 80, 64, 4, 1, 3>>({4.27, 1.6, 0.107, 0.842, 0.0147, 0.4}),
    shifted<Layout<128, 128, 64, 4, 2, 3>>({4.28, 1.69, 0.0724, 0.832, 0.0131, 0.39}),
};

// There is no cp.async before capability 8.0, and not every GPU has room for the largest stages.
std::vector<Kernel> kernelsWithShifted() {
    const bool canCopy = ptxVersionOf(padBothKernel) >= 80;
    const size_t room = deviceAttribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    std::vector<Kernel> kernels = kernelsForThisGpu();
    for (const Kernel& kernel : kShiftedKernels) {
        if (canCopy && kernel.sharedBytes <= room) {
            kernels.push_back(kernel);
        }
    }
    return kernels;
}

void launchHalfMultiply(const __half* a, const __half* b, float* c, int height, int depth,
                        int width) {
    launchQuickest(kernelsWithShifted(), a, b, {c, height, width}, depth);
}
