// Lab 14, specialised warps: one warp only fetches, and the others only multiply and store.
//
// The producer and the consumers share a ring of stages, and no __syncthreads. Each stage has two
// mbarriers: the consumers wait until it is `full`, and the producer until it is `empty`. There is
// one block on each SM, which is persistent: it takes one tile of C after another. So while the
// consumers store a tile, the producer is already filling the ring for the next.
#define ABOVE_RUNG_6
#include "6_async_pipeline.cu"
#include "early_launch.cuh"
#include "edge_boxes.cuh"
#include "warpgroups.cuh"

constexpr int kRingBytes = 224 * 1024;
constexpr int kMostStages = 8;
constexpr int kBandHeight = 16;  // in tiles
constexpr int kBoxWidth = 32;    // A warp stores 16 rows of this many sums at a time.

using Box = float[kFragment][kBoxWidth];

template <int kHeight, int kWidth>
struct Ring {
    static constexpr int kConsumerWarps = kHeight / kFragment;
    static constexpr int kThreads = (kConsumerWarps + 1) * kWarpSize;
    static constexpr int kStageBytes = sizeof(Tiles<kHeight, kWidth>);
    // A warp has two boxes for its sums, unless that would leave room for under four stages.
    static constexpr int kBoxBytes = kConsumerWarps * sizeof(Box);
    static constexpr int kOutBoxes = 2 * kBoxBytes + 4 * kStageBytes <= kRingBytes ? 2 : 1;
    static constexpr int kRoom = (kRingBytes - kOutBoxes * kBoxBytes) / kStageBytes;
    static constexpr int kStages = kRoom < kMostStages ? kRoom : kMostStages;

    Tiles<kHeight, kWidth> stages[kStages];
    Box boxes[kConsumerWarps][kOutBoxes];
    uint64_t full[kStages];
    uint64_t empty[kStages];
};

// Rung 10 may cut the terms into slices, each with a C of its own. Here there is only one.
struct Job {
    EdgeMaps inputs;
    CUtensorMap mapOfC;
    bool hasMapOfC;
    Output c;
    int stepCount;
    int slices;
};

struct Piece {
    int top;
    int left;
    int slice;
    int firstStep;
    int endStep;
};

// The tiles are numbered down a band of rows, a column at a time. Those that are computed at the
// same time then form a square, whose rows of A and columns of B fit into the L2 cache.
__device__ Piece pieceOf(const Job& job, int number, int tileHeight, int tileWidth) {
    const int tilesDown = tileCount(job.c.height, tileHeight);
    const int tilesAcross = tileCount(job.c.width, tileWidth);
    const int slice = number / (tilesDown * tilesAcross);
    const int tile = number % (tilesDown * tilesAcross);
    const int bandTop = tile / (kBandHeight * tilesAcross) * kBandHeight;
    const int inBand = tile - bandTop * tilesAcross;
    const int bandHeight = min(kBandHeight, tilesDown - bandTop);
    const int steps = tileCount(job.stepCount, job.slices);
    return {(bandTop + inBand % bandHeight) * tileHeight, inBand / bandHeight * tileWidth, slice,
            slice * steps, min((slice + 1) * steps, job.stepCount)};
}

#if __CUDA_ARCH__ == 900

// Where a box keeps a sum. As in the tiles, its chunks of 16 bytes are swizzled.
__device__ float* sumInBox(Box& box, int row, int column) {
    return &box[row][column ^ (row % 8 * 4)];
}

// A warp stores its 16 rows of sums through shared memory, so that whole cache lines are written.
// If C has a tensor map then the TMA writes them, and the warp need not wait for that.
template <int kWidth, int kOutBoxes>
__device__ void storeRows(const float (&sums)[kWidth / 2], Box (&boxes)[kOutBoxes], const Job& job,
                          int slice, int top, int left) {
    const int lane = threadIdx.x % kWarpSize;
    const Output c = job.c;
    float* elements = &c.elements[(size_t)slice * c.height * c.width];
#pragma unroll
    for (int j = 0; j < kWidth; j += kBoxWidth) {
        if (top >= c.height || left + j >= c.width) {
            return;
        }
        Box& box = boxes[j / kBoxWidth % kOutBoxes];
        // The box is free once the TMA, or every lane, has read what it held before. Any box may
        // have been the last of the tile before, so a tile starts by waiting for them all.
        if (lane == 0 && j == 0) {
            asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
        } else if (lane == 0) {
            asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(kOutBoxes - 1) : "memory");
        }
        __syncwarp();
        // The swizzle gives a pair of rows the same banks. So while the even row stores into one of
        // the box's two fragments, the odd row stores into the other.
        const bool isOddRow = lane / 4 % 2 == 1;
#pragma unroll
        for (int i = 0; i < 8; ++i) {
            const float* own = &sums[j / 2 + i * 2];
            const float* other = &sums[j / 2 + (i ^ 4) * 2];
            const int square = isOddRow ? i ^ 4 : i;
            *(float2*)sumInBox(box, square % 2 * 8 + lane / 4, square / 2 * 8 + lane % 4 * 2) =
                make_float2(isOddRow ? other[0] : own[0], isOddRow ? other[1] : own[1]);
        }
        if (job.hasMapOfC) {
            showWritesToTma();
            __syncwarp();
            if (lane == 0) {
                asm volatile(
                    "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                    "cp.async.bulk.commit_group;" ::"l"(&job.mapOfC),
                    "r"(left + j), "r"(slice * c.height + top), "r"(sharedAddress(box))
                    : "memory");
            }
        } else {
            __syncwarp();
            const int rows = left + j + lane < c.width ? min(kFragment, c.height - top) : 0;
            float* to = &elements[(size_t)top * c.width + left + j + lane];
#pragma unroll 4
            for (int row = 0; row < rows; ++row) {
                to[(size_t)row * c.width] = *sumInBox(box, row, lane);
            }
        }
    }
}

