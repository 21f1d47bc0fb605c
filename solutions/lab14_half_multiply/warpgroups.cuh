// Hopper's wgmma, for rungs 8 and up.
//
// A warpgroup is four warps in a row. One wgmma has it multiply 64 rows of A by up to 256 columns
// of B, for 16 terms. The tensor cores read both tiles from shared memory themselves, and go on
// while the threads do. Each warp gets 16 rows of the sums, which lie in its registers as those of
// a row of fragments do.
#pragma once

#include "tensor_maps.cuh"

constexpr int kGroupWarps = 4;
constexpr int kGroupSize = kGroupWarps * kWarpSize;
constexpr int kGroupHeight = kGroupWarps * kFragment;

#if __CUDA_ARCH__ == 900

// A descriptor tells wgmma where a tile is and how it is laid out, in units of 16 bytes.
__device__ inline uint64_t describeTile(const __half* first) {
    constexpr uint64_t kToNextPanel = kPanel * kPanel * sizeof(__half) / 16;
    constexpr uint64_t kToNextEightRows = kSwizzleBytes / 16;
    constexpr uint64_t kSwizzleOf128Bytes = 1;
    return sharedAddress(first) % (1 << 18) / 16 | kToNextPanel << 16 | kToNextEightRows << 32 |
           kSwizzleOf128Bytes << 62;
}

// The instruction names every register of the sums, and these macros spell them out for each width.
#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[(i) + 1]), "+f"(sums[(i) + 2]), "+f"(sums[(i) + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4((i) + 4), SUMS_4((i) + 8), SUMS_4((i) + 12)
#define SUMS_FOR_32 SUMS_16(0)
#define SUMS_FOR_64 SUMS_FOR_32, SUMS_16(16)
#define SUMS_FOR_96 SUMS_FOR_64, SUMS_16(32)
#define SUMS_FOR_128 SUMS_FOR_96, SUMS_16(48)
#define SUMS_FOR_160 SUMS_FOR_128, SUMS_16(64)
#define SUMS_FOR_192 SUMS_FOR_160, SUMS_16(80)
#define SUMS_FOR_224 SUMS_FOR_192, SUMS_16(96)
#define SUMS_FOR_256 SUMS_FOR_224, SUMS_16(112)
#define NAMES_FOR_32 "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15"
#define NAMES_FOR_64 NAMES_FOR_32 ",%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31"
#define NAMES_FOR_96 NAMES_FOR_64 ",%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47"
#define NAMES_FOR_128 \
    NAMES_FOR_96 ",%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63"
#define NAMES_FOR_160 \
    NAMES_FOR_128 ",%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79"
#define NAMES_FOR_192 \
    NAMES_FOR_160 ",%80,%81,%82,%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95"
#define NAMES_FOR_224 \
    NAMES_FOR_192 ",%96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111"
#define NAMES_FOR_256                                                               \
    NAMES_FOR_224                                                                   \
    ",%112,%113,%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%" \
    "127"

// The last five numbers say: add to the sums, negate neither A nor B, and only B lies with its
// terms down the rows.
#define WGMMA_IF_WIDTH_IS(width, descriptors)                                                   \
    if constexpr (kWidth == (width)) {                                                          \
        asm volatile("wgmma.mma_async.sync.aligned.m64n" #width                                 \
                     "k16.f32.f16.f16 {" NAMES_FOR_##width "}, " descriptors ", 1, 1, 1, 0, 1;" \
                     : SUMS_FOR_##width                                                         \
                     : "l"(a), "l"(b)                                                           \
                     : "memory");                                                               \
    }

// Starts sums += a * b.
template <int kWidth>
__device__ void startWgmma(float (&sums)[kWidth / 2], uint64_t a, uint64_t b) {
    static_assert(kWidth % 32 == 0 && kWidth <= 256, "No instruction is spelled out for this.");
    WGMMA_IF_WIDTH_IS(32, "%16, %17")
    WGMMA_IF_WIDTH_IS(64, "%32, %33")
    WGMMA_IF_WIDTH_IS(96, "%48, %49")
    WGMMA_IF_WIDTH_IS(128, "%64, %65")
    WGMMA_IF_WIDTH_IS(160, "%80, %81")
    WGMMA_IF_WIDTH_IS(192, "%96, %97")
    WGMMA_IF_WIDTH_IS(224, "%112, %113")
    WGMMA_IF_WIDTH_IS(256, "%128, %129")
}

// Starts a warpgroup's part of a step: all its terms, for the 64 rows from `top` of the tile.
template <int kHeight, int kWidth>
__device__ void startMultiplies(float (&sums)[kWidth / 2], const Tiles<kHeight, kWidth>& tiles,
                                int top) {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int k = 0; k < kPanel; k += kFragment) {
        startWgmma<kWidth>(sums, describeTile(&tiles.a[top][k]), describeTile(tiles.b[0][k]));
    }
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Waits for the multiplies of all steps but the latest few.
template <int kLatest, int kCount>
__device__ void awaitMultiplies(float (&sums)[kCount]) {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(kLatest) : "memory");
    if (kLatest == 0) {
        // This is no instruction. It keeps the compiler from reading a sum before the wait.
#pragma unroll
        for (float& sum : sums) {
            asm volatile("" : "+f"(sum)::"memory");
        }
    }
}

#endif
