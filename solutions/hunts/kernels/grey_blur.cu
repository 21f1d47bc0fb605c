// Turns images of kHeight rows and kWidth columns grey, as greyOf says, and blurs them. A pixel
// becomes the mean, rounded down, of those of the 3 x 3 around it that lie in the image.
#include "launches.h"

constexpr int kWidth = 75;
constexpr int kHeight = 62;

__host__ __device__ inline int smaller(int a, int b) {
    return a < b ? a : b;
}

__host__ __device__ inline int larger(int a, int b) {
    return a < b ? b : a;
}

inline int blocksFor(int count, int blockSize) {
    return (count + blockSize - 1) / blockSize;
}

__host__ __device__ unsigned char greyOf(uchar3 pixel) {
    return (54 * pixel.x + 183 * pixel.y + 19 * pixel.z) / 256;
}

__host__ __device__ unsigned char meanAround(const unsigned char* image, size_t pitch, int x,
                                             int y) {
    int sum = 0;
    int count = 0;
    for (int row = larger(y - 1, 0); row <= smaller(y + 1, kHeight - 1); ++row) {
        for (int column = larger(x - 1, 0); column <= smaller(x + 1, kWidth - 1); ++column) {
            sum += image[row * pitch + column];
            ++count;
        }
    }
    return sum / count;
}

__global__ void toGrey(const uchar3* colour, unsigned char* grey, size_t pitch) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < kWidth && y < kHeight) {
        grey[y * pitch + x] = greyOf(colour[y * kWidth + x]);
    }
}

__global__ void blur(const unsigned char* in, unsigned char* out, size_t pitch) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < kWidth && y < kHeight) {
        out[y * pitch + x] = meanAround(in, pitch, x, y);
    }
}

void launchGreyBlur(const uchar3* colour, unsigned char* out, int images) {
    unsigned char* grey = nullptr;
    CUDA_CHECK(cudaMalloc(&grey, kWidth * kHeight));
    const dim3 block(16, 16);
    const dim3 grid(blocksFor(kWidth, 16), blocksFor(kHeight, 16));
    for (int image = 0; image < images; ++image) {
        const int first = image * kWidth * kHeight;
        toGrey<<<grid, block>>>(colour + first, grey, kWidth);
        blur<<<grid, block>>>(grey, out + first, kWidth);
    }
    CUDA_CHECK(cudaFree(grey));
}
