#include "grader/report/counter_totals.h"

#include <cmath>

namespace grader {

std::optional<CounterTotals> counterTotals(const Grade& grade) {
    if (grade.assignment.lab.api != Api::kCuda) {
        return std::nullopt;  // It does not run on the simulator.
    }
    for (const Verdict& verdict : grade.verdicts) {
        if (!grade.assignment.lab.isProfiled(verdict.of) || verdict.state != Verdict::kPassed ||
            verdict.simulation.lines.empty() || hasKind(verdict.findings, "unsupported")) {
            continue;
        }
        CounterTotals totals{verdict.of.name(), {}};
        for (const LineCounters& line : verdict.simulation.lines) {
            for (const auto& [name, count] : line.counts) {
                totals.counts[name] += std::llround(count);
            }
        }
        totals.counts.erase("line");
        return totals;
    }
    return std::nullopt;
}

}  // namespace grader
