#include "grader/report/json_report.h"

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "grader/report/counter_totals.h"
#include "grader/report/prediction_text.h"

namespace grader {
namespace {

using nlohmann::json;

// 40, not 40.0.
json pointsJson(double points) {
    return points == std::floor(points) ? json(static_cast<std::int64_t>(points)) : json(points);
}

json findingJson(const Finding& finding) {
    return {{"kind", finding.kind},
            {"severity", finding.isError ? "error" : "warning"},
            {"file", finding.file},
            {"line", finding.line},
            {"source", finding.source},
            {"message", finding.message},
            {"cause", finding.cause.empty() ? json() : json(finding.cause)},
            {"case", finding.caseName.empty() ? json() : json(finding.caseName)}};
}

json countersJson(const Grade& grade) {
    const std::optional<CounterTotals> totals = counterTotals(grade);
    if (!totals) {
        return nullptr;
    }
    json counters = totals->counts;
    counters["case"] = totals->caseName;
    return counters;
}

// The simulator's prediction for the whole call, and what the lab knows of its case.
json predictionJson(const Spec& lab, const Prediction& prediction) {
    json object = json::parse(prediction.program);
    double bytes = 0;
    for (const Buffer& buffer : lab.buffers) {
        bytes += (buffer.role == Role::kInPlace ? 2.0 : 1.0) * buffer.bytes(prediction.of.sizes);
    }
    object.update({{"gpu", prediction.gpu},
                   {"case", prediction.of.name()},
                   {"sizes", lab.describe(prediction.of.sizes)},
                   {"least_bytes", bytes},
                   {"least_flops", lab.isOfSums() ? 2.0 * lab.work(prediction.of.sizes) : 0},
                   {"launches", json::array()}});
    if (prediction.whyNot.empty()) {
        object["bound"] = prediction.bound;
    } else {
        object["unavailable"] = prediction.whyNot;
    }
    for (const std::string& launch : prediction.launches) {
        object["launches"].push_back(json::parse(launch));
    }
    return object;
}

// A source line may be in any encoding.
std::string dumped(const json& report) {
    return report.dump(2, ' ', false, json::error_handler_t::replace) + "\n";
}

// The device is that of the first lab.
json totalsJson(const std::vector<const Grade*>& grades) {
    constexpr std::array kDevices{"sim", "gpu", "cpu"};  // in the order of Device
    const Machine& machine = grades.at(0)->machine;
    bool isComplete = true;
    bool hasFailed = false;
    double score = 0;
    double maxScore = 0;
    json findings = json::array();
    for (const Grade* grade : grades) {
        isComplete = isComplete && grade->isComplete();
        hasFailed = hasFailed || grade->passed() == false;
        score += grade->score();
        maxScore += grade->maxScore();
        for (const Finding& finding : grade->findings) {
            findings.push_back(findingJson(finding));
        }
    }
    return {{"format", 1},
            {"lab", nullptr},
            {"device", kDevices[static_cast<int>(machine.device)]},
            {"device_name", machine.deviceName},
            {"status", isComplete ? "graded" : "ungraded"},
            {"passed", isComplete || hasFailed ? json(!hasFailed) : json()},
            {"score", isComplete ? pointsJson(std::round(100 * score) / 100) : json()},
            {"max_score", pointsJson(maxScore)},
            {"findings", findings}};
}

json gradeJson(const Grade& grade) {
    // In the order of Verdict::State.
    constexpr std::array kStates{"not-run", "passed", "failed", "left-out", "ungraded"};
    const Assignment& assignment = grade.assignment;
    json report = totalsJson({&grade});
    report["lab"] = assignment.lab.number;
    report["file"] = assignment.path;
    report["seed"] = assignment.rubric.secretSeed ? json() : json(assignment.seed);
    report["pattern"] = grade.pattern.empty() ? json() : json(grade.pattern);
    report["notes"] = grade.notes;
    report["counters"] = countersJson(grade);
    if (!grade.predictions.empty()) {
        json prediction = predictionJson(assignment.lab, slowestOf(grade.predictions));
        report["launches"] = prediction["launches"];
        prediction.erase("launches");
        report["prediction"] = prediction;
    }
    report["parts"] = report["cases"] = json::array();
    for (const PartScore& part : grade.parts) {
        report["parts"].push_back({{"id", part.id},
                                   {"title", part.title},
                                   {"score", grade.isComplete() ? pointsJson(part.score) : json()},
                                   {"max_score", pointsJson(part.points)},
                                   {"remark", part.remark},
                                   {"advice", part.advice},
                                   {"cases", part.cases}});
    }
    for (const Verdict& verdict : grade.verdicts) {
        report["cases"].push_back(
            {{"name", verdict.of.name()}, {"status", kStates[verdict.state]}});
    }
    return report;
}

}  // namespace

std::string jsonReport(const std::vector<Grade>& grades) {
    std::vector<const Grade*> all;
    json each = json::array();
    for (const Grade& grade : grades) {
        all.push_back(&grade);
        each.push_back(gradeJson(grade));
    }
    json report = grades.size() == 1 ? each[0] : totalsJson(all);
    if (grades.size() > 1) {
        report["labs"] = each;
    }
    return dumped(report);
}

std::string predictionsReport(const Spec& lab, const std::vector<Prediction>& predictions) {
    json each = json::array();
    for (const Prediction& prediction : predictions) {
        each.push_back(predictionJson(lab, prediction));
    }
    return dumped(
        {{"format", 1}, {"lab", lab.number}, {"title", lab.title}, {"predictions", each}});
}

}  // namespace grader
