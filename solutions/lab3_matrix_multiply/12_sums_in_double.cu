// Lab 3, sums in double: tensor cores for the shapes that are too small or too narrow for rung 9.
//
// The tensor cores of an A100 or an H100 multiply doubles as fast as its threads multiply floats.
// A warp's one instruction replaces dozens, and reads far less of shared memory, so even a small
// tile keeps them busy. A product of two floats is exact in double, so nothing needs to be split,
// and each element of P is rounded to float only once, however long its sum.
//
// GPUs whose doubles are slow, which are most of those made for graphics, get rung 11.
#include <type_traits>

#define ABOVE_RUNG_11
#include "11_thin_shapes.cu"  // NOLINT(bugprone-suspicious-include)

// A warp multiplies a fragment of 16 by 8 by one of 8 by 8. With g = lane / 4 and t = lane % 4, a
// lane holds these, as (row, column):
//
//   m     (g, t)   (g + 8, t)    (g, t + 4)    (g + 8, t + 4)
//   n     (t, g)   (t + 4, g)
//   sums  (g, 2t)  (g, 2t + 1)   (g + 8, 2t)   (g + 8, 2t + 1)
using Fragment = Box<16, 8, 8>;

__device__ void multiplyFragments(double (&sums)[4], const double (&m)[4], const double (&n)[2]) {
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64"
        " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
        : "d"(m[0]), "d"(m[1]), "d"(m[2]), "d"(m[3]), "d"(n[0]), "d"(n[1]));
#elif __CUDA_ARCH__ >= 800
    // Before capability 9.0, an instruction takes half of the rows and half of the terms.
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+d"(sums[i % 2 * 2]), "+d"(sums[i % 2 * 2 + 1])
            : "d"(m[i]), "d"(n[i / 2]));
    }
#endif
}

// A narrow tile is for a narrow matrix, which every block reads at the same moment. Its few lines
// are in a few slices of the L2 cache, where the blocks would queue. So its copies go through L1.
// The same holds for the short steps that suit short sums.
__device__ constexpr bool goesThroughL1(int side, int depth) {
    return side < 64 || depth <= 16;
}

// Starts to copy kFloats floats, or zeros if they are not inside the matrix.
template <int kFloats, bool kThroughL1>
__device__ void startPiece(float* to, const float* from, bool inside) {
#if __CUDA_ARCH__ >= 800
    if (kThroughL1) {
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(sharedAddress(to)),
                     "l"(from), "n"(kFloats * 4), "r"(inside ? kFloats * 4 : 0)
                     : "memory");
    } else {
        startCopy<kFloats>(to, from, inside);
    }
#endif
}

// Starts this thread's share of the copy of a tile, of which `rows` and `columns` are inside the
// matrix. A warp takes as much of one row as it can.
template <int kFloats, int kColumns, int kBlockSize, bool kThroughL1, int kRows, int kPitch>
__device__ void startPieces(float (&tile)[kRows][kPitch], const float* first, int width, int rows,
                            int columns) {
    constexpr int kAcross = kColumns / kFloats < kWarpSize ? kColumns / kFloats : kWarpSize;
    constexpr int kDown = kBlockSize / kAcross;
    const int row = threadIdx.x / kAcross;
    const int column = threadIdx.x % kAcross * kFloats;
    if (kRows < kDown && row >= kRows) {
        return;
    }
    const float* from = at(first, width, row, column);
#pragma unroll
    for (int i = 0; i < kRows; i += kDown, from = at(from, width, kDown, 0)) {
#pragma unroll
        for (int j = 0; j < kColumns; j += kAcross * kFloats) {
            startPiece<kFloats, kThroughL1>(&tile[row + i][column + j], from + j,
                                            i < rows - row && j < columns - column);
        }
    }
}

