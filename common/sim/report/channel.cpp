#include "sim/report/channel.h"

#include "sim/report/text.h"

namespace sim::channel {
namespace {

JsonObject& addCounters(JsonObject& object, const Counters& counters) {
    for (const auto& [name, value] : counters.named()) {
        object.number(name, value);
    }
    return object;
}

std::vector<std::string> numbers(const std::vector<std::uint32_t>& values) {
    std::vector<std::string> items;
    items.reserve(values.size());
    for (const std::uint32_t value : values) {
        items.push_back(concat(value));
    }
    return items;
}

}  // namespace

std::string toJson(const Finding& finding) {
    JsonObject object = placed(finding.where);
    object.text("kind", nameOf(finding.kind)).text("severity", nameOf(finding.severity));
    object.text("message", concat(finding.whatHappened(), " ", finding.advice));
    object.text("source", finding.where.text()).number("count", finding.count);
    if (!finding.kernel.empty()) {
        object.text("kernel", finding.kernel);
    }
    if (!finding.instance.empty()) {
        object.text("instance", finding.instance);
    }
    if (finding.other) {
        object.array("related", {placed(*finding.other).str()});
    }
    return object.str();
}

JsonObject toJson(const Profile& launch) {
    std::vector<std::string> lines;
    for (const auto& [line, counters] : launch.lines) {
        JsonObject object = placed(line);
        lines.push_back(addCounters(object, counters).str());
    }
    std::vector<std::string> advice;
    for (const auto& [where, text, saving] : launch.advice()) {
        advice.push_back(placed(where).text("message", text).real("saving", saving).str());
    }
    JsonObject object;
    object.text("kernel", launch.kernel)
        .text("instance", launch.name())
        .array("grid", numbers(launch.grid))
        .array("block", numbers(launch.block))
        .number("blocks", launch.blocks)
        .number("work_bytes", launch.effort.work)
        .number("span_bytes", launch.effort.span)
        .number("block_work_bytes", launch.effort.blockWork);
    if (launch.sampledBlocks) {
        object.flag("sampled", true).number("blocks_run", *launch.sampledBlocks);
    }
    if (launch.isLibrary) {
        object.number("library_call_line", launch.callLine);
    }
    if (launch.registers) {
        object.number("registers", launch.registers->count)
            .number("spill_store_bytes", launch.registers->spillStoreBytes)
            .number("spill_load_bytes", launch.registers->spillLoadBytes);
    } else if (!launch.whyNoRegisters.empty()) {
        object.text("registers_unknown", launch.whyNoRegisters);
    }
    if (launch.prediction) {
        object.object("prediction", launch.prediction->json());
    }
    return addCounters(object, launch.total()).array("lines", lines).array("advice", advice);
}

}  // namespace sim::channel
