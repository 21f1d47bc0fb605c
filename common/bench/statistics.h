#pragma once

#include <vector>

namespace course {

struct Summary {
    double median = 0;
    double spread = 0;  // The range of the middle half of the samples, as a share of the median.
    int count = 0;
};

// There must be at least one sample.
Summary summarize(std::vector<double> samples);

}  // namespace course
