// The timing model as the runtime sees it. The model is a library of its own, which is built and
// loaded only when a GPU is named, so the runtime reaches it through these two classes alone.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/checks/races/timeline.h"
#include "sim/checks/rectangle.h"
#include "sim/exec/observer.h"
#include "sim/ptx/ptxas.h"
#include "sim/report/prediction.h"
#include "sim/timing/gpu/gpu.h"

namespace sim::timing {

// One launch, while its blocks are recorded.
class RecordedLaunch {
public:
    struct Ending {
        std::vector<const Allocation*>
            buffers;  // all that are live, in the order of their addresses
        // What sampling did to it.
        Fault hiddenFault = Fault::kNone;  // met in a rehearsal, and kept from the program
        bool isSkipped = false;
        bool readsGuesses = false;
    };

    virtual ~RecordedLaunch() = default;

    // Whether a sampled run has seen this very launch often enough to skip it.
    [[nodiscard]] virtual bool isKnown() const = 0;
    virtual std::unique_ptr<Observer> record(Block& block, std::unique_ptr<Observer> inner) = 0;
    // Also puts the time on the program's timeline.
    virtual Prediction conclude(const Operation& operation, const Results& results,
                                const Ending& ending) = 0;
};

class Predictor {
public:
    struct Report {
        JsonObject json;
        std::string text;
    };

    virtual ~Predictor() = default;

    [[nodiscard]] virtual const Gpu& gpu() const = 0;
    // `assembly` is ptxas's for this GPU, and has the kernel under `name`. Launches with the same
    // shape and arguments have the same signature.
    virtual std::unique_ptr<RecordedLaunch> begin(const Launch& launch,
                                                  const std::string& signature,
                                                  const ptx::Assembly& assembly,
                                                  const std::string& name) = 0;

    // The timeline. What the next operation is, if it is a copy or a memset, is said before it is
    // issued.
    virtual void describeNextTransfer(const Rectangle& to, const Rectangle& from) = 0;
    virtual void noteIssued(const Operation& operation) = 0;
    virtual void noteHostWait(const Clock& clock) = 0;
    virtual void noteLibraryWork(const char* routine) = 0;
    virtual void startTimeline() = 0;
    // Gives its total in microseconds, or -1 if a part of it is unknown.
    virtual double stopTimeline() = 0;
    virtual Report report() = 0;
};

}  // namespace sim::timing

// All that the library exports. The arguments are loadGpu's, and it throws what that does.
extern "C" sim::timing::Predictor* labSimMakePredictor(const char* choice, const char* folder);
