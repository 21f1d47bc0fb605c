// Kernels whose path depends on the data: a merge, a table of edit distances, and a graph search.
#include <algorithm>

#include "hunt_spec.h"

namespace spec::hunts {
namespace {

Values inSortedRuns(Values keys, int length) {
    for (auto run = keys.begin(); run != keys.end(); run += length) {
        std::sort(run, run + length);
    }
    return keys;
}

int keysToMerge(const Sizes& n) {
    return 128 * n[0] * n[1];
}

const Registration kMergeRuns(
    specOf({111,
            "launchMergeRuns",
            {{"pairs"}, {"groups"}},
            {{1, 1}, {2, 3}, {17, 2}},
            {{"in", Scalar::kInt32, keysToMerge, 1000}},
            {"out", Scalar::kInt32, keysToMerge},
            [](const Inputs& in, const Sizes& n) { return inSortedRuns(in[0], 128 * n[1]); },
            0,
            [](Inputs& in, const Sizes& n) { in[0] = inSortedRuns(in[0], 64 * n[1]); }}));

Values editDistances(const Inputs& in, const Sizes& n) {
    Values above = tabulated(n[1] + 1, [](int j) { return j; });
    Values table = above;
    for (const double letter : in[0]) {
        Values row{above[0] + 1};
        for (int j = 0; j < n[1]; ++j) {
            const double replaced = above[j] + (letter == in[1][j] ? 0 : 1);
            row.push_back(std::min({replaced, above[j + 1] + 1, row[j] + 1}));
        }
        table.insert(table.end(), row.begin(), row.end());
        above = row;
    }
    return table;
}

const Registration kEditDistances(
    specOf({115,
            "launchEditDistances",
            {{"fromLength", 1, 1023}, {"toLength"}},
            {{3, 5}, {40, 9}, {70, 81}},
            {{"from", Scalar::kInt8, [](const Sizes& n) { return n[0]; }, 4},
             {"to", Scalar::kInt8, [](const Sizes& n) { return n[1]; }, 4}},
            {"table", Scalar::kInt32, [](const Sizes& n) { return (n[0] + 1) * (n[1] + 1); }},
            editDistances}));

Values searchLevels(const Inputs& in, const Sizes& n) {
    Values levels(n[0], -1);
    levels[0] = 0;
    std::vector<int> reached{0};
    for (std::size_t i = 0; i < 3 * reached.size(); ++i) {
        const int from = reached[i / 3];
        if (const auto to = static_cast<int>(in[0][3 * from + i % 3]); levels[to] < 0) {
            levels[to] = levels[from] + 1;
            reached.push_back(to);
        }
    }
    return levels;
}

void endAtVertices(Inputs& in, const Sizes& n) {
    for (double& end : in[0]) {
        end = static_cast<int>(end) % n[0];
    }
}

const Registration kBreadthFirst(
    specOf({119,
            "launchBreadthFirst",
            {{"vertices"}},
            {{10}, {200}, {1500}},
            {{"edges", Scalar::kInt32, [](const Sizes& n) { return 3 * n[0]; }, 1U << 30}},
            {"levels", Scalar::kInt32, [](const Sizes& n) { return n[0]; }},
            searchLevels,
            0,
            endAtVertices}));

}  // namespace
}  // namespace spec::hunts
