// The launch functions of the personal hunts. A hunt's file defines one of them, and says what it
// computes. All pointers are to device memory. Inputs stay unchanged, and outputs hold garbage on
// entry. The functions are weak so that the checker can call whichever one the file has.
#pragma once

#include "runtime/prelude.h"

[[gnu::weak]] void launchDirectFilter(const float* in, const float* taps, float* out, int blocks,
                                      int count);
[[gnu::weak]] void launchDigitSums(const unsigned* in, unsigned* out, int blocks, int base);
[[gnu::weak]] void launchSharedRings(const float* in, float* out, int rings, int steps);
[[gnu::weak]] void launchClusterSums(const int2* points, const int2* centres, int3* sums,
                                     int blocks);
[[gnu::weak]] void launchNearestCentre(const float* points, const float* centres, float* out,
                                       int blocks, int dimensions);
[[gnu::weak]] void launchSmoothCubes(const float* in, float* out, int cubes);
[[gnu::weak]] void launchPackPixels(const uchar4* planes, uint4* pixels, int images);
[[gnu::weak]] void launchInsertionMedian(const float* in, float* out, int blocks, int window);
[[gnu::weak]] void launchSelectionMedian(const float* in, float* out, int blocks, int window);
[[gnu::weak]] void launchGreyBlur(const uchar3* colour, unsigned char* out, int images);
[[gnu::weak]] void launchMergeRuns(const int* in, int* out, int pairs, int groups);
[[gnu::weak]] void launchLaplacian(const double* in, double* out, int cubes);
[[gnu::weak]] void launchTiledFilter(const float* in, const float* taps, float* out, int blocks);
[[gnu::weak]] void launchGravity(const float4* bodies, float3* accelerations, int systems);
[[gnu::weak]] void launchEditDistances(const char* from, const char* to, int* table, int fromLength,
                                       int toLength);
[[gnu::weak]] void launchNormalizeRows(const float* in, float* out, int blocks, int width);
[[gnu::weak]] void launchNormalizeInRegisters(const float* in, float* out, int blocks);
[[gnu::weak]] void launchRegisterRings(const float* in, float* out, int rings, int steps);
[[gnu::weak]] void launchBreadthFirst(const int* edges, int* levels, int vertices);
[[gnu::weak]] void launchGroupSums(const int* groups, const float* values, float* sums, int n);
