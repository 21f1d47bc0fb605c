// Rung 7: the ideas of rungs 4 and 6, for the prompt. The multiplies stay lab 3's and attention
// stays lab 15's, but all that lies between two of those becomes one kernel, which moves each float
// once. That is 5 small kernels a layer in place of 12.
#define ABOVE_RUNG_6
#include "6_early_start.cu"  // NOLINT(bugprone-suspicious-include)

// Each kernel here has a block for each row, and a thread for each four of `width` columns.
__device__ float4& fourAt(const float* array, int row, int width) {
    return ((float4*)(array + row * width))[threadIdx.x];
}

__device__ float4 plus(float4 a, float4 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

// A linear layer's output, before its bias is added. Rung 8 cuts the sums into slices, each with a
// matrix of its own. Here there is only one.
struct Product {
    const float* bias;
    const float* slices;
    int sliceCount;
    int sliceSize;

    // The output has kParts times `width` columns, and the thread gets its four of each part.
    template <int kParts>
    __device__ void load(int width, float4 (&parts)[kParts]) const {
        constexpr int kSlicesAtOnce = kParts == 1 ? 8 : 4;
        for (int i = 0; i < kParts; ++i) {
            parts[i] = fourAt(bias, i, width);
        }
#pragma unroll kSlicesAtOnce
        for (int slice = 0; slice < sliceCount; ++slice) {
            for (int i = 0; i < kParts; ++i) {
                parts[i] = plus(parts[i],
                                fourAt(slices + slice * sliceSize, kParts * blockIdx.x + i, width));
            }
        }
    }
};

// In this order, so that the next multiply's blocks find all the SMs free, and spread out evenly.
__device__ void takeTurn() {
    awaitKernelBefore();
    letNextKernelStart();
}

// Adds a product to x, unless it is empty, and stores the layer norm of x. The row stays in
// registers. The block is rounded up to whole warps, whose spare lanes add zeros.
__global__ void addAndNormKernel(Product change, float* x, Norm norm, float* normed) {
    __shared__ float sums[kSplitWarps];
    __shared__ float squares[kSplitWarps];
    const int width = norm.width;
    const bool isInRow = 4 * threadIdx.x < width;
    const float4 scale = isInRow ? fourAt(norm.scale, 0, width) : float4{};
    const float4 shift = isInRow ? fourAt(norm.shift, 0, width) : float4{};
    takeTurn();
    float4 own = isInRow ? fourAt(x, blockIdx.x, width) : float4{};
    if (isInRow && change.sliceCount > 0) {
        float4 parts[1];
        change.load(width, parts);
        own = plus(own, parts[0]);
        fourAt(x, blockIdx.x, width) = own;
    }
    const float mean = sumOverBlock(own.x + own.y + own.z + own.w, sums) / width;
    own = plus(own, {-mean, -mean, -mean, -mean});
    const float variance = sumOverBlock(isInRow ? dot(own, own) : 0.0f, squares) / width;
    const float factor = rsqrtf(variance + kNormEpsilon);
    if (isInRow) {
        fourAt(normed, blockIdx.x, width) = {
            own.x * factor * scale.x + shift.x, own.y * factor * scale.y + shift.y,
            own.z * factor * scale.z + shift.z, own.w * factor * scale.w + shift.w};
    }
}

// Where the thread's four columns of its row lie in an array of heads by `rows` by kHeadSize.
__device__ float4& fourOfHead(const float* byHeads, int rows) {
    constexpr int kFours = kHeadSize / 4;
    const int head = threadIdx.x / kFours;
    return ((float4*)byHeads)[(head * rows + blockIdx.x) * kFours + threadIdx.x % kFours];
}

// Sorts the queries, keys and values by head: into the cache, and into three arrays without gaps
// for lab 15, which lie one after another in `sorted`.
__global__ void sortHeadsKernel(Product qkv, Cache cache, float* sorted) {
    takeTurn();
    const int width = cache.heads * kHeadSize;
    const int count = gridDim.x;
    float4 parts[3];
    qkv.load(width, parts);
    for (int i = 0; i < 3; ++i) {
        fourOfHead(sorted + i * count * width, count) = parts[i];
    }
    fourOfHead(cache.keys, cache.capacity) = parts[1];
    fourOfHead(cache.values, cache.capacity) = parts[2];
}

__global__ void joinFoursKernel(const float* byHeads, float* out, int width) {
    takeTurn();
    fourAt(out, blockIdx.x, width) = fourOfHead(byHeads, gridDim.x);
}

__global__ void geluOfProductKernel(Product up, float* out, int width) {
    takeTurn();
    float4 parts[4];
    up.load(width, parts);
    for (int i = 0; i < 4; ++i) {
        fourAt(out, 4 * blockIdx.x + i, width) = {gelu(parts[i].x), gelu(parts[i].y),
                                                  gelu(parts[i].z), gelu(parts[i].w)};
    }
}

// multiply(linear, in) launches a product, which must last until it is called again.
template <typename Multiply>
void launchFusedPrompt(const PlainDecoder* d, const int* tokens, int count, float* logits,
                       Multiply multiply) {
    const Gpt& model = d->model;
    const int width = model.embedding.width;
    const int size = count * width;
    const cudaLaunchConfig_t byRows = {dim3(count), dim3(width / 4)};
    const auto addAndNorm = [&](Product change, Norm norm) {
        const int wholeWarps = (width / 4 + kWarpSize - 1) / kWarpSize * kWarpSize;
        launchEarly(addAndNormKernel, {dim3(count), dim3(wholeWarps)}, change, d->x, norm,
                    d->normed);
    };
    float* sorted = allocateScratch<float>(3 * size);
    launchEmbedding(model.embedding, tokens, d->x, 0, count);
    Product down = {};
    for (int l = 0; l < model.layerCount; ++l) {
        const Layer& layer = model.layers[l];
        addAndNorm(down, layer.attentionNorm);
        const Product qkv = multiply(layer.qkv, d->normed);
        launchEarly(sortHeadsKernel, byRows, qkv, cacheOfLayer(d, l), sorted);
        launchAttention(sorted, sorted + size, sorted + 2 * size, d->change, model.heads, count);
        launchEarly(joinFoursKernel, byRows, d->change, d->attended, width);

        addAndNorm(multiply(layer.projection, d->attended), layer.feedForwardNorm);
        const Product up = multiply(layer.up, d->normed);
        launchEarly(geluOfProductKernel, byRows, up, d->wide, width);
        down = multiply(layer.down, d->wide);
    }
    addAndNorm(down, model.finalNorm);
    launchLogits(model.embedding, d->normed + size - width, logits);
    freeScratch(sorted);
}

#ifndef ABOVE_RUNG_7
void launchForward(Decoder* decoder, const int* tokens, int known, int length, float* logits) {
    if (length - known == 1) {
        launchTokenByGraph(decoder, tokens, known, logits);
        return;
    }
    float* room = allocateScratch<float>(length * 4 * decoder->plain->model.embedding.width);
    launchFusedPrompt(decoder->plain, tokens, length, logits, [=](Linear linear, float* in) {
        launchMatrixMultiply({length, linear.inputs, in},
                             {linear.inputs, linear.outputs, const_cast<float*>(linear.weights)},
                             {length, linear.outputs, room});
        return Product{linear.bias, room, 1, 0};
    });
    freeScratch(room);
}
#endif
