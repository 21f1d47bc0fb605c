// A first build leaves the simulator's timing model out, to be quick.
#pragma once

#include <string>

namespace course {

// Has make build the model, unless the simulator's folder has it already. If that fails, make says
// why, and the simulator then says that the model is missing.
void buildTimingModel(const std::string& simulatorFolder);

}  // namespace course
