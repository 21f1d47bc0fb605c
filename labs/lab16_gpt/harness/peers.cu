// Lab 16 beside the limit that memory sets, for `make bench`. pytorch_peer.py has PyTorch's ways.
//
// A run generates one greedy text with seeded weights: it makes the decoder, takes the prompt, and
// then feeds back each likeliest token, without waiting for the device.
#include <algorithm>

#include "bench/peers.h"
#include "call.h"
#include "device_gold.cuh"
#include "grader/describe/spec.h"

namespace lab16 {
namespace {

constexpr int kChoiceThreads = 1024;

// Keys that sort as the logits do, and then by the lower index.
__global__ void greedyKernel(const float* logits, int vocabulary, int* token) {
    __shared__ unsigned long long bestOfAll;
    if (threadIdx.x == 0) {
        bestOfAll = 0;
    }
    __syncthreads();
    unsigned long long best = 0;
#pragma unroll 10
    for (unsigned i = threadIdx.x; i < static_cast<unsigned>(vocabulary); i += kChoiceThreads) {
        const unsigned bits = __float_as_uint(logits[i]);
        const unsigned long long rank = bits >> 31 != 0 ? ~bits : bits | 1U << 31;
        best = max(best, rank << 32 | ~i);
    }
    for (int other = 1; other < 32; other *= 2) {
        best = max(best, __shfl_xor_sync(~0U, best, other));
    }
    if (threadIdx.x % 32 == 0) {
        atomicMax(&bestOfAll, best);
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        *token = static_cast<int>(~static_cast<unsigned>(bestOfAll));
    }
}

struct Span {
    const float4* start;
    std::size_t count;
};

struct Matrices {
    Span all[5];  // NOLINT(*-avoid-c-arrays): a kernel's argument
};

// The store never happens, but the compiler cannot know that, and so keeps the loads.
__global__ void readKernel(Matrices matrices, float* out) {
    float largest = 0;
#pragma unroll
    for (const Span& span : matrices.all) {
#pragma unroll 4
        for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < span.count;
             i += gridDim.x * blockDim.x) {
            const float4 four = span.start[i];
            largest = fmaxf(largest, four.x + four.y + four.z + four.w);
        }
    }
    if (isinf(largest)) {
        *out = largest;
    }
}

// Each new token needs every weight, and a GPU's caches hold few of them.
void readWeights(const spec::Arguments& with) {
    const Dimensions of(with.sizes);
    const auto spanOf = [&](int i) {
        return Span{with.buffers[1 + i], tensorsOf(of)[i].length() / 4};
    };
    const Matrices matrices{
        {spanOf(kQkv), spanOf(kProjection), spanOf(kUp), spanOf(kDown), spanOf(kOfTokens)}};
    for (int step = 0; step < of.steps; ++step) {
        readKernel<<<8192, 256>>>(matrices, with.buffers.back());
    }
}

struct Seeded {
    course::Uniform uniform;
    float centre, spread;

    __device__ float operator()(std::size_t i) const { return centre + spread * uniform(i); }
};

void fillModel(const spec::Arguments& with, const course::Filling& filling) {
    const Dimensions of(with.sizes);
    const float half = static_cast<float>(of.vocabulary - 1) / 2;
    course::fill<int>(with.buffers[0], of.length(), Seeded{{filling.seed}, half, half});
    for (int i = 0; i < kTensorCount; ++i) {
        const Tensor tensor = tensorsOf(of)[i];
        course::fill<float>(
            with.buffers[1 + i], tensor.length(),
            Seeded{{filling.seed + 2 * (i + 1ULL)}, tensor.centre(), tensor.spread(of.layers)});
    }
}

// Gold is worked out for the text that the run's own logits chose, so a near tie does no harm.
// A logit is about sqrt(width) / 3, and the handout says how the allowed error compares with that.
course::Accuracy checkText(const spec::Arguments& with, double /*allowed*/) {
    const Dimensions of(with.sizes);
    const float* logits = with.buffers.back();
    course::DeviceBuffer<int> text(of.length());
    CUDA_CHECK(cudaMemcpy(text.data(), with.buffers[0], text.bytes(), cudaMemcpyDefault));
    for (int step = 0; step + 1 < of.steps; ++step) {
        launchGreedyChoice(logits + std::size_t{1} * step * of.vocabulary, of.vocabulary,
                           text.data() + of.prompt + step);
    }
    return checkLogits(modelIn(with), text.data(), logits, 1e-4 * std::sqrt(of.width()));
}

course::Timed generating(const spec::Sizes& lengths) {
    constexpr int kLayers = 12;  // These are GPT-2's.
    constexpr int kHeads = 12;
    constexpr int kVocabulary = 50257;
    course::Timed timed{{lengths[0], lengths[1], kLayers, kHeads, kVocabulary}};
    timed.function = kGenerate;
    timed.shownSizes = lengths;
    return timed;
}

}  // namespace

void launchGreedyChoice(const float* logits, int vocabulary, int* token) {
    greedyKernel<<<1, kChoiceThreads>>>(logits, vocabulary, token);
}

}  // namespace lab16

course::Peers course::makePeers() {
    Peers peers;
    peers.peers = {{"reading the weights", "", lab16::readWeights, /*isLimit=*/true}};
    peers.unit = "tokens/s";
    peers.work = [](const Timed& timed) { return timed.sizes[1]; };
    // From nearly all decode to nothing but prefill.
    peers.timed = {lab16::generating({16, 64}), lab16::generating({512, 64}),
                   lab16::generating({391, 3}), lab16::generating({1000, 1})};
    // The small model of the predicted times, so that those have recorded peers beside them.
    for (const spec::Case& each : spec::onlySpec().predicted) {
        peers.timed.push_back({each.sizes, {false}, "", lab16::kGenerate});
    }
    peers.sizeNames = {"prompt", "steps"};
    peers.timedFor = [](const spec::Sizes& lengths) {
        return std::vector{lab16::generating(lengths)};
    };
    peers.sweep = {/*count=*/12, /*most=*/{896, 128}};
    peers.fillVariant = lab16::fillModel;
    peers.check = lab16::checkText;
    return peers;
}
