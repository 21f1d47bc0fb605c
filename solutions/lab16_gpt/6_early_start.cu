// Rung 6: a kernel needs the result of the one before it, but its weights are there all along. With
// programmatic dependent launch, from capability 9.0 on, it starts early, loads its weights, and
// only then waits. So memory stays busy from one kernel into the next. On an older GPU it is
// rung 5.
#include "graph_decoder.cuh"

// The next kernel may start once every block of this one has called this.
__device__ void letNextKernelStart() {
#if __CUDA_ARCH__ >= 900
    cudaTriggerProgrammaticLaunchCompletion();
#endif
}

// Until this returns, a kernel must write nothing, and read nothing that another kernel writes.
__device__ void awaitKernelBefore() {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
}

// Fetches into the L2 cache. It needs no register, and nothing waits for it.
__device__ void prefetch(const void* address) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

// The block prefetches `count` floats, a sector of 8 for each thread.
__device__ void prefetchFloats(const float* array, int count) {
    for (int i = 8 * threadIdx.x; i < count; i += 8 * blockDim.x) {
        prefetch(array + i);
    }
}

template <Job kJob>
__global__ void __launch_bounds__(kSplitThreads) fusedKernel(Fusion fusion) {
    letNextKernelStart();
    const Linear& linear = fusion.linear;
    const int first = threadIdx.x / kThreadsAcross;
    const int rest = first + kLoadsInFlight * kSlices;
    float4 weights[kLoadsInFlight];
    loadRound(linear, first, weights);
    // What the registers have no room for comes at least as far as the cache.
    for (int row = rest; row < linear.inputs; row += kSlices) {
        prefetch(weightsInRow(linear, row));
    }
    prefetchFloats(fusion.norm.scale, fusion.norm.width);
    prefetchFloats(fusion.norm.shift, fusion.norm.width);
    prefetchFloats(linear.bias + blockIdx.x * kColumns, kColumns);
    awaitKernelBefore();

    const float* in = kJob == Job::kResidual ? fusion.in : normalise(fusion.norm, fusion.in);
    float4 sums = {};
    addRound(linear, first, weights, in, sums);
    finishColumns<kJob>(fusion, sumOfSlice(linear, in, rest, sums));
}

__global__ void __launch_bounds__(kAttentionThreads)
    attentionKernel(Cache cache, const float* query, float* out, const int* position) {
    letNextKernelStart();
    // The position, and the cache up to there, were written before the graph began.
    const int known = *position;
    prefetchFloats(cache.keys + blockIdx.x * cache.capacity * kHeadSize, known * kHeadSize);
    prefetchFloats(cache.values + blockIdx.x * cache.capacity * kHeadSize, known * kHeadSize);
    awaitKernelBefore();
    attend(cache, query, out, known + 1);
}

// A kernel that was compiled without the wait must not start early, even on a newer GPU.
// `launch` starts with the four things that go between <<< and >>>.
template <typename... Parameters, typename... Arguments>
void launchEarly(void (*kernel)(Parameters...), cudaLaunchConfig_t launch, Arguments... arguments) {
    cudaFuncAttributes compiled;
    CUDA_CHECK(cudaFuncGetAttributes(&compiled, kernel));
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    launch.attrs = &early;
    launch.numAttrs = compiled.ptxVersion >= 90 ? 1 : 0;
    CUDA_CHECK(cudaLaunchKernelEx(&launch, kernel, arguments...));
}

template <Job kJob>
void launchFused(const Fusion& fusion, cudaStream_t stream) {
    launchEarly(fusedKernel<kJob>,
                {dim3(fusion.linear.outputs / kColumns), kSplitThreads, 0, stream}, fusion);
}

void launchLayers(const PlainDecoder* d, const int* position, cudaStream_t stream) {
    const float* query = d->normed;
    for (int l = 0; l < d->model.layerCount; ++l) {
        const Layer& layer = d->model.layers[l];
        const Cache cache = cacheOfLayer(d, l);
        launchFused<Job::kQkv>({layer.attentionNorm, layer.qkv, d->x, d->normed, cache, position},
                               stream);
        launchEarly(attentionKernel, {dim3(cache.heads), kAttentionThreads, 0, stream}, cache,
                    query, d->attended, position);
        launchFused<Job::kResidual>({{}, layer.projection, d->attended, d->x}, stream);
        launchFused<Job::kUp>({layer.feedForwardNorm, layer.up, d->x, d->wide}, stream);
        launchFused<Job::kResidual>({{}, layer.down, d->wide, d->x}, stream);
    }
}
