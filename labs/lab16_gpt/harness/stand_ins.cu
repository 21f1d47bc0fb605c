// LAB_SIM_NO_ADVICE
// The course's stand-ins for labs 3, 13 and 15: right, and slow. Each is computeGold's loop, with
// Thrust to run the turns of the outer one side by side. They have no kernel of their own, so those
// labs' graders refuse them. They are weak symbols, so that a lab's own function takes the place of
// one wherever it is linked in.
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <cstddef>

#include "../earlier_labs.h"

namespace {

template <typename Job>
void forEach(std::size_t count, const Job& job) {
    thrust::for_each_n(thrust::cuda::par_nosync, thrust::counting_iterator<std::size_t>(0), count,
                       job);
}

__device__ float dotProduct(const float* a, const float* b, int length, std::size_t strideOfB) {
    float result = 0;
    for (int i = 0; i < length; ++i) {
        result += a[i] * b[i * strideOfB];
    }
    return result;
}

struct ElementOfProduct {
    Matrix m, n, p;

    __device__ void operator()(std::size_t i) const {
        p.elements[i] = dotProduct(m.elements + i / p.width * m.width, n.elements + i % p.width,
                                   m.width, n.width);
    }
};

struct RowOfSoftmax {
    const float* in;
    float* out;
    int columns;

    __device__ void operator()(std::size_t row) const {
        const std::size_t end = (row + 1) * columns;
        float top = -INFINITY;
        for (std::size_t i = row * columns; i < end; ++i) {
            top = fmaxf(top, in[i]);
        }
        float whole = 0;
        for (std::size_t i = row * columns; i < end; ++i) {
            whole += expf(in[i] - top);
        }
        for (std::size_t i = row * columns; i < end; ++i) {
            out[i] = expf(in[i] - top) / whole;
        }
    }
};

// It works out each score twice, for want of a place to keep them.
struct RowOfAttention {
    static constexpr int kSize = 64;
    const float *q, *k, *v;
    float* out;
    int length;

    __device__ float score(std::size_t row, std::size_t seen) const {
        return dotProduct(q + row * kSize, k + seen * kSize, kSize, 1) / 8;
    }

    __device__ void operator()(std::size_t row) const {
        float top = -INFINITY;
        for (std::size_t seen = row - row % length; seen <= row; ++seen) {
            top = fmaxf(top, score(row, seen));
        }
        float whole = 0;
        float blend[kSize] = {};
        for (std::size_t seen = row - row % length; seen <= row; ++seen) {
            const float power = expf(score(row, seen) - top);
            whole += power;
            for (int i = 0; i < kSize; ++i) {
                blend[i] += power * v[seen * kSize + i];
            }
        }
        for (int i = 0; i < kSize; ++i) {
            out[row * kSize + i] = blend[i] / whole;
        }
    }
};

}  // namespace

[[gnu::weak]] void launchMatrixMultiply(Matrix m, Matrix n, Matrix p) {
    forEach(std::size_t{1} * p.height * p.width, ElementOfProduct{m, n, p});
}

[[gnu::weak]] void launchSoftmax(const float* in, float* out, int rows, int columns) {
    forEach(rows, RowOfSoftmax{in, out, columns});
}

[[gnu::weak]] void launchAttention(const float* q, const float* k, const float* v, float* out,
                                   int heads, int length) {
    forEach(std::size_t{1} * heads * length, RowOfAttention{q, k, v, out, length});
}
