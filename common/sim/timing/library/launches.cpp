// From the recording of a launch to its prediction.
#include "sim/report/text.h"
#include "sim/timing/library/model.h"
#include "sim/timing/predict.h"
#include "sim/timing/record/recorder.h"

namespace sim::timing {
namespace {

// The first launch finds L2 cold, and the second finds what the first left.
constexpr unsigned kLaunchesToKnowOne = 2;
constexpr std::uint64_t kLaunchesToBeFamiliar = 8;
constexpr std::size_t kMostRemembered = 1024;

std::string whyNotTimed(const Results& results, Fault fault, bool hasBlocks) {
    if (results.hasCutBlock || (fault == Fault::kTimeout && results.fault == Fault::kNone)) {
        return "One of its blocks runs too long for a sample, or waits for blocks that are not in "
               "it. Try a smaller input.";
    }
    if (fault == Fault::kUnsupported || results.fault == Fault::kUnsupported) {
        return "It uses something that the simulator lacks.";
    }
    if (results.fault != Fault::kNone) {
        return "It stops with an error.";
    }
    return hasBlocks ? ""
                     : "Its addresses depend on values that sampling has skipped. Try a smaller "
                       "input, or a whole run.";
}

std::vector<Buffer> linesOf(const std::vector<const Allocation*>& allocations) {
    std::vector<Buffer> buffers;
    for (const Allocation* each : allocations) {
        const std::uint64_t first = each->address / kLineBytes;
        const std::uint64_t last = (each->address + each->size - 1) / kLineBytes;
        buffers.push_back({first, last - first + 1, each->isHostMemory()});
    }
    return buffers;
}

}  // namespace

class Model::Recording final : public RecordedLaunch {
public:
    Recording(Model& model, KnownKernel& kernel, const Launch& launch, std::string signature)
        : model_(model),
          kernel_(kernel),
          launch_(launch),
          signature_(std::move(signature)),
          trace_(launch.grid) {}

    [[nodiscard]] bool isKnown() const override {
        const auto found = kernel_.earlier.find(signature_);
        return found != kernel_.earlier.end() && found->second.second >= kLaunchesToKnowOne;
    }

    std::unique_ptr<Observer> record(Block& block, std::unique_ptr<Observer> inner) override {
        if (!kernel_.resources) {
            return inner;
        }
        return makeRecorder(block, std::move(inner), kernel_.code, model_.gpu_, trace_);
    }

    Prediction conclude(const Operation& operation, const Results& results,
                        const Ending& ending) override {
        Prediction prediction =
            ending.isSkipped ? kernel_.earlier.at(signature_).first : predictAnew(results, ending);
        prediction.isSampled = results.sampledBlocks.has_value();
        ++kernel_.launches;
        if (kernel_.earlier.size() < kMostRemembered || kernel_.earlier.count(signature_) != 0) {
            auto& [latest, count] = kernel_.earlier[signature_];
            latest = prediction;
            ++count;
        }
        model_.putOnTimeline(operation, prediction);
        return prediction;
    }

private:
    [[nodiscard]] Prediction predictAnew(const Results& results, const Ending& ending) const {
        Prediction prediction;
        prediction.gpu = model_.gpu_.id;
        prediction.unavailable =
            kernel_.resources ? whyNotTimed(results, ending.hiddenFault, trace_.blocksRun() > 0)
                              : concat("Its registers on this GPU are unknown, since ",
                                       kernel_.whyNoResources, ".");
        if (!prediction.unavailable.empty()) {
            return prediction;
        }
        return predict(
            {model_.gpu_, *launch_.program, kernel_.code, *kernel_.resources, launch_.grid,
             static_cast<std::uint32_t>(launch_.block.count()), launch_.dynamicSharedBytes,
             linesOf(ending.buffers), trace_, results.counters, ending.readsGuesses,
             kernel_.launches >= kLaunchesToBeFamiliar},
            model_.l2_);
    }

    Model& model_;
    KnownKernel& kernel_;
    const Launch& launch_;
    std::string signature_;
    LaunchTrace trace_;
};

std::unique_ptr<RecordedLaunch> Model::begin(const Launch& launch, const std::string& signature,
                                             const ptx::Assembly& assembly,
                                             const std::string& name) {
    const auto [known, isNew] = kernels_.try_emplace(launch.program);
    KnownKernel& kernel = known->second;
    if (isNew) {
        kernel.whyNoResources = assembly.failure;
        if (const auto found = assembly.kernels.find(name); found != assembly.kernels.end()) {
            kernel.resources = found->second;
            kernel.code = lower(*launch.program, found->second, gpu_);
        }
    }
    return std::make_unique<Recording>(*this, kernel, launch, signature);
}

}  // namespace sim::timing

sim::timing::Predictor* labSimMakePredictor(const char* choice, const char* folder) {
    return new sim::timing::Model(sim::timing::loadGpu(choice, folder));
}
