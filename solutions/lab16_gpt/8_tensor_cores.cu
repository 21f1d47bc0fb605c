// Rung 8: a multiply that is made for the prompt, on lab 14's tensor cores.
//
// Rung 7 spends most of a long prompt in lab 3's multiply, which must suit any shape and any float.
// This one knows more. Its values fit a half's range, so split_halves.cuh applies. Its weights are
// there early. And the kernel after it can add up the slices of a split sum, as it reads them.
#define ABOVE_RUNG_7
#include "7_fused_prompt.cu"  // NOLINT(bugprone-suspicious-include)
#include "split_halves.cuh"

inline constexpr int kTileHeight = 64;
inline constexpr int kMostSlices = 16;

// A block's tile is kTileHeight by kWidth, which is 64 or 128, and each of its four warps has a
// quarter. This is what the block keeps in shared memory for one step.
template <int kWidth>
struct Stage {
    static constexpr int kWarpsAcross = kWidth / kWarpWidth;
    static constexpr int kWarpHeight = kTileHeight * kWarpsAcross / 4;
    static constexpr int kBlocksOnSm = kWidth == 64 ? 3 : 2;  // The registers allow no more.

    SplitTile<kTileHeight, kTerms> a;
    SplitTile<kTerms, kWidth> b;
};

// Block (x, y, z) works out slice z of the sums, for the tile in column x and row y.
template <int kWidth>
__global__ void __launch_bounds__(kBlockSize, Stage<kWidth>::kBlocksOnSm)
    productKernel(Linear linear, const float* in, int rows, float* slices, int sliceSize) {
    using Tile = Stage<kWidth>;
    extern __shared__ __align__(32) char stageBytes[];
    const int top = blockIdx.y * kTileHeight;
    const int left = blockIdx.x * kWidth;
    const int warpTop = threadIdx.x / kWarpSize / Tile::kWarpsAcross * Tile::kWarpHeight;
    const int warpLeft = threadIdx.x / kWarpSize % Tile::kWarpsAcross * kWarpWidth;
    const int first = blockIdx.z * (linear.inputs / kTerms) / gridDim.z;
    const int end = (blockIdx.z + 1) * (linear.inputs / kTerms) / gridDim.z;

    TileInFlight<kTileHeight, kTerms> a(in + top * linear.inputs + first * kTerms, linear.inputs,
                                        rows - top);
    TileInFlight<kTerms, kWidth> b(linear.weights + first * kTerms * linear.outputs + left,
                                   linear.outputs, kTerms);
    letNextKernelStart();
    b.loadAndMove(kTerms * linear.outputs);
    awaitKernelBefore();
    a.loadAndMove(kTerms);

    WarpSums<Tile::kWarpHeight> own;
    for (int step = first; step < end; ++step) {
        Tile& stage = ((Tile*)stageBytes)[step % 2];
        a.splitInto(stage.a);
        b.splitInto(stage.b);
        if (step + 1 < end) {
            a.loadAndMove(kTerms);
            b.loadAndMove(kTerms * linear.outputs);
        }
        // With two stages, one barrier a step is enough: all have left the one that is filled next.
        __syncthreads();
        if (top + warpTop < rows) {
            own.addStep(stage.a, warpTop, stage.b, warpLeft);
        }
    }
    if (top + warpTop < rows) {
        own.store(
            slices + blockIdx.z * sliceSize + (top + warpTop) * linear.outputs + left + warpLeft,
            linear.outputs);
    }
}

int partsOf(int whole, int part) {
    return (whole + part - 1) / part;
}

int countMultiprocessors() {
    int device = 0;
    int count = 0;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
    return count;
}

// Few tiles leave SMs idle, and so does a last wave that is nearly empty. Slices make more blocks,
// with fewer steps each. A block's start and its stores cost about as much as two steps.
int chooseSlices(int tiles, int steps, int blocksInWave) {
    const auto timeOf = [=](int slices) {
        return partsOf(tiles * slices, blocksInWave) * (partsOf(steps, slices) + 2);
    };
    int best = 1;
    for (int slices = 2; slices <= steps && slices <= kMostSlices; ++slices) {
        best = timeOf(slices) < timeOf(best) ? slices : best;
    }
    return best;
}

// Launches one prompt's products, and keeps the memory for their slices.
struct Multiplier {
    int rows;
    int multiprocessors = countMultiprocessors();
    float* room = nullptr;
    int roomSize = 0;

    template <int kWidth>
    Product launch(Linear linear, const float* in) {
        using Tile = Stage<kWidth>;
        dim3 grid(linear.outputs / kWidth, partsOf(rows, kTileHeight));
        grid.z = chooseSlices(grid.x * grid.y, linear.inputs / kTerms,
                              multiprocessors * Tile::kBlocksOnSm);
        // A warp stores all its sums, even those that stick out below the last row.
        const int sliceSize = partsOf(rows, Tile::kWarpHeight) * Tile::kWarpHeight * linear.outputs;
        if (const int size = grid.z * sliceSize; size > roomSize) {
            release();
            room = allocateScratch<float>(size);
            roomSize = size;
        }
        CUDA_CHECK(cudaFuncSetAttribute(
            productKernel<kWidth>, cudaFuncAttributeMaxDynamicSharedMemorySize, 2 * sizeof(Tile)));
        launchEarly(productKernel<kWidth>, {grid, kBlockSize, 2 * sizeof(Tile)}, linear, in, rows,
                    room, sliceSize);
        return {linear.bias, room, (int)grid.z, sliceSize};
    }

    void release() const {
        if (room != nullptr) {
            freeScratch(room);
        }
    }
};

void launchPrompt(const PlainDecoder* d, const int* tokens, int rows, float* logits) {
    Multiplier multiplier = {rows};
    launchFusedPrompt(d, tokens, rows, logits, [&](Linear linear, const float* in) {
        // A wide tile fetches less from L2 for each product, but there are only half as many.
        const bool isWide = rows > 256 && linear.outputs % 128 == 0;
        return isWide ? multiplier.launch<128>(linear, in) : multiplier.launch<64>(linear, in);
    });
    multiplier.release();
}

#ifndef ABOVE_RUNG_8
void launchForward(Decoder* decoder, const int* tokens, int known, int length, float* logits) {
    if (length - known > 1) {
        launchPrompt(decoder->plain, tokens, length, logits);
    } else {
        launchTokenByGraph(decoder, tokens, known, logits);
    }
}
#endif