// The same, vectorised if the matrix's rows are aligned.
template <int kColumns, int kBlockSize, bool kThroughL1, int kRows, int kPitch>
__device__ void startRows(float (&tile)[kRows][kPitch], const float* first, int width, int rows,
                          int columns) {
    if ((size_t)first % sizeof(float4) == 0 && width % kVectorWidth == 0) {
        startPieces<kVectorWidth, kColumns, kBlockSize, kThroughL1>(tile, first, width, rows,
                                                                    columns);
    } else {
        startPieces<1, kColumns, kBlockSize, true>(tile, first, width, rows, columns);
    }
}

// `Tile` is what a block takes at a step, and `Warps` is how its warps share that.
template <typename Sum, typename Tile, typename Warps, int kStageCount>
union FragmentShared {
    // The padding puts the rows of a fragment in different banks.
    struct {
        float m[Tile::kDown][Tile::kAlong + 4];
        float n[Tile::kAlong][Tile::kAcross + 8];
    } stages[kStageCount];

    // After the last step, the same memory holds each warp's sums.
    Sum parts[Warps::kAlong][Tile::kDown][Tile::kAcross + 8];
};

// A float is converted to a `Value` as it leaves shared memory, and products are added up as `Sum`.
// Both are double here. The launch bounds ask for 16 warps on an SM, which leaves a thread 128
// registers.
template <typename Value, typename Sum, typename Tile, typename Warps, int kStageCount>
__global__ void __launch_bounds__(Warps::kCount* kWarpSize, 16 / Warps::kCount)
    fragmentKernel(Matrix m, Matrix n, Matrix p) {
    constexpr int kBlockSize = Warps::kCount * kWarpSize;
    constexpr int kFragmentsDown = Tile::kDown / Warps::kDown / Fragment::kDown;
    constexpr int kFragmentsAcross = Tile::kAcross / Warps::kAcross / Fragment::kAcross;
    extern __shared__ float4 vectors[];
    auto& shared = *(FragmentShared<Sum, Tile, Warps, kStageCount>*)vectors;

    takeSlice(m, n);
    const Place corner = ownCorner<Tile::kDown, Tile::kAcross>(p);
    const float* mFirst = at(m.elements, m.width, corner.row, 0);
    const float* nFirst = n.elements + corner.column;

    const int warp = threadIdx.x / kWarpSize;
    const int part = warp / (Warps::kDown * Warps::kAcross);
    const int g = threadIdx.x % kWarpSize / 4;
    const int t = threadIdx.x % 4;
    const int row = warp / Warps::kAcross % Warps::kDown * (Tile::kDown / Warps::kDown) + g;
    const int left = warp % Warps::kAcross * (Tile::kAcross / Warps::kAcross);

    // This is rung 7's pipeline. The steps below 0 only fill it.
    Sum sums[kFragmentsDown][kFragmentsAcross][4] = {};
    const int stepCount = tileCount(n.height, Tile::kAlong);
#pragma unroll 1
    for (int step = 1 - kStageCount; step < stepCount; ++step) {
        if (step >= 0) {
            awaitGroups<kStageCount - 2>();
        }
        const unsigned ahead = step + kStageCount - 1;
        if (ahead < stepCount) {
            const int start = ahead * Tile::kAlong;
            auto& stage = shared.stages[ahead % kStageCount];
            startRows<Tile::kAlong, kBlockSize, goesThroughL1(Tile::kDown, Tile::kAlong)>(
                stage.m, mFirst + start, m.width, p.height - corner.row, n.height - start);
            startRows<Tile::kAcross, kBlockSize, goesThroughL1(Tile::kAcross, Tile::kAlong)>(
                stage.n, at(nFirst, n.width, start, 0), n.width, n.height - start,
                p.width - corner.column);
        }
        endGroup();
        if (step < 0) {
            continue;
        }

        const auto& stage = shared.stages[(unsigned)step % kStageCount];
        const int terms = min(Tile::kAlong, n.height - step * Tile::kAlong);
#pragma unroll 1
        for (int k = part * Fragment::kAlong; k < terms; k += Warps::kAlong * Fragment::kAlong) {
            Value mValues[kFragmentsDown][4];
            Value nValues[kFragmentsAcross][2];
#pragma unroll
            for (int i = 0; i < kFragmentsDown * 4; ++i) {
                mValues[i / 4][i % 4] =
                    stage.m[row + i / 4 * 16 + i % 2 * 8][k + t + i % 4 / 2 * 4];
            }
#pragma unroll
            for (int j = 0; j < kFragmentsAcross * 2; ++j) {
                nValues[j / 2][j % 2] = stage.n[k + t + j % 2 * 4][left + j / 2 * 8 + g];
            }
#pragma unroll
            for (int i = 0; i < kFragmentsDown; ++i) {
#pragma unroll
                for (int j = 0; j < kFragmentsAcross; ++j) {
                    multiplyFragments(sums[i][j], mValues[i], nValues[j]);
                }
            }
        }
    }

    // Everyone must have finished with the stages before the sums overwrite them.
    awaitGroups<0>();
#pragma unroll
    for (int i = 0; i < kFragmentsDown * 2; ++i) {
#pragma unroll
        for (int j = 0; j < kFragmentsAcross; ++j) {
            using Pair = std::conditional_t<std::is_same_v<Sum, double>, double2, float2>;
            const Sum* pair = &sums[i / 2][j][i % 2 * 2];
            *(Pair*)&shared.parts[part][row + i * 8][left + j * 8 + 2 * t] = {pair[0], pair[1]};
        }
    }
    storeTile<Tile::kAcross, kBlockSize>(shared.parts, p, corner);
}

