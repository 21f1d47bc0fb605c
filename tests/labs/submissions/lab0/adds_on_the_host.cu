// Wrong: host code reads and writes through device pointers.
#include "vector_add.h"

void launchVectorAdd(const float* a, const float* b, float* c, int n) {
    for (int i = 0; i < n; ++i) {
        c[i] = a[i] + b[i];
    }
}
