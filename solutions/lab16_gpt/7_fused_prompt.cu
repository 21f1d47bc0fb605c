// Rung 7: rung 4's idea, for the prompt. The multiplies stay lab 3's and attention stays lab 15's,
// but all that lies between two of those becomes one kernel, which moves each float once. That is 5
// small kernels a layer in place of 12.
#define ABOVE_RUNG_6
#include "6_early_start.cu"  // NOLINT(bugprone-suspicious-include)

// Each kernel here has a block for each row, and a thread for each four of `width` columns.
__device__ float4& fourAt(const float* array, int row, int width) {
    return ((float4*)(array + row * width))[threadIdx.x];
}

__device__ float4 plus(float4 a, float4 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

// Adds a multiply's result and its bias to x, if there is a bias, and stores the layer norm of x.
// The row stays in registers. The block is rounded up to whole warps, whose spare lanes add zeros.
__global__ void addAndNormKernel(Norm norm, const float* change, const float* bias, float* x,
                                 float* normed) {
    __shared__ float sums[kSplitWarps];
    __shared__ float squares[kSplitWarps];
    letNextKernelStart();
    const int width = norm.width;
    const bool isInRow = 4 * threadIdx.x < width;
    const float4 scale = isInRow ? fourAt(norm.scale, 0, width) : float4{};
    const float4 shift = isInRow ? fourAt(norm.shift, 0, width) : float4{};
    const float4 offset = isInRow && bias != nullptr ? fourAt(bias, 0, width) : float4{};
    awaitKernelBefore();
    float4 own = isInRow ? fourAt(x, blockIdx.x, width) : float4{};
    if (isInRow && bias != nullptr) {
        own = plus(own, plus(fourAt(change, blockIdx.x, width), offset));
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

// Adds the bias, and sorts the queries, keys and values by head: into three arrays without gaps for
// lab 15, which lie one after another in `sorted`, and into the cache.
__global__ void sortHeadsKernel(Cache cache, const float* qkv, const float* bias, float* sorted) {
    letNextKernelStart();
    const int width = cache.heads * kHeadSize;
    const int count = gridDim.x;
    float4 parts[3];
    for (int i = 0; i < 3; ++i) {
        parts[i] = fourAt(bias, i, width);
    }
    awaitKernelBefore();
    for (int i = 0; i < 3; ++i) {
        parts[i] = plus(parts[i], fourAt(qkv, 3 * blockIdx.x + i, width));
    }
    for (int i = 0; i < 3; ++i) {
        fourOfHead(sorted + i * count * width, count) = parts[i];
    }
    fourOfHead(cache.keys, cache.capacity) = parts[1];
    fourOfHead(cache.values, cache.capacity) = parts[2];
}

__global__ void joinFoursKernel(const float* byHeads, float* out, int width) {
    letNextKernelStart();
    awaitKernelBefore();
    fourAt(out, blockIdx.x, width) = fourOfHead(byHeads, gridDim.x);
}

__global__ void biasAndGeluKernel(float* wide, const float* bias, int width) {
    letNextKernelStart();
    float4 parts[4];
    for (int i = 0; i < 4; ++i) {
        parts[i] = fourAt(bias, i, width);
    }
    awaitKernelBefore();
    for (int i = 0; i < 4; ++i) {
        parts[i] = plus(parts[i], fourAt(wide, 4 * blockIdx.x + i, width));
    }
    for (int i = 0; i < 4; ++i) {
        fourAt(wide, 4 * blockIdx.x + i, width) = {gelu(parts[i].x), gelu(parts[i].y),
                                                   gelu(parts[i].z), gelu(parts[i].w)};
    }
}

// A linear layer without its bias, which the next kernel adds.
void launchProduct(Linear linear, float* in, float* out, int rows) {
    launchMatrixMultiply({rows, linear.inputs, in},
                         {linear.inputs, linear.outputs, const_cast<float*>(linear.weights)},
                         {rows, linear.outputs, out});
}

void launchPrompt(const PlainDecoder* d, const int* tokens, int count, float* logits) {
    const Gpt& model = d->model;
    const int width = model.embedding.width;
    const int size = count * width;
    const int threads = width / 4;
    const auto addAndNorm = [&](Norm norm, const float* bias) {
        const int wholeWarps = (threads + kWarpSize - 1) / kWarpSize * kWarpSize;
        launchEarly(addAndNormKernel, count, wholeWarps, nullptr, norm, d->change, bias, d->x,
                    d->normed);
    };
    float* sorted = allocateScratch<float>(3 * size);
    launchEmbedding(model.embedding, tokens, d->x, 0, count);
    addAndNorm(model.layers[0].attentionNorm, nullptr);
    for (int l = 0; l < model.layerCount; ++l) {
        const Layer& layer = model.layers[l];
        launchProduct(layer.qkv, d->normed, d->wide, count);
        launchEarly(sortHeadsKernel, count, threads, nullptr, cacheOfLayer(d, l), d->wide,
                    layer.qkv.bias, sorted);
        launchAttention(sorted, sorted + size, sorted + 2 * size, d->change, model.heads, count);
        launchEarly(joinFoursKernel, count, threads, nullptr, d->change, d->attended, width);
        launchProduct(layer.projection, d->attended, d->change, count);
        addAndNorm(layer.feedForwardNorm, layer.projection.bias);

        launchProduct(layer.up, d->normed, d->wide, count);
        launchEarly(biasAndGeluKernel, count, threads, nullptr, d->wide, layer.up.bias, width);
        launchProduct(layer.down, d->wide, d->change, count);
        const bool isLast = l + 1 == model.layerCount;
        addAndNorm(isLast ? model.finalNorm : model.layers[l + 1].attentionNorm, layer.down.bias);
    }
    launchFusedLogits(d, d->x + size - width, logits);
    freeScratch(sorted);
}

#ifndef ABOVE_RUNG_7
void launchForward(Decoder* decoder, const int* tokens, int known, int length, float* logits) {
    if (length - known > 1) {
        launchPrompt(decoder->plain, tokens, length, logits);
    } else {
        launchTokenByGraph(decoder, tokens, known, logits);
    }
}
#endif
