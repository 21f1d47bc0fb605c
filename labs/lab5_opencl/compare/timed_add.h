// What the three programs of `make compare` share. Each adds one pair of vectors, once.
#pragma once

#include <string>
#include <vector>

namespace compare {

struct Vectors {
    std::vector<float> a;
    std::vector<float> b;
    std::vector<float> c;
};

// In milliseconds.
struct Split {
    std::string device;
    const char* kind = "cpu";  // or "gpu", or "simulator"
    double startUp = 0;
    double transfers = 0;
    double kernel = 0;
};

// Each program defines these two. The first runs before the vectors are made, and is start-up too.
void start(char** argv);
Split add(Vectors& vectors);

}  // namespace compare