template <typename Value, typename Sum, typename Tile, typename Warps, int kStageCount>
Kernel fragmentTiles() {
    return {fragmentKernel<Value, Sum, Tile, Warps, kStageCount>,
            Tile::kDown,
            Tile::kAcross,
            Tile::kAlong,
            Warps::kCount * kWarpSize,
            sizeof(FragmentShared<Sum, Tile, Warps, kStageCount>),
            sizeof(Sum)};
}

template <typename Tile, typename Warps, int kStageCount>
Kernel doubleTiles() {
    return fragmentTiles<double, double, Tile, Warps, kStageCount>();
}

bool hasFastDoubles() {
    return deviceAttribute(cudaDevAttrSingleToDoublePrecisionPerfRatio) <= 2 &&
           compiledCapability() >= 80;
}

void launchRung12(Matrix m, Matrix n, Matrix p) {
    if (!hasFastDoubles() || tensorCoresPay(m, p)) {
        launchRung11(m, n, p);
        return;
    }
    if (launchThin<double>(m, n, p)) {
        return;
    }
    const Kernel large = doubleTiles<Box<64, 32, 64>, Box<2, 1, 2>, 3>();
    const bool isLarge = tilesOf(large, p) * tileCount(m.width, 8 * large.depth) >=
                         2 * deviceAttribute(cudaDevAttrMultiProcessorCount);
    if (p.width <= 16) {
        launchToFill(doubleTiles<Box<64, 64, 16>, Box<2, 2, 1>, 3>(), m, n, p, 2);
    } else if (p.height <= 16) {
        launchToFill(doubleTiles<Box<16, 64, 64>, Box<1, 2, 2>, 3>(), m, n, p, 2);
    } else if (p.height <= 32 || p.width <= 32 || !isLarge) {
        launchToFill(doubleTiles<Box<32, 64, 32>, Box<1, 4, 1>, 3>(), m, n, p, 2);
    } else {
        launchToFill(large, m, n, p, 4);
    }
}

#ifndef ABOVE_RUNG_12
void launchMatrixMultiply(Matrix m, Matrix n, Matrix p) {
    launchRung12(m, n, p);
    CUDA_CHECK(cudaGetLastError());
}
#endif
