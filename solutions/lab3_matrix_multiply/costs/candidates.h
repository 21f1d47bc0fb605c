// The kernels that `make costs` tries. It keeps those that are the fastest at enough shapes.
#pragma once

#include <vector>

struct Candidate {
    const char* name;  // as it is written in fitted.h
    Kernel kernel;
};

#define CANDIDATE(...) {#__VA_ARGS__, __VA_ARGS__}

inline std::vector<Candidate> candidates() {
    return {
        // One column
        CANDIDATE(thin<double, Box<8, 32, 1>, Box<1, 8, 1>>()),
        CANDIDATE(thin<double, Box<4, 32, 1>, Box<1, 2, 1>>()),
        CANDIDATE(thin<double, Box<4, 32, 1>, Box<2, 8, 1>>()),
        CANDIDATE(thin<double, Box<4, 32, 1>, Box<1, 32, 1>>()),
        CANDIDATE(thin<double, Box<2, 64, 1>, Box<1, 16, 1>>()),
        CANDIDATE(thin<double, Box<1, 256, 1>, Box<2, 8, 1>>()),
        CANDIDATE(thin<double, Box<1, 128, 1>, Box<1, 4, 1>>()),
        CANDIDATE(thin<double, Box<1, 128, 1>, Box<2, 8, 1>>()),
        CANDIDATE(thin<double, Box<1, 128, 1>, Box<4, 4, 1>>()),
        CANDIDATE(thin<double, Box<32, 4, 1>, Box<1, 4, 1>>()),
        CANDIDATE(thin<double, Box<32, 8, 1>, Box<2, 4, 1>>()),
        CANDIDATE(thin<double, Box<64, 4, 1>, Box<4, 2, 1>>()),
        // A few columns
        CANDIDATE(thin<double, Box<4, 32, 1>, Box<4, 4, 2>>()),
        CANDIDATE(thin<double, Box<1, 128, 1>, Box<4, 4, 4>>()),
        // A few rows
        CANDIDATE(thin<double, Box<1, 8, 32>, Box<1, 4, 4>>()),
        CANDIDATE(thin<double, Box<1, 4, 32>, Box<1, 8, 2>>()),
        CANDIDATE(thin<double, Box<1, 8, 32>, Box<1, 16, 1>>()),
        CANDIDATE(thin<double, Box<1, 16, 32>, Box<1, 16, 2>>()),
        CANDIDATE(thin<double, Box<1, 32, 16>, Box<1, 16, 1>>()),
        CANDIDATE(thin<double, Box<1, 32, 8>, Box<1, 8, 1>>()),
        CANDIDATE(thin<double, Box<1, 8, 32>, Box<2, 4, 4>>()),
        CANDIDATE(thin<double, Box<1, 8, 32>, Box<4, 4, 4>>()),
        CANDIDATE(thin<double, Box<1, 4, 32>, Box<4, 8, 2>>()),
        CANDIDATE(thin<double, Box<1, 64, 8>, Box<1, 16, 1>>()),
        CANDIDATE(thin<double, Box<1, 128, 8>, Box<1, 8, 1>>()),
        // Little work
        CANDIDATE(thin<double, Box<4, 1, 32>, Box<1, 2, 1>>()),
        CANDIDATE(thin<double, Box<8, 1, 16>, Box<1, 8, 1>>()),
        CANDIDATE(thin<double, Box<4, 4, 8>, Box<1, 4, 1>>()),
        CANDIDATE(thin<double, Box<2, 16, 8>, Box<1, 8, 1>>()),
        // A few terms
        CANDIDATE(fewTerms<Box<32, 2, 128>, 128, 1>()),
        CANDIDATE(fewTerms<Box<8, 2, 256>, 256, 1>()),
        CANDIDATE(fewTerms<Box<32, 4, 128>, 128, 2>()),
        CANDIDATE(fewTerms<Box<16, 4, 256>, 256, 2>()),
        CANDIDATE(fewTerms<Box<128, 4, 64>, 256, 1>()),
        CANDIDATE(fewTerms<Box<32, 8, 128>, 128, 2>()),
        CANDIDATE(fewTerms<Box<128, 8, 32>, 128, 1>()),
        CANDIDATE(fewTerms<Box<8, 8, 128>, 128, 1>()),
        CANDIDATE(fewTerms<Box<16, 8, 64>, 256, 1>()),
        CANDIDATE(fewTerms<Box<16, 16, 128>, 128, 1>()),
        CANDIDATE(fewTerms<Box<32, 16, 256>, 128, 4>()),
        CANDIDATE(fewTerms<Box<32, 16, 64>, 128, 2>()),
        CANDIDATE(fewTerms<Box<16, 32, 64>, 128, 1>()),
        // Tensor cores, in double
        CANDIDATE(doubleTiles<Box<64, 32, 64>, Box<2, 1, 2>, 3>()),
        CANDIDATE(doubleTiles<Box<64, 16, 64>, Box<2, 1, 2>, 3>()),
        CANDIDATE(doubleTiles<Box<32, 64, 32>, Box<2, 2, 2>, 3>()),
        CANDIDATE(doubleTiles<Box<64, 64, 16>, Box<2, 2, 1>, 3>()),
        CANDIDATE(doubleTiles<Box<64, 64, 8>, Box<4, 1, 1>, 3>()),
        CANDIDATE(doubleTiles<Box<64, 32, 8>, Box<4, 1, 1>, 3>()),
        CANDIDATE(doubleTiles<Box<32, 128, 8>, Box<2, 4, 1>, 3>()),
        CANDIDATE(doubleTiles<Box<16, 16, 128>, Box<1, 1, 4>, 3>()),
        CANDIDATE(doubleTiles<Box<16, 16, 256>, Box<1, 1, 8>, 3>()),
        CANDIDATE(doubleTiles<Box<16, 32, 128>, Box<1, 1, 4>, 3>()),
        CANDIDATE(doubleTiles<Box<16, 128, 32>, Box<1, 4, 2>, 3>()),
        CANDIDATE(doubleTiles<Box<32, 16, 32>, Box<2, 1, 2>, 3>()),
        CANDIDATE(doubleTiles<Box<32, 32, 32>, Box<2, 1, 2>, 3>()),
        CANDIDATE(doubleTiles<Box<16, 64, 64>, Box<1, 2, 2>, 3>()),
        CANDIDATE(doubleTiles<Box<32, 16, 128>, Box<1, 1, 4>, 3>()),
        CANDIDATE(doubleTiles<Box<16, 32, 64>, Box<1, 1, 4>, 3>()),
        CANDIDATE(doubleTiles<Box<64, 16, 32>, Box<2, 1, 2>, 3>()),
        CANDIDATE(doubleTiles<Box<32, 16, 64>, Box<1, 1, 4>, 3>()),
        // Tensor cores, in parts
        CANDIDATE(splitTiles<Box<64, 32, 64>, Box<2, 1, 2>, 3>()),
        CANDIDATE(splitTiles<Box<64, 16, 64>, Box<2, 1, 2>, 3>()),
        CANDIDATE(splitTiles<Box<64, 32, 128>, Box<2, 1, 4>, 3>()),
        CANDIDATE(splitTiles<Box<32, 32, 128>, Box<1, 1, 4>, 3>()),
        CANDIDATE(splitTiles<Box<32, 16, 128>, Box<1, 1, 4>, 3>()),
        CANDIDATE(splitTiles<Box<128, 32, 32>, Box<4, 1, 1>, 3>()),
        CANDIDATE(splitTiles<Box<32, 32, 64>, Box<1, 2, 2>, 3>()),
        CANDIDATE(splitTiles<Box<64, 32, 32>, Box<2, 2, 1>, 3>()),
        CANDIDATE(splitTiles<Box<32, 64, 32>, Box<1, 4, 1>, 3>()),
        CANDIDATE(fusedTiles()),
        CANDIDATE(panelTiles()),
    };
}
