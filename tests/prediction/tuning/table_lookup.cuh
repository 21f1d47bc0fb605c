// A checksum by table, at indices that differ between lanes: constant memory's worst case.
#pragma once

#include "../frame/job.h"

namespace prediction::table_lookup {

constexpr int kCount = 1 << 20;

__constant__ unsigned constantTable[256];

enum class Space { kConstant, kShared, kGlobal };

template <Space kSpace>
__global__ void checksum(const unsigned* table, unsigned* out, int rounds) {
    __shared__ unsigned sharedTable[256];
    if (kSpace == Space::kShared) {
        sharedTable[threadIdx.x] = table[threadIdx.x];
        __syncthreads();
    }
    unsigned value = mix(threadNumber());
    for (int round = 0; round < rounds; ++round) {
        const unsigned i = value % 256;
        value = value >> 8 ^ (kSpace == Space::kConstant ? constantTable[i]
                              : kSpace == Space::kShared ? sharedTable[i]
                                                         : table[i]);
    }
    out[threadNumber()] = value;
}

JOB(table_lookup) {
    const auto* table = job.input<unsigned>(256, mix);
    cudaMemcpyToSymbol(constantTable, table, sizeof constantTable, 0, cudaMemcpyDeviceToDevice);
    auto* out = job.result<unsigned>(kCount);
    job.version("constant", checksum<Space::kConstant>, {kCount / 256, 256}, table, out, 48);
    job.version("shared", checksum<Space::kShared>, {kCount / 256, 256}, table, out, 48);
    job.version("global", checksum<Space::kGlobal>, {kCount / 256, 256}, table, out, 48);
}

}  // namespace prediction::table_lookup
