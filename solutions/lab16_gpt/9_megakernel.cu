// Rung 9: one kernel takes a token through all the layers, which is called a megakernel.
//
// Rung 6 still waits 60 times a token for a whole kernel to end. Here the blocks stay, one on each
// SM, and wait only for the vector that they need, in the mailboxes of mailboxes.cuh. A block has
// the same columns in every layer: at a width of 768, 96 blocks each have 8 columns of x and 32 of
// the wider vectors. 12 more blocks each have one head's attention.
//
// Every layer uses the same five sets of mailboxes. None is overwritten too soon, since its next
// value depends on a result of each block that reads the present one.
#define ABOVE_RUNG_8
#include "8_tensor_cores.cu"  // NOLINT(bugprone-suspicious-include)
#include "mega_attention.cuh"
#include "mega_multiply.cuh"

inline constexpr int kNarrow = kHeadSize / kBlocksAHead;
inline constexpr int kWide = 4 * kNarrow;
inline constexpr int kMegaLayers = 24;  // A kernel's arguments have 4 KB.

// Where each vector's mailboxes start, in widths.
enum Vector { kX = 0, kQkv = 1, kAttended = 4, kMiddle = 5, kHidden = 6, kAllVectors = 10 };

struct Token {
    Embedding embedding;
    int layerCount;
    Layer layers[kMegaLayers];
    Cache cache;  // of the first layer
    const int* tokens;
    int position;
    Mailbox* mailboxes;
    float* out;

    // No stamp is used twice in a text, and none is 0, which the mailboxes start with.
    __device__ Mail mail(Vector vector, int layer) const {
        return {mailboxes + vector * embedding.width, position * layerCount + layer + 1U};
    }
};

template <int kOwnColumns>
__device__ void sendColumns(Mail mail, float value) {
    if (threadIdx.x < kOwnColumns) {
        mail.send(multiplyingBlock() * kOwnColumns + threadIdx.x, value);
    }
    // The other warps' next loads would otherwise get in front of this store.
    __syncthreads();
}

// The first kNarrow threads each keep an element of x in a register, from start to end.
__device__ void multiplyInAllLayers(const Token& token) {
    const int width = token.embedding.width;
    const int column = multiplyingBlock() * kNarrow + threadIdx.x;
    float x = 0.0f;
    if (threadIdx.x < kNarrow) {
        x = token.embedding.ofTokens[token.tokens[token.position] * width + column] +
            token.embedding.ofPositions[token.position * width + column];
    }
    for (int l = 0; l < token.layerCount; ++l) {
        const Layer& layer = token.layers[l];
        sendColumns<kNarrow>(token.mail(kX, l), x);
        if (multiplyingBlock() * kWide < layer.qkv.outputs) {
            const OwnWeights<kWide, kMegaWidth> qkv(layer.qkv);
            sendColumns<kWide>(token.mail(kQkv, l),
                               qkv.timesNormOf(token.mail(kX, l), layer.attentionNorm));
        }

        // Attention takes a while, in which memory has time for two matrices.
        const OwnWeights<kNarrow, kMegaWidth> projection(layer.projection);
        const OwnWeights<kWide, kMegaWidth> up(layer.up);
        x += projection.times(token.mail(kAttended, l));
        sendColumns<kNarrow>(token.mail(kMiddle, l), x);

        const float hidden = up.timesNormOf(token.mail(kMiddle, l), layer.feedForwardNorm);
        sendColumns<kWide>(token.mail(kHidden, l), threadIdx.x < kWide ? gelu(hidden) : 0.0f);

        x += OwnWeights<kNarrow, 4 * kMegaWidth>(layer.down).times(token.mail(kHidden, l));
    }
    if (threadIdx.x < kNarrow) {
        token.out[column] = x;
    }
}

__device__ void attendInAllLayers(const Token& token, int head) {
    for (int l = 0; l < token.layerCount; ++l) {
        Cache ofHead = token.cache;
        const size_t start = ((size_t)l * ofHead.heads + head) * ofHead.capacity * kHeadSize;
        ofHead.keys += start;
        ofHead.values += start;
        prefetchFloats(ofHead.keys, token.position * kHeadSize);
        prefetchFloats(ofHead.values, token.position * kHeadSize);
        attendByMail(ofHead, head, token.position, token.mail(kQkv, l), token.mail(kAttended, l));
    }
}

__global__ void __launch_bounds__(kSplitThreads, 1)
    megaKernel(const __grid_constant__ Token token) {
    if (blockIdx.x == 0) {
        attendInAllLayers(token, blockIdx.y);
    } else {
        multiplyInAllLayers(token);
    }
}

// Blocks that wait for each other must all be on the GPU at once. Otherwise this is rung 8.
bool fitsMegaKernel(const Gpt& model) {
    return (1 + kBlocksAHead) * model.heads <= countMultiprocessors() &&
           model.embedding.width <= kMegaWidth && model.layerCount <= kMegaLayers;
}

void launchMegaKernel(Decoder* decoder, const int* tokens, int known) {
    const PlainDecoder* d = decoder->plain;
    const Gpt& model = d->model;
    if (decoder->mailboxes == nullptr) {
        const int count = kAllVectors * model.embedding.width;
        decoder->mailboxes = allocateScratch<Mailbox>(count);
        CUDA_CHECK(cudaMemsetAsync(decoder->mailboxes, 0, count * sizeof(Mailbox)));
    }
    Token token = {model.embedding,
                   model.layerCount,
                   {},
                   cacheOfLayer(d, 0),
                   tokens,
                   known,
                   (Mailbox*)decoder->mailboxes,
                   d->x};
    for (int l = 0; l < model.layerCount; ++l) {
        token.layers[l] = model.layers[l];
    }
    // A cooperative launch starts all of its blocks together, or fails. It cannot hang.
    const dim3 grid(1 + kBlocksAHead, model.heads);
    void* arguments[] = {&token};
    CUDA_CHECK(cudaLaunchCooperativeKernel(megaKernel, grid, kSplitThreads, arguments));
}

void launchForward(Decoder* decoder, const int* tokens, int known, int length, float* logits) {
    const PlainDecoder* d = decoder->plain;
    if (length - known > 1) {
        launchPrompt(d, tokens, length, logits);
    } else if (fitsMegaKernel(d->model)) {
        launchMegaKernel(decoder, tokens, known);
        launchFusedLogits(d, logits);
    } else {
        launchTokenByGraph(decoder, tokens, known, logits);
    }
}
