// A decoder that records the layers' launches once, as a CUDA graph, and replays that for each
// token.
//
// A graph repeats its kernels' arguments exactly. So the position, which changes, lies in device
// memory, and the first and last kernels, whose arguments change, stay outside the graph.
#pragma once

#include "fused_parts.cuh"

void launchLayers(const PlainDecoder* d, const int* position, cudaStream_t stream);

struct Decoder {
    PlainDecoder* plain;
    int* position;
    cudaGraphExec_t layers;  // null until a single token needs it
    void* mailboxes;         // likewise, and only rung 9 has any
};

Decoder* createDecoder(Gpt model, int capacity) {
    return new Decoder{createPlainDecoder(model, capacity), allocateScratch<int>(1), nullptr,
                       nullptr};
}

void destroyDecoder(Decoder* decoder) {
    // A replay that is still running is allowed to finish.
    if (decoder->layers != nullptr) {
        CUDA_CHECK(cudaGraphExecDestroy(decoder->layers));
    }
    if (decoder->mailboxes != nullptr) {
        freeScratch(decoder->mailboxes);
    }
    freeScratch(decoder->position);
    destroyPlainDecoder(decoder->plain);
    delete decoder;
}

// While a stream is captured, its launches are noted and do not run. The default stream cannot be
// captured, but it can replay the graph.
void recordLayers(Decoder* decoder) {
    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    launchLayers(decoder->plain, decoder->position, stream);
    CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
    CUDA_CHECK(cudaGraphInstantiate(&decoder->layers, graph, 0));
    CUDA_CHECK(cudaGraphDestroy(graph));
    CUDA_CHECK(cudaStreamDestroy(stream));
}

void launchTokenByGraph(Decoder* decoder, const int* tokens, int known, float* logits) {
    if (decoder->layers == nullptr) {
        recordLayers(decoder);
    }
    launchStartToken(decoder->plain, tokens, known, decoder->position);
    CUDA_CHECK(cudaGraphLaunch(decoder->layers, nullptr));
    launchFusedLogits(decoder->plain, logits);
}

#ifndef ABOVE_RUNG_6
void launchForward(Decoder* decoder, const int* tokens, int known, int length, float* logits) {
    if (length - known > 1) {
        launchPlainForward(decoder->plain, tokens, known, length, logits);
    } else {
        launchTokenByGraph(decoder, tokens, known, logits);
    }
}
#endif
