// A histogram as text, for the terminal.
#pragma once

#include <string>
#include <vector>

namespace lab8 {

// A bar chart of the 256 counts, and under it the commonest values. Some count must be over 0.
std::string chartOf(const std::vector<double>& counts);

}  // namespace lab8
