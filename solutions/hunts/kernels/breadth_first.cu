// levels[v] is the fewest edges from vertex 0 to vertex v, or -1 if there is no path. `edges` has
// the ends of the kDegree edges that leave each vertex. The frontiers lie one after another in a
// queue.
#include "launches.h"

constexpr int kDegree = 3;
constexpr int kThreads = 64;

inline int blocksFor(int count, int blockSize) {
    return (count + blockSize - 1) / blockSize;
}

__global__ void expand(const int* edges, int* levels, const int* frontier, int size, int* next,
                       int* nextSize, int level) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int edge = 0; i < size && edge < kDegree; ++edge) {
        const int neighbour = edges[frontier[i] * kDegree + edge];
        if (atomicCAS(&levels[neighbour], -1, level) == -1) {
            next[atomicAdd(nextSize, 1)] = neighbour;
        }
    }
}

void launchBreadthFirst(const int* edges, int* levels, int vertices) {
    int* queue = nullptr;
    int* nextSize = nullptr;
    CUDA_CHECK(cudaMalloc(&queue, vertices * sizeof(int)));
    CUDA_CHECK(cudaMalloc(&nextSize, sizeof(int)));
    CUDA_CHECK(cudaMemset(levels, 0xff, vertices * sizeof(int)));
    CUDA_CHECK(cudaMemset(levels, 0, sizeof(int)));
    CUDA_CHECK(cudaMemset(queue, 0, sizeof(int)));
    int* frontier = queue;
    for (int level = 1, size = 1; size > 0 && level <= vertices; ++level) {
        int* next = frontier + size;
        const int blocks = blocksFor(size, kThreads);
        CUDA_CHECK(cudaMemset(nextSize, 0, sizeof(int)));
        expand<<<blocks, kThreads>>>(edges, levels, frontier, size, next, nextSize, level);
        CUDA_CHECK(cudaMemcpy(&size, nextSize, sizeof(int), cudaMemcpyDeviceToHost));
        frontier = next;
    }
    CUDA_CHECK(cudaFree(queue));
    CUDA_CHECK(cudaFree(nextSize));
}
