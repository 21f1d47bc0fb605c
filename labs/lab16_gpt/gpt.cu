// Lab 16: GPT-2, one stage at a time, and then the forward pass that joins the stages.
// The handout is labs/lab16_gpt/README.md.
#include "gpt.h"

#include <initializer_list>

inline constexpr int kBlockSize = 128;
inline constexpr int kWarpSize = 32;

// How many blocks it takes to launch this many threads.
int blocksFor(int threads) {
    return (threads - 1) / kBlockSize + 1;
}

__device__ int threadInGrid() {
    return blockIdx.x * kBlockSize + threadIdx.x;
}

// All 32 lanes of a warp must call this, and each gets the sum of their values.
__device__ float sumOverWarp(float value) {
    for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(0xffffffff, value, distance);
    }
    return value;
}

// A thread for each element of `out`.
__global__ void embeddingKernel(Embedding embedding, const int* tokens, float* out, int first,
                                int count) {
    // TODO 1: Add this element of the token's row to the same element of the position's row.

    // End of TODO 1.
}

void launchEmbedding(Embedding embedding, const int* tokens, float* out, int first, int count) {
    embeddingKernel<<<blocksFor(count * embedding.width), kBlockSize>>>(embedding, tokens, out,
                                                                        first, count);
    CUDA_CHECK(cudaGetLastError());
}

// A block for each row, and a block is one warp.
__global__ void layerNormKernel(Norm norm, const float* in, float* out) {
    // TODO 2: Go over the row three times: for its mean, for its variance, and to store it.

    // End of TODO 2.
}

void launchLayerNorm(Norm norm, const float* in, float* out, int rows) {
    layerNormKernel<<<rows, kWarpSize>>>(norm, in, out);
    CUDA_CHECK(cudaGetLastError());
}

__device__ float gelu(float x) {
    // TODO 3: Return the GELU of x, by the formula in gpt.h.

    // End of TODO 3.
    return x;
}

__global__ void geluKernel(float* x, int n) {
    const int i = threadInGrid();
    if (i < n) {
        x[i] = gelu(x[i]);
    }
}

void launchGelu(float* x, int n) {
    geluKernel<<<blocksFor(n), kBlockSize>>>(x, n);
    CUDA_CHECK(cudaGetLastError());
}

// Adds `row`, which has `width` elements, to each row of x, which has n elements in all.
__global__ void addKernel(float* x, const float* row, int width, int n) {
    const int i = threadInGrid();
    if (i < n) {
        x[i] += row[i % width];
    }
}

void launchAdd(float* x, const float* row, int width, int n) {
    addKernel<<<blocksFor(n), kBlockSize>>>(x, row, width, n);
    CUDA_CHECK(cudaGetLastError());
}

inline constexpr int kWarpsInSum = 16;

// A linear layer for one row. A block takes 32 outputs, along x. Its kWarpsInSum warps, along y,
// share each output's sum: warp y takes the inputs y, y + kWarpsInSum and so on.
__global__ void oneRowKernel(Linear linear, const float* in, float* out) {
    // TODO 4: Add up this thread's part of its output, and put that in shared memory. Then let the
    // first warp add the parts to the bias, and store.

    // End of TODO 4.
}

inline constexpr int kFewRows = 4;

void launchLinear(Linear linear, const float* in, float* out, int rows) {
    // With so few rows, lab 3's tiles would be nearly empty.
    if (rows <= kFewRows) {
        const int blocks = (linear.outputs - 1) / kWarpSize + 1;
        for (int row = 0; row < rows; ++row) {
            oneRowKernel<<<blocks, dim3(kWarpSize, kWarpsInSum)>>>(linear, in + row * linear.inputs,
                                                                   out + row * linear.outputs);
        }
        CUDA_CHECK(cudaGetLastError());
        return;
    }
    // TODO 5: Multiply with lab 3's function, and add the bias with launchAdd. A Matrix has no
    // const, so `in` and the weights need a const_cast<float*>.

    // End of TODO 5.
}

// A block for each head, along x, and each row of qkv, along y. It has kHeadSize threads.
__global__ void appendKernel(Cache cache, const float* qkv, float* queries, int first, int count) {
    // TODO 6: Copy this thread's element of the query, of the key and of the value to its place.

    // End of TODO 6.
}

void launchAppend(Cache cache, const float* qkv, float* queries, int first, int count) {
    appendKernel<<<dim3(cache.heads, count), kHeadSize>>>(cache, qkv, queries, first, count);
    CUDA_CHECK(cudaGetLastError());
}

