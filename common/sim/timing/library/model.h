// What the model keeps from one launch to the next.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "sim/timing/library/predictor.h"
#include "sim/timing/schedule.h"
#include "sim/timing/traffic.h"

namespace sim::timing {

class Model final : public Predictor {
public:
    explicit Model(Gpu named) : gpu_(std::move(named)) {}

    [[nodiscard]] const Gpu& gpu() const override { return gpu_; }
    std::unique_ptr<RecordedLaunch> begin(const Launch& launch, const std::string& signature,
                                          const ptx::Assembly& assembly,
                                          const std::string& name) override;

    void describeNextTransfer(const Rectangle& to, const Rectangle& from) override;
    void noteIssued(const Operation& operation) override;
    void noteHostWait(const Clock& clock) override;
    void noteLibraryWork(const char* routine) override;
    void startTimeline() override;
    double stopTimeline() override;
    Report report() override;

private:
    class Recording;

    struct KnownKernel {
        std::optional<ptx::Resources> resources;
        std::string whyNoResources;
        Code code;
        std::uint64_t launches = 0;
        // The latest prediction for each signature, and how many there have been.
        std::map<std::string, std::pair<Prediction, unsigned>> earlier;
    };

    void putOnTimeline(const Operation& operation, const Prediction& prediction);

    const Gpu gpu_;
    std::map<const Program*, KnownKernel> kernels_;
    L2 l2_{gpu_};

    Schedule schedule_{gpu_};
    Task nextTransfer_;
    bool isTimelineOpen_ = true;
    bool isSampled_ = false;
    std::string whyNoTotal_;
};

}  // namespace sim::timing
