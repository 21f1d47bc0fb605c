// The pieces that the fused kernels are made of. A whole block calls each of them.
#pragma once

#include "split_sums.cuh"

inline constexpr int kMostWidth = 32 * kHeadSize;
inline constexpr int kAttentionThreads = 1024;
inline constexpr int kTokensABlock = 64;

// The four linear layers of a GPT-2 layer differ in what comes just before and after them.
enum class Job { kQkv, kUp, kResidual };

struct Fusion {
    Norm norm;  // comes before kQkv and kUp
    Linear linear;
    const float* in;
    float* out;           // for kQkv, the query
    Cache cache;          // These two are for kQkv.
    const int* position;  // of the new token, in device memory
};

// The block has whole warps, and at most kSplitWarps of them.
__device__ float sumOverBlock(float value, float (&ofWarps)[kSplitWarps]) {
    value = sumOverWarp(value);
    if (threadIdx.x % kWarpSize == 0) {
        ofWarps[threadIdx.x / kWarpSize] = value;
    }
    __syncthreads();
    const int lane = threadIdx.x % kWarpSize;
    return sumOverWarp(lane < blockDim.x / kWarpSize ? ofWarps[lane] : 0.0f);
}

// Returns the layer norm of `in`, in shared memory. Every block works out the same one, which is
// quicker than a launch that does so once.
__device__ const float* normalise(Norm norm, const float* in) {
    __shared__ __align__(16) float row[kMostWidth];
    // With an array each, the second sum need not wait until the first has been read.
    __shared__ float sums[kSplitWarps];
    __shared__ float squares[kSplitWarps];
    float sum = 0.0f;
    for (int i = threadIdx.x; i < norm.width; i += kSplitThreads) {
        row[i] = in[i];
        sum += row[i];
    }
    const float mean = sumOverBlock(sum, sums) / norm.width;
    float square = 0.0f;
    for (int i = threadIdx.x; i < norm.width; i += kSplitThreads) {
        square += (row[i] - mean) * (row[i] - mean);
    }
    const float factor = rsqrtf(sumOverBlock(square, squares) / norm.width + kNormEpsilon);
    for (int i = threadIdx.x; i < norm.width; i += kSplitThreads) {
        row[i] = (row[i] - mean) * factor * norm.scale[i] + norm.shift[i];
    }
    __syncthreads();
    return row;
}

// Adds the bias to the block's sums, and does with them what would have been the next kernel's job.
template <Job kJob>
__device__ void finishColumns(const Fusion& fusion, float4 sums) {
    const int column = blockIdx.x * kColumns + threadIdx.x;
    const float bias = threadIdx.x < kColumns ? fusion.linear.bias[column] : 0.0f;
    const float value = addUpSlices(sums) + bias;
    const int width = fusion.linear.inputs;
    if (threadIdx.x >= kColumns) {
        return;
    }
    if (kJob == Job::kUp) {
        fusion.out[column] = gelu(value);
    } else if (kJob == Job::kResidual) {
        fusion.out[column] += value;
    } else if (column < width) {
        fusion.out[column] = value;
    } else {
        const Cache& cache = fusion.cache;
        const int head = column % width / kHeadSize;
        float* array = column < 2 * width ? cache.keys : cache.values;
        array[(head * cache.capacity + *fusion.position) * kHeadSize + column % kHeadSize] = value;
    }
}

