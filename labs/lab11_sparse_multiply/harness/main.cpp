// The ./lab11 program: multiplies a seeded sparse matrix, or that of a Matrix Market file.
#include <algorithm>
#include <cstdio>

#include "gold.h"
#include "io/file_error.h"
#include "matrices.h"
#include "matrix_market.h"
#include "program/file_program.h"
#include "runtime/tolerance.h"

namespace {

constexpr const char* kUsage =
    "Usage: ./lab11 [height width nonzeros]\n"
    "       ./lab11 A.mtx [X.mtx [Y.mtx]] [--force]\n"
    "  height width nonzeros  of seeded matrices (default 10000 10000 200000)\n"
    "  A.mtx    a matrix in Matrix Market format, which may be gzipped\n"
    "  X.mtx    a vector in that format (default all ones)\n"
    "  Y.mtx    where to write A times X\n"
    "  --force  replaces a Y.mtx that is already there";

// A warp takes as many rounds as its busiest lane. The rest of its lanes' turns are wasted.
void describeRows(const lab11::Inputs& in) {
    constexpr int kLanes = 32;
    int empty = 0;
    int longest = 0;
    double roundsWithThreads = 0;
    double roundsWithWarps = 0;
    for (int first = 0; first < in.height(); first += kLanes) {
        int longestOfWarp = 0;
        for (int row = first; row < std::min(first + kLanes, in.height()); ++row) {
            const int rounds = (in.lengthOf(row) + kLanes - 1) / kLanes;
            roundsWithWarps += std::max(rounds, 1);
            empty += rounds == 0 ? 1 : 0;
            longestOfWarp = std::max(longestOfWarp, in.lengthOf(row));
        }
        roundsWithThreads += std::max(longestOfWarp, 1);
        longest = std::max(longest, longestOfWarp);
    }
    const auto nonzeros = static_cast<double>(in.values.size());
    std::printf("Rows:   %.1f nonzeros on average, %d at most, and %d empty\n",
                nonzeros / in.height(), longest, empty);
    std::printf("Lanes:  %.0f %% busy with a thread for each row, and %.0f %% with a warp\n",
                100 * nonzeros / kLanes / roundsWithThreads,
                100 * nonzeros / kLanes / roundsWithWarps);
}

void refuseOverflow(const lab11::Inputs& in, const std::string& path) {
    const std::vector<double> magnitudes = lab11::magnitudesOf(in);
    for (int row = 0; row < in.height(); ++row) {
        if (course::Tolerance(in.lengthOf(row)).mayOverflow(magnitudes[row])) {
            throw course::FileError(path + ": the sum of row " + std::to_string(row + 1) +
                                    " may pass the largest float, 3.4e38. Scale the matrix down.");
        }
    }
}

void printStartOf(const spec::Values& y) {
    constexpr std::size_t kShown = 6;
    std::printf("y:     ");
    for (std::size_t row = 0; row < std::min(y.size(), kShown); ++row) {
        std::printf(" %.7g", y[row]);
    }
    std::puts(y.size() > kShown ? " and so on" : "");
}

class SparseProgram : public course::FileProgram {
public:
    using FileProgram::FileProgram;

private:
    Files nameFiles(const std::vector<std::string>& operands) override {
        if (operands.size() > 3) {
            throw course::UsageError("Too many arguments.");
        }
        return operands.size() < 3 ? Files{operands}
                                   : Files{{operands[0], operands[1]}, operands[2]};
    }

    [[nodiscard]] std::vector<spec::Case> seededCases() const override {
        std::vector<spec::Case> cases;
        for (const char* variant : {"", "gaps", "power-law", lab11::kRealVariant}) {
            cases.push_back(spec::casesOf(variant, {sizes()})[0]);
        }
        return cases;
    }

    bool runOnFiles(const Files& files) override {
        lab11::MatrixFile a = lab11::readMatrixMarket(files.inputs[0]);
        if (a.values.empty()) {
            throw course::FileError(files.inputs[0] +
                                    " has no nonzeros. Give a matrix that has at least one.");
        }
        const spec::Sizes sizes = {a.height, a.width, static_cast<int>(a.values.size())};
        const spec::Arrays inputs = {
            std::move(a.rowStarts), std::move(a.columns), std::move(a.values),
            files.inputs.size() > 1 ? lab11::readVector(files.inputs[1], a.width)
                                    : std::vector<float>(a.width, 1)};
        refuseOverflow(lab11::inputsIn(inputs), files.inputs[0]);
        std::printf("Matrix: %d x %d with %d nonzeros, %s\n", a.height, a.width, sizes[2],
                    a.kind.c_str());
        describeRows(lab11::inputsIn(inputs));

        const auto y = solve(spec::casesOf(lab11::kRealVariant, {sizes})[0], inputs);
        if (!y) {
            return false;
        }
        y_ = *y;
        printStartOf(y_);

        // The rounding that is allowed could hide a small term, and ones hide a wrong column.
        std::puts("Running again with other numbers in the same places, where y must be exact.");
        spec::Random random(1);
        const spec::Problem exact(spec::onlySpec(), {sizes},
                                  lab11::withExactNumbers(inputs[0], inputs[1], a.width, random));
        return report(exact, call(exact));
    }

    std::string contentsOf(const std::string& /*output*/) override { return lab11::vectorText(y_); }

    spec::Values y_;
};

}  // namespace

int main(int argc, char** argv) {
    return SparseProgram({10000, 10000, 200000}).main(argc, argv, kUsage);
}
