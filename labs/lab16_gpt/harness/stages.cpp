// Each stage's sizes, buffers, inputs and cases. The shapes are not a model's, but whatever shows a
// wrong index or a missing guard.
#include "stages.h"

#include <algorithm>

#include "mistakes.h"

namespace lab16 {
namespace {

using spec::Arrays;
using spec::casesOf;
using spec::Question;
using spec::Random;
using spec::Role;
using spec::Shape;
using spec::Sizes;
using spec::Spec;

constexpr int kLongest = 1024;

spec::Buffer floats(const char* name, Role role, std::function<Shape(const Sizes&)> shape,
                    bool isMatrix = true) {
    return {name, role, spec::Scalar::kFloat, std::move(shape), isMatrix};
}

Shape shapeOf(int height, int width) {
    return {static_cast<std::size_t>(height), static_cast<std::size_t>(width)};
}

std::size_t productOf(int a, int b) {
    return shapeOf(a, b).length();
}

Row rowOf(const spec::Array& array, int row, int width) {
    const float* start = array.floats().data() + productOf(row, width);
    return {start, start + width};
}

template <typename RowAt>
Row joinRows(int count, RowAt rowAt) {
    Row all;
    for (int row = 0; row < count; ++row) {
        const Row next = rowAt(row);
        all.insert(all.end(), next.begin(), next.end());
    }
    return all;
}

bool isVariant(const Question& question, const char* word) {
    return question.of.variant.find(word) != std::string::npos;
}

std::vector<spec::Case> operator+(std::vector<spec::Case> a, const std::vector<spec::Case>& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

Spec stageOf(const char* function, Row (*gold)(const Sizes&, const Arrays&),
             std::vector<spec::Mistake> mistakes) {
    Spec stage;
    stage.launchFunctions = {function};
    stage.gold = [gold](const Question& q) { return valuesOf(gold(q.sizes, q.inputs)); };
    stage.tolerate = [gold](const Question& q, spec::Key& key) {
        key.allowedErrors = worstErrors(gold(q.sizes, q.inputs));
    };
    stage.serialPasses = 3;
    stage.mistakes = std::move(mistakes);
    return stage;
}

void addEmbedding(Spec& lab) {
    Spec stage = stageOf("launchEmbedding", goldOfEmbedding, mistakesOfEmbedding());
    stage.sizes = {{"first", 0, kLongest}, {"count", 1, kLongest}, {"width"}, {"vocabulary"}};
    stage.buffers = {{"tokens", Role::kInput, spec::Scalar::kInt32,
                      [](const Sizes& n) { return shapeOf(1, n[0] + n[1]); }},
                     floats("ofTokens", Role::kInput, spec::matrixOf(3, 2)),
                     floats("ofPositions", Role::kInput,
                            [](const Sizes& n) { return shapeOf(n[0] + n[1], n[2]); }),
                     floats("out", Role::kOutput, spec::matrixOf(1, 2))};
    stage.generate = [](const Question& question, Random& random) {
        const Sizes& n = question.sizes;
        return Arrays{randomTokens(n[0] + n[1], n[3], random),
                      randomFloats(productOf(n[3], n[2]), random),
                      randomFloats(productOf(n[0] + n[1], n[2]), random)};
    };
    stage.neededBytes = [](const Sizes& n) { return productOf(n[1], n[2]) * sizeof(float); };
    lab.addStage(stage, {"embedding", "Embedding",
                         casesOf({{0, 1, 1, 1}, {0, 3, 5, 7}, {4, 1, 64, 41}, {6, 9, 70, 50}})});
}

Row goldOfLayerNorm(const Sizes& n, const Arrays& in) {
    const Norm norm{n[1], in[1].floats().data(), in[2].floats().data()};
    return joinRows(n[0], [&](int row) { return layerNorm(norm, rowOf(in[0], row, n[1])); });
}

// Every row has a mean and a spread of its own. In "far" the means are 1,000 above and below zero.
// In "flat" the variance is close to kNormEpsilon, which then matters.
Arrays generateForLayerNorm(const Question& question, Random& random) {
    const int width = question.sizes[1];
    std::vector<float> in;
    for (int row = 0; row < question.sizes[0]; ++row) {
        const float size = isVariant(question, "flat") ? 0.003F : 1;
        const float mean =
            (row % 2 == 0 ? 1.0F : -1.0F) * (isVariant(question, "far") ? 1000 : size);
        const std::vector<float> next =
            randomFloats(width, random, size * static_cast<float>(1 + row % 3), mean);
        in.insert(in.end(), next.begin(), next.end());
    }
    return {in, randomFloats(width, random, 0.5F, 1), randomFloats(width, random)};
}

void addLayerNorm(Spec& lab) {
    Spec stage = stageOf("launchLayerNorm", goldOfLayerNorm, mistakesOfLayerNorm());
    stage.sizes = {{"rows", 1, kLongest}, {"width", 1, 32 * kHeadSize}};
    stage.buffers = {floats("in", Role::kInput, spec::matrixOf(0, 1)),
                     floats("scale", Role::kInput, spec::vectorOf(1), false),
                     floats("shift", Role::kInput, spec::vectorOf(1), false),
                     floats("out", Role::kOutput, spec::matrixOf(0, 1))};
    stage.generate = generateForLayerNorm;
    lab.addStage(stage, {"norm", "Layer norm",
                         casesOf({{1, 1}, {2, 5}, {3, 70}, {9, 1100}}) +
                             casesOf("flat", {{3, 64}}) + casesOf("far", {{12, 40}})});
}

void addGelu(Spec& lab) {
    const auto gold = [](const Sizes& n, const Arrays& in) { return gelu(rowOf(in[0], 0, n[0])); };
    Spec stage = stageOf("launchGelu", gold, mistakesOfGelu());
    stage.sizes = {{"n"}};
    stage.buffers = {floats("x", Role::kInPlace, spec::vectorOf(0), false)};
    // A first element that GELU leaves as it is would pass a function that does nothing.
    stage.generate = [](const Question& question, Random& random) {
        std::vector<float> x =
            randomFloats(question.sizes[0], random, isVariant(question, "far") ? 200 : 4);
        x[0] = randomFloats(1, random, 0.5F, -1)[0];
        return Arrays{x};
    };
    lab.addStage(stage, {"gelu", "GELU", casesOf({{1}, {4099}}) + casesOf("far", {{100}})});
}

void addLinear(Spec& lab) {
    Spec stage = stageOf("launchLinear", goldOfLinear, mistakesOfLinear());
    stage.sizes = {{"rows", 1, kLongest}, {"inputs"}, {"outputs"}};
    stage.buffers = {floats("in", Role::kInput, spec::matrixOf(0, 1)),
                     floats("weights", Role::kInput, spec::matrixOf(1, 2)),
                     floats("bias", Role::kInput, spec::vectorOf(2), false),
                     floats("out", Role::kOutput, spec::matrixOf(0, 2))};
    stage.generate = [](const Question& question, Random& random) {
        const Sizes& n = question.sizes;
        return Arrays{randomFloats(productOf(n[0], n[1]), random),
                      randomFloats(productOf(n[1], n[2]), random), randomFloats(n[2], random)};
    };
    stage.passes = 8;
    lab.addStage(
        stage, {"linear", "Linear layer",
                casesOf({{1, 1, 1}, {1, 3, 5}, {1, 70, 261}, {2, 5, 3}, {5, 2, 3}, {5, 33, 70}})});
}

// `spare` is the capacity that is left afterwards.
void addAppend(Spec& lab) {
    Spec stage = stageOf("launchAppend", goldOfAppend, mistakesOfAppend());
    stage.sizes = {
        {"heads", 1, 32}, {"first", 0, kLongest}, {"count", 1, kLongest}, {"spare", 0, kLongest}};
    const auto ofQkv = [](const Sizes& n) { return shapeOf(n[2], 3 * n[0] * kHeadSize); };
    const auto ofCache = [](const Sizes& n) {
        return shapeOf(n[0] * (n[1] + n[2] + n[3]), kHeadSize);
    };
    stage.buffers = {floats("qkv", Role::kInput, ofQkv),
                     floats("queries", Role::kOutput,
                            [](const Sizes& n) { return shapeOf(n[0] * n[2], kHeadSize); }),
                     floats("keys", Role::kInPlace, ofCache),
                     floats("values", Role::kInPlace, ofCache)};
    stage.generate = [=](const Question& question, Random& random) {
        const std::size_t cached = ofCache(question.sizes).length();
        return Arrays{randomFloats(ofQkv(question.sizes).length(), random),
                      randomFloats(cached, random), randomFloats(cached, random)};
    };
    stage.neededBytes = [=](const Sizes& n) { return ofQkv(n).length() * sizeof(float); };
    lab.addStage(stage, {"append", "Append to the cache",
                         casesOf({{1, 0, 1, 0}, {2, 0, 3, 2}, {3, 5, 1, 0}, {3, 2, 7, 4}})});
}

// In "far", this head's scores are near -1e27, so that -1e9 is no stand-in for -INFINITY. They are
// exact, being powers of two, and the last position has all the weight.
constexpr int kLowestHead = 2;

bool hasLowestHead(const Question& question) {
    return isVariant(question, "far") && question.sizes[0] > kLowestHead;
}

// The other heads of "far" lie by turns about 200 above zero and 200 below. A long cache gets
// scores that are close together, so that no position's share is too small to be missed.
Arrays generateForAttention(const Question& question, Random& random) {
    const Sizes& n = question.sizes;
    const std::size_t ofHead = productOf(n[1] + n[2], kHeadSize);
    std::vector<float> query =
        randomFloats(productOf(n[0], kHeadSize), random, n[1] > 100 ? 0.3F : 2);
    std::vector<float> keys = randomFloats(n[0] * ofHead, random, 2);
    for (std::size_t i = 0; i < keys.size() && isVariant(question, "far"); i += kHeadSize) {
        keys[i] = i / ofHead % 2 == 0 ? 40 : -40;
        query[i / ofHead * kHeadSize] = 40;
    }
    if (hasLowestHead(question)) {
        float* own = &keys[kLowestHead * ofHead];
        std::fill_n(&query[productOf(kLowestHead, kHeadSize)], kHeadSize, -0x1p44F);
        std::fill_n(own, ofHead, 0x1p44F);
        std::fill_n(own + productOf(n[1] - 1, kHeadSize), kHeadSize, 0x1p43F);
    }
    return {query, keys, randomFloats(keys.size(), random)};
}

void addCachedAttention(Spec& lab) {
    Spec stage = stageOf("launchCachedAttention", goldOfAttention, mistakesOfAttention());
    stage.sizes = {{"heads", 1, 32}, {"length", 1, kLongest}, {"spare", 0, kLongest}};
    const auto ofHeads = [](const Sizes& n) { return shapeOf(n[0], kHeadSize); };
    const auto ofCache = [](const Sizes& n) { return shapeOf(n[0] * (n[1] + n[2]), kHeadSize); };
    stage.buffers = {floats("query", Role::kInput, ofHeads), floats("keys", Role::kInput, ofCache),
                     floats("values", Role::kInput, ofCache),
                     floats("out", Role::kOutput, ofHeads)};
    stage.generate = generateForAttention;
    // The running error analysis does not know that the lowest head's scores are exact.
    stage.tolerate = [usual = stage.tolerate](const Question& question, spec::Key& key) {
        constexpr double kRoundings = 1024;
        usual(question, key);
        for (int i = 0; i < kHeadSize && hasLowestHead(question); ++i) {
            const int at = kLowestHead * kHeadSize + i;
            key.allowedErrors[at] = kRoundings * spec::kFloatUnit * std::abs(key.gold[at]);
        }
    };
    stage.neededBytes = [](const Sizes& n) {
        return productOf(n[0] * n[1], kHeadSize) * sizeof(float);
    };
    lab.addStage(stage, {"cached", "Cached attention",
                         casesOf({{1, 1, 0}, {2, 3, 2}, {3, 37, 0}, {2, kLongest, 1}}) +
                             casesOf("far", {{3, 9, 1}})});
}

void addLogits(Spec& lab) {
    Spec stage = stageOf("launchLogits", goldOfLogits, mistakesOfLogits());
    stage.sizes = {{"vocabulary"}, {"width", 1, 32 * kHeadSize}};
    stage.buffers = {floats("x", Role::kInput, spec::vectorOf(1), false),
                     floats("ofTokens", Role::kInput, spec::matrixOf(0, 1)),
                     floats("logits", Role::kOutput, spec::vectorOf(0), false)};
    stage.generate = [](const Question& question, Random& random) {
        const Sizes& n = question.sizes;
        return Arrays{randomFloats(n[1], random), randomFloats(productOf(n[0], n[1]), random)};
    };
    lab.addStage(stage, {"logits", "Logits", casesOf({{1, 1}, {5, 3}, {261, 70}})});
}

}  // namespace

std::vector<float> randomFloats(std::size_t count, Random& random, float spread, float centre) {
    std::vector<float> all(count);
    for (float& each : all) {
        each = centre + spread * (static_cast<float>(random() >> 8) * 0x1p-23F - 1);
    }
    return all;
}

std::vector<int> randomTokens(std::size_t count, int vocabulary, Random& random) {
    std::vector<int> all(count);
    std::generate(all.begin(), all.end(), [&] { return static_cast<int>(random() % vocabulary); });
    return all;
}

Row goldOfEmbedding(const Sizes& n, const Arrays& in) {
    const Embedding embedding{n[3], n[2], in[1].floats().data(), in[2].floats().data()};
    return joinRows(
        n[1], [&](int row) { return embed(embedding, in[0].as<int>()[n[0] + row], n[0] + row); });
}

Row goldOfLinear(const Sizes& n, const Arrays& in) {
    const Linear layer{n[1], n[2], in[1].floats().data(), in[2].floats().data()};
    return joinRows(n[0], [&](int row) { return linear(layer, rowOf(in[0], row, n[1])); });
}

Row goldOfAppend(const Sizes& n, const Arrays& in) {
    const int heads = n[0];
    const int first = n[1];
    const int count = n[2];
    const int capacity = first + count + n[3];
    const auto fromQkv = [&](int part, int head, int row) {
        return rowOf(in[0], (row * 3 + part) * heads + head, kHeadSize);
    };
    return joinRows(3, [&](int part) {
        if (part == 0) {
            return joinRows(heads * count, [&](int i) { return fromQkv(0, i / count, i % count); });
        }
        return joinRows(heads * capacity, [&](int i) {
            const int row = i % capacity - first;
            return row >= 0 && row < count ? fromQkv(part, i / capacity, row)
                                           : rowOf(in[part], i, kHeadSize);
        });
    });
}

Row goldOfAttention(const Sizes& n, const Arrays& in) {
    return joinRows(n[0], [&](int head) {
        std::vector<Row> keys;
        std::vector<Row> values;
        for (int position = 0; position < n[1]; ++position) {
            keys.push_back(rowOf(in[1], head * (n[1] + n[2]) + position, kHeadSize));
            values.push_back(rowOf(in[2], head * (n[1] + n[2]) + position, kHeadSize));
        }
        return attend(rowOf(in[0], head, kHeadSize), keys, values);
    });
}

Row goldOfLogits(const Sizes& n, const Arrays& in) {
    return logitsOf({n[0], n[1], in[1].floats().data(), nullptr}, rowOf(in[0], 0, n[1]));
}

void addStages(Spec& lab) {
    for (const auto add : {addEmbedding, addLayerNorm, addGelu, addLinear, addAppend,
                           addCachedAttention, addLogits}) {
        add(lab);
    }
}

}  // namespace lab16
