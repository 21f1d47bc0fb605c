// What the three worked programs share.
#pragma once

#include <cstdio>
#include <cstdlib>

// Ends the program if a CUDA call has failed.
inline void check(cudaError_t status) {
    if (status != cudaSuccess) {
        printf("CUDA failed: %s\n", cudaGetErrorString(status));
        exit(1);
    }
}

// Prints a grey picture with a character for each pixel: the brighter, the more ink.
inline void draw(const unsigned char* grey, int height, int width) {
    for (int row = 0; row < height; ++row) {
        for (int column = 0; column < width; ++column) {
            putchar(" .:-=+*#"[grey[row * width + column] / 32]);
        }
        putchar('\n');
    }
}

// Prints how the comparison with the CPU ended, and returns the program's exit status.
inline int verdict(int wrong, int count) {
    printf("%d of %d values differ from the CPU's.\n", wrong, count);
    puts(wrong == 0 ? "Test PASSED" : "Test FAILED");
    return wrong == 0 ? 0 : 1;
}
