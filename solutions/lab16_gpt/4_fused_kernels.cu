// Rung 4: a layer in 5 launches in place of 13. Layer norm joins the multiply after it. The bias,
// GELU, the residual and the cache's append join the multiply before them. Attention is one kernel.
#include "fused_parts.cuh"

template <Job kJob>
__global__ void __launch_bounds__(kSplitThreads) fusedKernel(Fusion fusion) {
    const float* in = kJob == Job::kResidual ? fusion.in : normalise(fusion.norm, fusion.in);
    finishColumns<kJob>(fusion, sumOfSlice(fusion.linear, in, threadIdx.x / kThreadsAcross));
}

__global__ void __launch_bounds__(kAttentionThreads)
    attentionKernel(Cache cache, const float* query, float* out, const int* position) {
    attend(cache, query, out, *position + 1);
}

template <Job kJob>
void launchFused(const Fusion& fusion, cudaStream_t stream) {
    fusedKernel<kJob><<<fusion.linear.outputs / kColumns, kSplitThreads, 0, stream>>>(fusion);
}

// Takes the one row of d->x through all the layers.
void launchLayers(const PlainDecoder* d, const int* position, cudaStream_t stream) {
    for (int l = 0; l < d->model.layerCount; ++l) {
        const Layer& layer = d->model.layers[l];
        const Cache cache = cacheOfLayer(d, l);
        launchFused<Job::kQkv>({layer.attentionNorm, layer.qkv, d->x, d->normed, cache, position},
                               stream);
        attentionKernel<<<cache.heads, kAttentionThreads, 0, stream>>>(cache, d->normed,
                                                                       d->attended, position);
        launchFused<Job::kResidual>({{}, layer.projection, d->attended, d->x}, stream);
        launchFused<Job::kUp>({layer.feedForwardNorm, layer.up, d->x, d->wide}, stream);
        launchFused<Job::kResidual>({{}, layer.down, d->wide, d->x}, stream);
    }
}

#ifndef ABOVE_RUNG_4
#include "simple_decoder.cuh"

void launchForward(Decoder* decoder, const int* tokens, int known, int length, float* logits) {
    if (length - known > 1) {
        launchPlainForward(decoder->plain, tokens, known, length, logits);
        return;
    }
    int* position = allocateScratch<int>(1);
    launchStartToken(decoder->plain, tokens, known, position);
    launchLayers(decoder->plain, position, nullptr);
    launchFusedLogits(decoder->plain, logits);
    freeScratch(position);
}
#endif
