// Packs four planes of bytes into RGBA pixels, writing a byte or a word at a time.
#pragma once

#include "../frame/job.h"

namespace prediction::pack_pixels {

constexpr int kPixels = 1 << 23;

__global__ void planeByPlane(const unsigned char* planes, unsigned char* pixels) {
    pixels[4 * threadNumber() + blockIdx.y] = planes[blockIdx.y * kPixels + threadNumber()];
}

__global__ void byteStores(const unsigned char* planes, unsigned char* pixels) {
    for (int plane = 0; plane < 4; ++plane) {
        pixels[4 * threadNumber() + plane] = planes[plane * kPixels + threadNumber()];
    }
}

__global__ void fourPixels(const uchar4* planes, uint4* pixels) {
    uint4 words{};
    for (int plane = 0; plane < 4; ++plane) {
        const uchar4 bytes = planes[plane * (kPixels / 4) + threadNumber()];
        words.x |= static_cast<unsigned>(bytes.x) << 8 * plane;
        words.y |= static_cast<unsigned>(bytes.y) << 8 * plane;
        words.z |= static_cast<unsigned>(bytes.z) << 8 * plane;
        words.w |= static_cast<unsigned>(bytes.w) << 8 * plane;
    }
    pixels[threadNumber()] = words;
}

JOB(pack_pixels) {
    const auto* planes = reinterpret_cast<const unsigned char*>(job.input<unsigned>(kPixels, mix));
    auto* pixels = reinterpret_cast<unsigned char*>(job.result<unsigned>(kPixels));
    job.version("plane_by_plane", planeByPlane, {{kPixels / 512, 4}, 512}, planes, pixels);
    job.version("byte_stores", byteStores, {kPixels / 256, 256}, planes, pixels);
    job.version("four_pixels", fourPixels, {kPixels / 1024, 256},
                reinterpret_cast<const uchar4*>(planes), reinterpret_cast<uint4*>(pixels));
}

}  // namespace prediction::pack_pixels