#endif

template <int kHeight, int kWidth>
__global__ void __launch_bounds__(Ring<kHeight, kWidth>::kThreads, 1)
    specialisedKernel(const __grid_constant__ Job job, int pieceCount) {
#if __CUDA_ARCH__ == 900
    using Shared = Ring<kHeight, kWidth>;
    Shared& ring = alignedShared<Shared>();
    allowEarlyLaunch();  // of the kernel that adds up rung 10's slices
    if (threadIdx.x < Shared::kStages) {
        initBarrier(&ring.full[threadIdx.x], 1);
        initBarrier(&ring.empty[threadIdx.x], Shared::kConsumerWarps);
        showWritesToTma();
    }
    __syncthreads();

    // The shuffle tells the compiler that all lanes agree, and so will on wgmma's descriptors.
    const int warp = __shfl_sync(~0U, threadIdx.x / kWarpSize, 0);
    const bool isFirstLane = threadIdx.x % kWarpSize == 0;
    // Both sides count the steps of all the block's tiles, and so agree on each one's stage.
    unsigned count = 0;
    if (warp == Shared::kConsumerWarps) {
        for (int number = blockIdx.x; isFirstLane && number < pieceCount; number += gridDim.x) {
            const Piece piece = pieceOf(job, number, kHeight, kWidth);
            for (int step = piece.firstStep; step < piece.endStep; ++step, ++count) {
                const int stage = count % Shared::kStages;
                if (count >= Shared::kStages) {
                    awaitPhase(&ring.empty[stage], count / Shared::kStages - 1);
                }
                startBoxesInside(ring.stages[stage], job.inputs, job.c, piece.top, piece.left,
                                 step * kPanel, &ring.full[stage]);
            }
        }
        return;
    }

    for (int number = blockIdx.x; number < pieceCount; number += gridDim.x) {
        const Piece piece = pieceOf(job, number, kHeight, kWidth);
        float sums[kWidth / 2] = {};
        for (int step = piece.firstStep; step < piece.endStep; ++step, ++count) {
            const int stage = count % Shared::kStages;
            awaitPhase(&ring.full[stage], count / Shared::kStages);
            startMultiplies(sums, ring.stages[stage], warp / kGroupWarps * kGroupHeight);
            // This step's multiplies keep the tensor cores busy while the last step's stage is
            // handed back.
            awaitMultiplies<1>(sums);
            if (isFirstLane && step > piece.firstStep) {
                arrive(&ring.empty[(count - 1) % Shared::kStages]);
            }
        }
        awaitMultiplies<0>(sums);
        if (isFirstLane) {
            arrive(&ring.empty[(count - 1) % Shared::kStages]);
        }
        storeRows<kWidth>(sums, ring.boxes[warp], job, piece.slice, piece.top + warp * kFragment,
                          piece.left);
    }
    // The block's shared memory must last until the TMA has read it.
    asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
#endif
}

// With several slices, c.elements has room for as many matrices. No slice may be empty.
template <int kHeight, int kWidth>
void launchSpecialised(Matrix a, Matrix b, Output c, int slices) {
    Job job = {describeWithEdge(a, b, kHeight), {}, false, c, tileCount(a.width, kPanel), slices};
    // One map covers all the slices, so a box must not reach from one into the next.
    job.hasMapOfC = (slices == 1 || c.height % kFragment == 0) && c.width % 4 == 0 &&
                    (size_t)c.elements % sizeof(float4) == 0;
    if (job.hasMapOfC) {
        job.mapOfC = describeMatrix(c.elements, slices * c.height, c.width, c.width, kFragment);
    }
    using Shared = Ring<kHeight, kWidth>;
    const auto kernel = specialisedKernel<kHeight, kWidth>;
    const int bytes = sizeof(Shared) + kSwizzleBytes;
    CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    const int pieceCount = tileCount(c.height, kHeight) * tileCount(c.width, kWidth) * slices;
    // The fewest blocks that need no more rounds. 128 of an H100's 132 SMs beat all of them at 512
    // tiles, since the tiles of each round then make a whole rectangle.
    const int rounds = tileCount(pieceCount, deviceAttribute(cudaDevAttrMultiProcessorCount));
    const int blockCount = tileCount(pieceCount, rounds);
    kernel<<<blockCount, Shared::kThreads, bytes>>>(job, pieceCount);
    CUDA_CHECK(cudaGetLastError());
}

#ifndef ABOVE_RUNG_9
void launchHalfMultiply(const __half* a, const __half* b, float* c, int height, int depth,
                        int width) {
    const Matrix alignedA = alignRows(a, height, depth);
    const Matrix alignedB = alignRows(b, depth, width);
    if (runsAsHopper(specialisedKernel<128, 256>)) {
        launchSpecialised<128, 256>(alignedA, alignedB, {c, height, width}, 1);
    } else {
        launchPipeline(alignedA, alignedB, {c, height, width});
    }
    releaseRows(alignedA, a);
    releaseRows(alignedB, b);
}
#endif
