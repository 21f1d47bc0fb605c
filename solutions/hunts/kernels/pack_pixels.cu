// Each image comes as four planes of kPixels bytes: red, green, blue and alpha. Each of its pixels
// becomes a word, with red in the lowest byte and alpha in the highest. A thread packs four pixels.
#include "launches.h"

constexpr int kPixels = 1024;
constexpr int kThreads = 64;

__device__ inline int threadNumber() {
    return blockIdx.x * blockDim.x + threadIdx.x;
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

void launchPackPixels(const uchar4* planes, uint4* pixels, int images) {
    const int quads = kPixels / 4;
    const int blocks = quads / kThreads;
    for (int image = 0; image < images; ++image) {
        fourPixels<<<blocks, kThreads>>>(planes + image * 4 * quads, pixels + image * quads);
    }
}
