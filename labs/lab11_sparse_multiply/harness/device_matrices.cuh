// The benchmark's matrices. They are the kinds of matrices.h, but filled in and checked on the
// device, where a hundred million nonzeros take no time.
#pragma once

#include <cfloat>
#include <cmath>
#include <map>

#include "bench/device_data.cuh"
#include "bench/peers.h"
#include "matrices.h"

namespace lab11 {

struct ColumnOf {
    const int* rowStarts;
    int side;
    const int* offsets;  // of a stencil, and otherwise null
    bool isSkewed;
    course::Uniform uniform;

    __device__ int operator()(std::size_t index) const {
        const int i = static_cast<int>(index);
        int row = 0;
        for (int last = side - 1; row < last;) {
            const int middle = (row + last) / 2;
            if (rowStarts[middle + 1] <= i) {
                row = middle + 1;
            } else {
                last = middle;
            }
        }
        const int j = i - rowStarts[row];
        if (offsets != nullptr) {
            return ((row + offsets[j]) % side + side) % side;
        }
        const int length = rowStarts[row + 1] - rowStarts[row];
        return scatteredColumn(j, length, side, (uniform(index) + 1.0) / 2, isSkewed);
    }
};

// A warp works out a row of gold in double precision. Where y is further from it than the lab's
// tolerance allows, it is made infinite, so that one bound on the error then serves all rows.
static __global__ void goldKernel(const int* rowStarts, const int* columns, const float* values,
                                  const float* x, const float* y, int height, double unit,
                                  double* gold) {
    const int lane = threadIdx.x % 32;
    for (int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32; row < height;
         row += gridDim.x * blockDim.x / 32) {
        double sum = 0;
        double magnitude = 0;
        for (int i = rowStarts[row] + lane; i < rowStarts[row + 1]; i += 32) {
            const double term = double{values[i]} * x[columns[i]];
            sum += term;
            magnitude += fabs(term);
        }
        for (int offset = 16; offset > 0; offset /= 2) {
            sum += __shfl_down_sync(0xffffffff, sum, offset);
            magnitude += __shfl_down_sync(0xffffffff, magnitude, offset);
        }
        if (lane == 0) {
            const double growth = expm1((rowStarts[row + 1] - rowStarts[row]) * log1p(unit));
            gold[row] = fabs(y[row] - sum) <= growth * magnitude ? sum : HUGE_VAL;
        }
    }
}

class DeviceMatrices {
public:
    // The warm-up has 1 and -1, whose sums are exact in any order, so one lost term fails.
    void fill(const spec::Arguments& with, const course::Filling& filling) {
        const int side = with.sizes[0];
        const int nonzeros = with.sizes[2];
        const bool isStencil = filling.variant == "stencil";
        std::vector<int>& rowStarts = rowStarts_[{with.sizes, filling.variant}];
        if (rowStarts.empty()) {
            spec::Random random(1);
            rowStarts = makeRowStarts(filling.variant, side, nonzeros, random);
        }
        CUDA_CHECK(cudaMemcpy(with.buffers[0], rowStarts.data(), rowStarts.size() * sizeof(int),
                              cudaMemcpyHostToDevice));
        const course::DeviceBuffer<int> offsets(
            stencilOffsets(side, isStencil ? nonzeros / side : 1));
        course::fill<int>(with.buffers[1], nonzeros,
                          ColumnOf{with.buffers[0], side, isStencil ? offsets.data() : nullptr,
                                   filling.variant == "power-law", course::Uniform{1}});
        isExact_ = filling.isWarmUp;
        if (isExact_) {
            fillNumbers<course::Signs>(with, filling.seed);
        } else {
            fillNumbers<course::Uniform>(with, filling.seed);
        }
    }

    // Of the inputs that were last filled in.
    course::Accuracy check(const spec::Arguments& with) const {
        course::DeviceBuffer<double> gold(with.sizes[0]);
        goldKernel<<<course::kDataBlocks, course::kDataThreads>>>(
            with.buffers[0], with.buffers[1], with.buffers[2], with.buffers[3], with.buffers[4],
            with.sizes[0], isExact_ ? 0 : spec::kFloatUnit + DBL_EPSILON, gold.data());
        CUDA_CHECK(cudaGetLastError());
        return course::check(with.buffers[4], gold.size(), course::ElementsOf<double>{gold.data()},
                             DBL_MAX);
    }

private:
    template <typename Numbers>
    static void fillNumbers(const spec::Arguments& with, std::uint64_t seed) {
        course::fill<float>(with.buffers[2], with.sizes[2], Numbers{seed});
        course::fill<float>(with.buffers[3], with.sizes[1], Numbers{~seed});
    }

    // Drawing them takes the host longer than all the timed runs take, so they are kept.
    std::map<std::pair<spec::Sizes, std::string>, std::vector<int>> rowStarts_;
    bool isExact_ = false;
};

}  // namespace lab11
