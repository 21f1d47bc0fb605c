// Makes a file of cases into a program, which runs the case that its argument names and lists them
// all when it has none. ../findings_test.cpp describes the comments that state a case's finding.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

constexpr unsigned kAllLanes = 0xffffffff;

struct Case {
    const char* name;
    void (*run)();
};

static std::vector<Case> cases;

#define CASE_NUMBERED(name, number)                                                       \
    static void case##number();                                                           \
        static const bool listed##number = (cases.push_back({name, case##number}), true); \
        static void case##number()
#define CASE_AT(name, line) CASE_NUMBERED(name, line)
#define CASE(name) CASE_AT(name, __LINE__)

static void expect(bool holds, int line = __builtin_LINE()) {
    if (!holds) {
        std::fprintf(stderr, "What line %d expects does not hold.\n", line);
        std::exit(1);
    }
}

// Device memory that frees itself, and passes for a pointer.
template <typename T>
class Buffer {
public:
    explicit Buffer(int count) : count_(count) { cudaMalloc(&data_, bytes()); }

    // Element i starts as valueAt(i).
    template <typename Function>
    Buffer(int count, Function valueAt) : Buffer(count) {
        std::vector<T> values(count);
        for (int i = 0; i < count; ++i) {
            values[i] = valueAt(i);
        }
        cudaMemcpy(static_cast<void*>(data_), static_cast<const void*>(values.data()), bytes(),
                   cudaMemcpyHostToDevice);
    }

    ~Buffer() { cudaFree(static_cast<void*>(data_)); }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;

    operator T*() const { return data_; }
    T* data() const { return data_; }

    std::vector<T> read(int line = __builtin_LINE()) const {
        std::vector<T> values(count_);
        expect(cudaMemcpy(values.data(), data_, bytes(), cudaMemcpyDeviceToHost) == cudaSuccess,
               line);
        return values;
    }

    template <typename Function>
    void expectEach(Function valueAt, int line = __builtin_LINE()) const {
        const std::vector<T> values = read(line);
        for (int i = 0; i < count_; ++i) {
            expect(values[i] == static_cast<T>(valueAt(i)), line);
        }
    }

    void expectAll(T value, int line = __builtin_LINE()) const {
        expectEach([value](int) { return value; }, line);
    }

private:
    size_t bytes() const { return count_ * sizeof(T); }

    T* data_ = nullptr;
    int count_;
};

inline int zeros(int) {
    return 0;
}

inline int ones(int) {
    return 1;
}

inline int indices(int i) {
    return i;
}

inline int sumBelow(int n) {
    return n * (n - 1) / 2;
}

__device__ inline int globalIndex() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

// NOLINTNEXTLINE(misc-definitions-in-headers): each program is one file.
int main(int argc, char** argv) {
    for (const Case& each : cases) {
        if (argc == 1) {
            std::puts(each.name);
        } else if (std::strcmp(argv[1], each.name) == 0) {
            each.run();
            expect(cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess);
            return 0;
        }
    }
    if (argc > 1) {
        std::fprintf(stderr, "There is no case %s. With no argument, all are listed.\n", argv[1]);
        return 2;
    }
}
