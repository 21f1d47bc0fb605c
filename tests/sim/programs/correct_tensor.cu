// Right uses of wmma, mma and ldmatrix.
#include <mma.h>

#include "tensor.h"

namespace wmma = nvcuda::wmma;

// A warp for each tile. The result goes through shared memory, and only its first `height` rows are
// stored. Other rows of A are never written.
template <typename T, typename Element, typename Sum, int kM, int kN, int kK>
__global__ void multiplyTiles(const Element* a, const Element* b, Sum* c, int height, int depth) {
    __shared__ __align__(32) Sum tile[kM * kN];
    const int width = gridDim.x * kN;
    wmma::fragment<wmma::matrix_a, kM, kN, kK, T, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, kM, kN, kK, T, wmma::row_major> right;
    wmma::fragment<wmma::accumulator, kM, kN, kK, Sum> sums;
    wmma::fill_fragment(sums, 0);
    for (int k = 0; k < depth; k += kK) {
        wmma::load_matrix_sync(left, a + blockIdx.y * kM * depth + k, depth);
        wmma::load_matrix_sync(right, b + k * width + blockIdx.x * kN, width);
        wmma::mma_sync(sums, left, right, sums);
    }
    wmma::store_matrix_sync(tile, sums, kM, wmma::mem_col_major);
    for (int i = threadIdx.x; i < kM * kN; i += 32) {
        if (const int row = blockIdx.y * kM + i % kM; row < height) {
            c[row * width + blockIdx.x * kN + i / kM] = tile[i];
        }
    }
}
template <typename T, typename Element, typename Sum, int kM, int kN, int kK>
void checkTiles(int height) {
    constexpr int kSide = 64;
    if (hasCapability(8)) {
        Buffer<Element> rows(height * kSide, ofA), a(kSide * kSide), b(kSide * kSide, ofB);
        Buffer<Sum> c(height * kSide);
        cudaMemcpy(a, rows, height * kSide * sizeof(Element), cudaMemcpyDeviceToDevice);
        multiplyTiles<T, Element, Sum, kM, kN, kK>
            <<<dim3(kSide / kN, kSide / kM), 32>>>(a, b, c, height, kSide);
        c.expectEach([](int i) { return productAt(i, kSide, kSide); });
    }
}
CASE("wmma-of-each-type") {
    checkTiles<half, half, float, 16, 16, 16>(64);
    checkTiles<half, half, half, 8, 32, 16>(64);
    checkTiles<signed char, signed char, int, 8, 32, 16>(64);
    checkTiles<wmma::precision::tf32, float, float, 16, 16, 8>(64);
    checkTiles<double, double, double, 8, 8, 4>(64);
}

CASE("wmma-with-garbage-in-rows-that-are-not-stored") {
    checkTiles<half, half, float, 16, 16, 16>(37);
}

// The tile's rows are 128 bytes long, so all of a fragment's rows start in the same bank.
__global__ void squareUnpadded(float* out) {
    constexpr int kSide = 64;
    __shared__ __align__(32) half ones[kSide * kSide];
    for (int i = threadIdx.x; i < kSide * kSide; i += 32) {
        ones[i] = 1.0f;
    }
    __syncwarp();
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> right;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
    wmma::fill_fragment(sums, 0);
    for (int i = 0; i < 64; ++i) {
        wmma::load_matrix_sync(left, ones + i / 16 * 16 * kSide + i % 4 * 16, kSide);
        wmma::load_matrix_sync(right, ones + i % 4 * 16 * kSide + i / 4 % 4 * 16, kSide);
        wmma::mma_sync(sums, left, right, sums);
    }
    wmma::store_matrix_sync(out, sums, 16, wmma::mem_row_major);
}
CASE("wmma-from-an-unpadded-tile") {
    Buffer<float> out(16 * 16);
    squareUnpadded<<<1, 32>>>(out);
    out.expectEach([](int) { return 64 * 16; });
}

// Two warps multiply 32 rows by 16 columns, and fetch each step's tiles during the step before.
__global__ void multiplyInStages(const half* a, const half* b, float* c, int depth) {
    __shared__ __align__(16) half left[2][32][24];
    __shared__ __align__(16) half right[2][16][24];
    const int lane = threadIdx.x % 32;
    const int top = threadIdx.x / 32 * 16;
    float sums[2][4] = {};
    for (int step = 0; step <= depth / 16; ++step) {
        const int row = threadIdx.x / 2;
        const int column = threadIdx.x % 2 * 8;
        if (step < depth / 16) {
            COPY_ASYNC(&left[step % 2][row][column], &a[row * depth + step * 16 + column]);
        }
        if (step < depth / 16 && row < 16) {
            COPY_ASYNC(&right[step % 2][row][column], &b[(step * 16 + row) * 16 + column]);
        }
        PTX("cp.async.commit_group; cp.async.wait_group 1");
        __syncthreads();
        if (step > 0) {
            unsigned x[4];
            unsigned y[4];
            LOAD_MATRICES(x, &left[1 - step % 2][top + lane % 16][lane / 16 * 8]);
            asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                         : "=r"(y[0]), "=r"(y[1]), "=r"(y[2]), "=r"(y[3])
                         : "r"(sharedAddress(&right[1 - step % 2][lane % 16][lane / 16 * 8])));
            MMA(sums[0], x, y[0], y[1]);
            MMA(sums[1], x, y[2], y[3]);
        }
        __syncthreads();
    }
    for (int i = 0; i < 8; ++i) {
        c[(top + lane / 4 + i / 2 % 2 * 8) * 16 + i / 4 * 8 + lane % 4 * 2 + i % 2] =
            sums[i / 4][i % 4];
    }
}
CASE("mma-with-ldmatrix-and-cp-async") {
    constexpr int kDepth = 80;
    if (hasCapability(8)) {
        Buffer<half> a(32 * kDepth, ofA), b(kDepth * 16, ofB);
        Buffer<float> c(32 * 16);
        multiplyInStages<<<1, 64>>>(a, b, c, kDepth);
        c.expectEach([](int i) { return productAt(i, kDepth, 16); });
    }
}

// Lane 0 comes to the mma long after the others.
__global__ void multiplyAfterWaiting(float* out) {
    __shared__ int flag;
    if (threadIdx.x == 0) {
        flag = 0;
    }
    __syncthreads();
    if (threadIdx.x == 32) {
        atomicExch(&flag, 1);
    }
    while (threadIdx.x == 0 && atomicAdd(&flag, 0) == 0) {
    }
    if (threadIdx.x < 32) {
        constexpr unsigned kOnes = 0x3c003c00;
        const unsigned a[4] = {kOnes, kOnes, kOnes, kOnes};
        float sums[4] = {};
        MMA(sums, a, kOnes, kOnes);
        out[threadIdx.x] = sums[0] + sums[3];
    }
}
CASE("mma-waits-for-a-late-lane") {
    if (hasCapability(8)) {
        Buffer<float> out(32);
        multiplyAfterWaiting<<<1, 64>>>(out);
        out.expectAll(32);
    }
}
