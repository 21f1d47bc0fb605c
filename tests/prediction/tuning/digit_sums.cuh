// Integer division: by a constant, by a variable, and in 64 bits.
#pragma once

#include "../frame/job.h"

namespace prediction::digit_sums {

constexpr int kCount = 1 << 22;

template <typename Integer, int kBase>
__global__ void digitSums(const unsigned* in, unsigned* out, Integer anyBase, Integer scale) {
    const Integer base = kBase != 0 ? kBase : anyBase;
    unsigned sum = 0;
    for (Integer rest = in [threadNumber()] * scale; rest != 0; rest /= base) {
        sum += rest % base;
    }
    out[threadNumber()] = sum;
}

JOB(digit_sums) {
    const auto* in = job.input<unsigned>(kCount, mix);
    auto* out = job.result<unsigned>(kCount);
    const Shape shape{kCount / 256, 256};
    job.version("constant_base", digitSums<unsigned, 3>, shape, in, out, 3, 1);
    job.version("any_base", digitSums<unsigned, 0>, shape, in, out, 3, 1);
    // A power of the base only adds zeros, and takes the numbers past 32 bits.
    job.version("64_bits", digitSums<unsigned long long, 0>, shape, in, out, 3, 59049);
}

}  // namespace prediction::digit_sums