__device__ float dot(float4 a, float4 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

// Attention for head blockIdx.x, with lab 13's online softmax. A group of 16 lanes takes one
// position at a time, each lane four of its elements. Then the groups' results are merged.
__device__ void attend(Cache cache, const float* query, float* out, int length) {
    constexpr int kLanes = kHeadSize / 4;
    constexpr int kGroups = kAttentionThreads / kLanes;
    constexpr int kAtOnce = 4;  // positions whose loads are in flight together
    __shared__ float4 mixtures[kGroups][kLanes];
    __shared__ float maxima[kGroups];
    __shared__ float totals[kGroups];

    const int group = threadIdx.x / kLanes;
    const int lane = threadIdx.x % kLanes;
    const unsigned ownGroup = 0xffffU << (group % 2 * kLanes);
    const int head = blockIdx.x * cache.capacity * kLanes + lane;
    const float4* keys = reinterpret_cast<const float4*>(cache.keys) + head;
    const float4* values = reinterpret_cast<const float4*>(cache.values) + head;
    const float4 q = reinterpret_cast<const float4*>(query)[blockIdx.x * kLanes + lane];

    float maximum = -INFINITY;
    float total = 0.0f;
    float4 mixture = {};
    for (int start = group; start < length; start += kAtOnce * kGroups) {
        float4 key[kAtOnce];
        float4 value[kAtOnce];
#pragma unroll
        for (int i = 0; i < kAtOnce; ++i) {
            if (start + i * kGroups < length) {
                key[i] = keys[(start + i * kGroups) * kLanes];
                value[i] = values[(start + i * kGroups) * kLanes];
            }
        }
#pragma unroll
        for (int i = 0; i < kAtOnce; ++i) {
            if (start + i * kGroups < length) {
                float score = dot(q, key[i]) / 8.0f;
                for (int distance = kLanes / 2; distance > 0; distance /= 2) {
                    score += __shfl_xor_sync(ownGroup, score, distance);
                }
                const float raised = fmaxf(maximum, score);
                const float kept = __expf(maximum - raised);
                const float share = __expf(score - raised);
                mixture = {kept * mixture.x, kept * mixture.y, kept * mixture.z, kept * mixture.w};
                addScaled(mixture, share, value[i]);
                total = kept * total + share;
                maximum = raised;
            }
        }
    }
    mixtures[group][lane] = mixture;
    if (lane == 0) {
        maxima[group] = maximum;
        totals[group] = total;
    }
    __syncthreads();

    if (threadIdx.x < kHeadSize) {
        // A group that had no position has a maximum of minus infinity, and so a weight of 0.
        for (int g = 0; g < kGroups; ++g) {
            maximum = fmaxf(maximum, maxima[g]);
        }
        float sum = 0.0f;
        total = 0.0f;
        for (int g = 0; g < kGroups; ++g) {
            const float weight = __expf(maxima[g] - maximum);
            sum += weight * reinterpret_cast<const float*>(mixtures[g])[threadIdx.x];
            total += weight * totals[g];
        }
        out[blockIdx.x * kHeadSize + threadIdx.x] = sum / total;
    }
}

// The final norm, and then the logits of kTokensABlock tokens, a warp for each in turn.
__device__ void scoreTokens(const Gpt& model, const float* x, float* logits) {
    const Embedding& embedding = model.embedding;
    const float4* normed = reinterpret_cast<const float4*>(normalise(model.finalNorm, x));
    const int lane = threadIdx.x % kWarpSize;
    const int end = min((blockIdx.x + 1) * kTokensABlock, embedding.vocabulary);
    for (int token = blockIdx.x * kTokensABlock + threadIdx.x / kWarpSize; token < end;
         token += kSplitWarps) {
        const float4* row =
            reinterpret_cast<const float4*>(embedding.ofTokens + token * embedding.width);
        float logit = 0.0f;
#pragma unroll 6
        for (int i = lane; i < embedding.width / 4; i += kWarpSize) {
            logit += dot(normed[i], __ldg(row + i));
        }
        logit = sumOverWarp(logit);
        if (lane == 0) {
            logits[token] = logit;
        }
    }
}

// The new token's embedding. It also leaves the position in device memory, for the kernels after
// it.
__global__ void startTokenKernel(Embedding embedding, const int* tokens, int known, float* x,
                                 int* position) {
    const int i = threadInGrid();
    if (i < embedding.width) {
        x[i] = embedding.ofTokens[tokens[known] * embedding.width + i] +
               embedding.ofPositions[known * embedding.width + i];
    }
    if (i == 0) {
        *position = known;
    }
}

__global__ void fusedLogitsKernel(Gpt model, const float* x, float* logits) {
    scoreTokens(model, x, logits);
}

// These two come before and after the layers, in the default stream.
void launchStartToken(const PlainDecoder* d, const int* tokens, int known, int* position) {
    const Embedding& embedding = d->model.embedding;
    startTokenKernel<<<blocksFor(embedding.width), kBlockSize>>>(embedding, tokens, known, d->x,
                                                                 position);
}

void launchFusedLogits(const PlainDecoder* d, float* logits) {
    const int blocks = (d->model.embedding.vocabulary - 1) / kTokensABlock + 1;
    fusedLogitsKernel<<<blocks, kSplitThreads>>>(d->model, d->x, logits);
    CUDA_CHECK(cudaGetLastError());
}
