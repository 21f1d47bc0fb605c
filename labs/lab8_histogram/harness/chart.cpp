#include "chart.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <numeric>
#include <sstream>

#include "gold.h"

namespace lab8 {
namespace {

constexpr int kValuesInABar = 4;
constexpr int kRows = 8;
constexpr int kMarginWidth = 10;

// A bar's height is rounded up to an eighth of a row, so that even one byte shows.
void drawBars(const std::vector<double>& counts, std::ostream& out) {
    constexpr std::array kEighths{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    std::vector<double> bars(kBinCount / kValuesInABar);
    for (int value = 0; value < kBinCount; ++value) {
        bars[value / kValuesInABar] += counts[value];
    }
    const double tallest = *std::max_element(bars.begin(), bars.end());
    for (int row = kRows - 1; row >= 0; --row) {
        std::string line;
        for (const double bar : bars) {
            const int eighths = static_cast<int>(std::ceil(8 * kRows * bar / tallest));
            line += kEighths[std::clamp(eighths - 8 * row, 0, 8)];
        }
        line.erase(line.find_last_not_of(' ') + 1);
        out << std::setw(kMarginWidth)
            << (row == kRows - 1 ? std::to_string(std::llround(tallest)) : "") << " |" << line
            << '\n';
    }
}

void drawAxis(std::ostream& out) {
    constexpr int kTickValues = 32;
    out << std::setw(kMarginWidth + 2) << "" << std::left;
    for (int value = 0; value < kBinCount; value += kTickValues) {
        out << std::setw(kTickValues / kValuesInABar) << value;
    }
    out << std::right << "value\n";
}

void listCommonest(const std::vector<double>& counts, std::ostream& out) {
    constexpr std::size_t kListed = 3;
    std::vector<int> values(kBinCount);
    std::iota(values.begin(), values.end(), 0);
    std::sort(values.begin(), values.end(), [&counts](int a, int b) {
        return counts[a] != counts[b] ? counts[a] > counts[b] : a < b;
    });
    const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
    const auto used = std::count_if(counts.begin(), counts.end(), [](double n) { return n > 0; });
    out << "Each bar adds up " << kValuesInABar << " values. The file has " << used << " of the "
        << kBinCount << " values. The commonest are:\n";
    for (std::size_t i = 0; i < kListed && counts[values[i]] > 0; ++i) {
        const int value = values[i];
        const bool isPrintable = value >= ' ' && value <= '~';
        out << std::setw(kMarginWidth) << value
            << (isPrintable ? std::string(" '") + static_cast<char>(value) + "'" : "    ")
            << std::setw(12) << std::llround(counts[value]) << std::setw(7) << std::fixed
            << std::setprecision(1) << 100 * counts[value] / total << " %\n";
    }
}

}  // namespace

std::string chartOf(const std::vector<double>& counts) {
    std::ostringstream out;
    drawBars(counts, out);
    drawAxis(out);
    listCommonest(counts, out);
    return out.str();
}

}  // namespace lab8
