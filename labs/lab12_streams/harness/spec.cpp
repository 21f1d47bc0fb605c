// Lab 12's buffers, cases and measures.
#include <algorithm>

#include "gold.h"
#include "mistakes.h"
#include "overlap.h"

namespace spec {
namespace {

// Of either sign, and from 1 to 1,000 in size, so that neither term can be lost unseen. The
// variants scale them far from 1.
Arrays generate(const Question& question, Random& random) {
    const std::string& variant = question.of.variant;
    const float scale = variant == "huge" ? 0x1p100F : variant == "tiny" ? 0x1p-100F : 1;
    const auto vector = [&] {
        std::vector<float> values(question.sizes[0]);
        std::generate(values.begin(), values.end(), [&] {
            const auto bits = random();
            const float size = 1 + 999 * 0x1p-24F * static_cast<float>(bits >> 8);
            return (bits % 2 == 0 ? scale : -scale) * size;
        });
        return values;
    };
    return {vector(), vector()};
}

Spec makeSpec() {
    Spec lab;
    lab.number = 12;
    lab.title = "streams";
    lab.launchFunctions = {"streamedAdd"};
    lab.sizes = {{"n"}};
    lab.buffers = {{"a", Role::kInput, Scalar::kFloat, vectorOf(0)},
                   {"b", Role::kInput, Scalar::kFloat, vectorOf(0)},
                   {"c", Role::kOutput, Scalar::kFloat, vectorOf(0)}};
    for (Buffer& buffer : lab.buffers) {
        buffer.isPinned = true;
    }
    lab.generate = generate;
    lab.gold = [](const Question& question) {
        return lab12::computeGold(question.inputs[0].floats(), question.inputs[1].floats());
    };
    lab.tolerate = withinRoundings(1, kFloatUnit);

    // Large enough for four chunks of a size that suits a GPU.
    lab.profiled = {1 << 22};
    lab.predicted = casesOf({lab.profiled});
    lab.isSpeedIndependentOfValues = true;
    const auto kernels = [](const Run& run) {
        return lab12::kernelsBesideCopies(run.activity.timeline);
    };
    const auto directions = [](const Run& run) {
        return lab12::hiddenWayBack(run.activity.timeline, 1.0 * run.sizes[0] * sizeof(float));
    };
    lab.parts = {
        {"short", "Short vectors", casesOf({{1}, {2}, {7}, {256}, {1001}, {10007}})},
        // A last chunk may have one element, or lack just one.
        {"chunks", "Many chunks",
         casesOf({{65537}, {(1 << 19) + 1}, {(1 << 21) - 1}, lab.profiled})},
        {"values", "Any values", {casesOf("huge", {{1003}})[0], casesOf("tiny", {{1003}})[0]}},
        {"again", "Called again", casesOf({{70001}}, Call::kAgain)},
        {"kernels", "Kernels beside copies", {}, {"% of the kernels' threads", kernels, true}},
        {"directions", "Both ways at once", {}, {"% of the way back hidden", directions, true}},
    };
    lab.overflows = {{{(1 << 29) + 5}, Data::kExact, Call::kDevice, {1000}}};

    lab.mistakes = lab12::mistakes();
    lab.next =
        "try the next rung of the handout's ladder; `make bench LAB=12` shows where you are.";
    return lab;
}

const Registration kLab(makeSpec());

}  // namespace
}  // namespace spec
