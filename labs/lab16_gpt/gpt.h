// Lab 16's contract: GPT-2, which gives every token of its vocabulary a score for coming next.
// Each launch function is one stage, and is graded by itself. launchForward then joins them.
//
// Arrays are dense, row-major and in device memory, and each starts at a multiple of 16 bytes.
// Sizes are at least 1. Outputs hold garbage on entry, and what is const must stay unchanged.
#pragma once

#include "earlier_labs.h"
#include "runtime/prelude.h"
#include "runtime/scratch.h"

inline constexpr int kHeadSize = 64;
inline constexpr float kNormEpsilon = 1e-5F;

struct Embedding {
    int vocabulary, width;
    const float* ofTokens;     // vocabulary by width
    const float* ofPositions;  // a row of `width` for each position
};

struct Norm {
    int width;
    const float* scale;  // Both have `width` elements.
    const float* shift;
};

struct Linear {
    int inputs, outputs;
    const float* weights;  // inputs by outputs
    const float* bias;     // one for each output
};

// One layer's keys and values. Both are heads by capacity by kHeadSize.
struct Cache {
    int heads, capacity;
    float* keys;
    float* values;
};

struct Layer {
    Norm attentionNorm;
    Linear qkv;         // from width to 3 * width: a query, a key and a value, side by side
    Linear projection;  // from width to width
    Norm feedForwardNorm;
    Linear up;    // from width to 4 * width
    Linear down;  // and back
};

// Its width is heads * kHeadSize, and it has at most 32 heads.
struct Gpt {
    int heads, layerCount;
    Embedding embedding;
    const Layer* layers;  // This one array is in host memory.
    Norm finalNorm;
};

// For the `count` positions p from `first` on, row p - first of `out` is row tokens[p] of ofTokens
// plus row p of ofPositions.
void launchEmbedding(Embedding embedding, const int* tokens, float* out, int first, int count);

// out = (in - mean) / sqrt(variance + kNormEpsilon) * scale + shift, with each row's own mean and
// variance. The variance is the mean of (in - mean)^2.
void launchLayerNorm(Norm norm, const float* in, float* out, int rows);

// Replaces each x by 0.5 * x * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3))).
void launchGelu(float* x, int n);

// out = in * weights + bias, where `in` is rows by inputs, and `out` is rows by outputs.
void launchLinear(Linear linear, const float* in, float* out, int rows);

// Each of the `count` rows of qkv has all the heads' queries, then their keys, then their values.
// The keys and values go to the cache's positions from `first` on, and the rest of it stays as it
// is. The queries go to `queries`, which is heads by count by kHeadSize.
void launchAppend(Cache cache, const float* qkv, float* queries, int first, int count);

// Lab 15's attention for one query a head, which sees the cache's first `length` positions. `query`
// and `out` are heads by kHeadSize. As there, no score is over 1e28 in size.
void launchCachedAttention(Cache cache, const float* query, float* out, int length);

// logits[t] is the dot product of the vector x with row t of ofTokens.
void launchLogits(Embedding embedding, const float* x, float* logits);

// What is kept from token to token of one text, of at most `capacity` tokens. Your file defines it.
struct Decoder;
Decoder* createDecoder(Gpt model, int capacity);
void destroyDecoder(Decoder* decoder);

// Writes the logits of the token that follows tokens[0] to tokens[length - 1]. The decoder has seen
// the first `known` of those in earlier calls. In its first call, for the prompt, `known` is 0. In
// each later one it is length - 1. The caller uses the logits in the default stream.
void launchForward(Decoder* decoder, const int* tokens, int known, int length, float* logits);