// A block for each head, along x, and each position, along y. It is one warp. `scores` is heads by
// length.
__global__ void scoresKernel(Cache cache, const float* query, float* scores, int length) {
    // TODO 7: Store the dot product of the head's query and this position's key, divided by 8.

    // End of TODO 7.
}

// A block for each head, with kHeadSize threads. `shares` is the softmax of the scores.
__global__ void mixKernel(Cache cache, const float* shares, float* out, int length) {
    // TODO 8: Add up this thread's element of every position's value, times that position's share.

    // End of TODO 8.
}

void launchCachedAttention(Cache cache, const float* query, float* out, int length) {
    float* scores = allocateScratch<float>(cache.heads * length);
    float* shares = allocateScratch<float>(cache.heads * length);
    // TODO 9: Launch scoresKernel, then lab 13's softmax with a row a head, and then mixKernel.

    // End of TODO 9.
    freeScratch(scores);
    freeScratch(shares);
}

// A warp for each token of the vocabulary, so a block takes four tokens.
__global__ void logitsKernel(Embedding embedding, const float* x, float* logits) {
    // TODO 10: Store the dot product of x with this warp's row of embedding.ofTokens.

    // End of TODO 10.
}

void launchLogits(Embedding embedding, const float* x, float* logits) {
    logitsKernel<<<blocksFor(embedding.vocabulary * kWarpSize), kBlockSize>>>(embedding, x, logits);
    CUDA_CHECK(cudaGetLastError());
}

// From lab 15's heads by count by kHeadSize, to `count` rows that have the heads side by side.
__global__ void joinHeadsKernel(const float* byHeads, float* out, int heads, int count) {
    const int row = blockIdx.y;
    const int head = blockIdx.x;
    out[(row * heads + head) * kHeadSize + threadIdx.x] =
        byHeads[(head * count + row) * kHeadSize + threadIdx.x];
}

// Attention for the `count` rows of qkv, which are the positions from `first` on. It adds their
// keys and values to the cache, and writes a row of `out` for each.
void launchSelfAttention(Cache cache, const float* qkv, float* out, int first, int count) {
    const int size = cache.heads * count * kHeadSize;
    float* queries = allocateScratch<float>(size);
    launchAppend(cache, qkv, queries, first, count);
    if (count == 1) {
        launchCachedAttention(cache, queries, out, first + 1);
    } else {
        // Lab 15 wants no gaps between the heads, which makes a cache that the prompt just fills.
        float* memory = allocateScratch<float>(3 * size);
        const Cache full = {cache.heads, count, memory, memory + size};
        float* byHeads = memory + 2 * size;
        launchAppend(full, qkv, queries, 0, count);
        launchAttention(queries, full.keys, full.values, byHeads, cache.heads, count);
        joinHeadsKernel<<<dim3(cache.heads, count), kHeadSize>>>(byHeads, out, cache.heads, count);
        CUDA_CHECK(cudaGetLastError());
        freeScratch(memory);
    }
    freeScratch(queries);
}

struct Decoder {
    Gpt model;
    int capacity;
    float* keys;  // Both are layerCount by heads by capacity by kHeadSize.
    float* values;
    // Each of these has room for a row a token. Rows of `wide` hold up to 4 * width elements.
    float* x;
    float* normed;
    float* wide;
    float* attended;
    float* change;
};

Decoder* createDecoder(Gpt model, int capacity) {
    const size_t size = (size_t)capacity * model.embedding.width;
    return new Decoder{model,
                       capacity,
                       allocateScratch<float>(model.layerCount * size),
                       allocateScratch<float>(model.layerCount * size),
                       allocateScratch<float>(size),
                       allocateScratch<float>(size),
                       allocateScratch<float>(4 * size),
                       allocateScratch<float>(size),
                       allocateScratch<float>(size)};
}

void destroyDecoder(Decoder* d) {
    for (float* array : {d->keys, d->values, d->x, d->normed, d->wide, d->attended, d->change}) {
        freeScratch(array);
    }
    delete d;
}

Cache cacheOfLayer(const Decoder* d, int layer) {
    Cache cache = {d->model.heads, d->capacity, d->keys, d->values};
    // TODO 11: Move the two pointers on to this layer's part of the arrays.

    // End of TODO 11.
    return cache;
}

void launchForward(Decoder* d, const int* tokens, int known, int length, float* logits) {
    // TODO 12: Embed the new tokens into d->x, and take them through each layer's attention and
    // feed-forward network. Then turn the last row into logits. The handout has a diagram.

    // End of TODO 12.
}
