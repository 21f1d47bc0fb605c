// Thrust's algorithms, at sizes of one block and of several.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include "case.h"

constexpr int kSizes[] = {100, 20001};

struct Scramble {
    int n;
    __device__ int operator()(int i) const { return i * 7919 % n; }
};

struct IsEven {
    __device__ bool operator()(int i) const { return i % 2 == 0; }
};

static thrust::device_vector<int> counting(int n) {
    thrust::device_vector<int> values(n);
    thrust::sequence(values.begin(), values.end());
    return values;
}

static void expectSteps(const thrust::device_vector<int>& values, int step) {
    std::vector<int> host(values.size());
    thrust::copy(values.begin(), values.end(), host.begin());
    for (size_t i = 0; i < host.size(); ++i) {
        expect(host[i] == static_cast<int>(i) * step);
    }
}

CASE("transform") {
    for (const int n : kSizes) {
        thrust::device_vector<int> values = counting(n);
        thrust::transform(values.begin(), values.end(), values.begin(), values.begin(),
                          thrust::plus<int>());
        expectSteps(values, 2);
    }
}

CASE("reduce") {
    for (const int n : kSizes) {
        const thrust::device_vector<int> values = counting(n);
        expect(thrust::reduce(values.begin(), values.end()) == sumBelow(n));
    }
}

CASE("scan") {
    for (const int n : kSizes) {
        thrust::device_vector<int> values(n, 3);
        thrust::exclusive_scan(values.begin(), values.end(), values.begin());
        expectSteps(values, 3);
    }
}

CASE("copy-if") {
    for (const int n : kSizes) {
        const thrust::device_vector<int> values = counting(n);
        thrust::device_vector<int> evens((n + 1) / 2);
        thrust::copy_if(values.begin(), values.end(), evens.begin(), IsEven());
        expectSteps(evens, 2);
    }
}

CASE("sort") {
    for (const int n : kSizes) {
        thrust::device_vector<int> values = counting(n);
        thrust::transform(values.begin(), values.end(), values.begin(), Scramble{n});
        thrust::sort(values.begin(), values.end());
        expectSteps(values, 1);
    }
}

CASE("remove-if-in-place") {
    thrust::device_vector<int> values(20000);
    thrust::sequence(values.begin(), values.end());
    const auto isOdd = [] __host__ __device__(int value) { return value % 2 == 1; };
    expect(thrust::remove_if(values.begin(), values.end(), isOdd) - values.begin() == 10000);
    expect(values[9999] == 19998);
}

CASE("sort-with-a-comparator") {
    thrust::device_vector<int> values(100);
    thrust::sequence(values.begin(), values.end());
    thrust::sort(values.begin(), values.end(),
                 [] __host__ __device__(int a, int b) { return a > b; });
    expect(values[0] == 99 && values[99] == 0);
}
