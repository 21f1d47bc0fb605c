#include "sim/report/advice.h"

#include <algorithm>
#include <functional>
#include <map>

#include "sim/report/rough_costs.h"
#include "sim/report/text.h"

namespace sim {
namespace {

constexpr double kLeastSavingOfKernel = 0.1;
constexpr double kLeastShareOfProgram = 0.02;

bool isPredicted(const Profile* kernel) {
    return kernel->prediction && kernel->prediction->unavailable.empty();
}

// A file that is given to the user, who is not to change it, says so in its first line.
bool wantsAdvice(const SourceLine& where) {
    return where.isUsers() && SourceLine{where.file, 1}.text() != "// LAB_SIM_NO_ADVICE";
}

// `whole` is the kernel's time, in the unit of the what-ifs.
std::vector<Profile::Advice> adviceFrom(const Profile& kernel,
                                        const std::vector<Prediction::WhatIf>& whatIfs,
                                        double whole) {
    std::vector<Profile::Advice> all;
    for (const Prediction::WhatIf& whatIf : whatIfs) {
        const double saving = whatIf.microseconds / whole;
        if (saving >= kLeastSavingOfKernel && wantsAdvice(whatIf.where)) {
            if (const std::string text = adviceText(kernel, whatIf); !text.empty()) {
                all.push_back({whatIf.where, text, saving});
            }
        }
    }
    return all;
}

// Doubles that slipped in cost little on the few GPUs that have many double units, and much on all
// others. So they are named even when the prediction is for one of the few.
void addCheapDoubles(const Profile& kernel, std::vector<Profile::Advice>& all) {
    const auto doublesIn = [](std::vector<Prediction::WhatIf> whatIfs) {
        whatIfs.erase(std::remove_if(whatIfs.begin(), whatIfs.end(),
                                     [](const auto& each) { return each.kind != "doubles"; }),
                      whatIfs.end());
        return whatIfs;
    };
    const Prediction& prediction = *kernel.prediction;
    double saving = 0;
    for (const Prediction::WhatIf& whatIf : doublesIn(prediction.whatIfs)) {
        saving = std::max(saving, whatIf.microseconds / prediction.microseconds);
    }
    if (saving >= kLeastSavingOfKernel) {
        return;
    }
    for (const Profile::Advice& advice :
         adviceFrom(kernel, doublesIn(roughWhatIfs(kernel)), roughCost(kernel.total()))) {
        all.push_back(
            {advice.where,
             concat(advice.text, " On ", prediction.gpu,
                    " they are predicted to cost little here, but may not on another GPU."),
             saving});
    }
}

}  // namespace

std::vector<Profile::Advice> Profile::advice() const {
    std::vector<Advice> all;
    if (!isPredicted(this)) {
        all = adviceFrom(*this, roughWhatIfs(*this), roughCost(total()));
    } else {
        all = adviceFrom(*this, prediction->whatIfs, prediction->microseconds);
        for (Advice& advice : all) {
            advice.text += concat(" On ", prediction->gpu, " that is predicted to save about ",
                                  static_cast<int>(100 * advice.saving), "% of the kernel's time.");
        }
        addCheapDoubles(*this, all);
    }
    std::sort(all.begin(), all.end(), [](const Advice& a, const Advice& b) {
        return a.saving != b.saving ? a.saving > b.saving : a.text < b.text;
    });
    return all;
}

std::vector<KernelAdvice> rankAdvice(const std::vector<const Profile*>& kernels) {
    const bool hasModel = std::all_of(kernels.begin(), kernels.end(), isPredicted);
    const auto timeOf = [hasModel](const Profile* kernel) {
        return hasModel ? kernel->prediction->microseconds : roughCost(kernel->total());
    };
    double program = 0;
    for (const Profile* kernel : kernels) {
        program += timeOf(kernel);
    }
    std::multimap<double, KernelAdvice, std::greater<>> bySaving;
    for (const Profile* kernel : kernels) {
        if (const double time = timeOf(kernel); time >= kLeastShareOfProgram * program) {
            for (const Profile::Advice& advice : kernel->advice()) {
                bySaving.emplace(time * advice.saving, KernelAdvice{kernel->name(), advice});
            }
        }
    }
    std::vector<KernelAdvice> ranked;
    ranked.reserve(bySaving.size());
    for (const auto& [saved, advice] : bySaving) {
        ranked.push_back(advice);
    }
    return ranked;
}

}  // namespace sim
