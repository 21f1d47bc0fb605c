// The reference, with its decoder and its forward pass under other names. The rungs use it for the
// stages, and up to rung 6 for the prompt. Each has a way of its own for the tokens after that.
#pragma once

#include "gpt.h"

// NOLINTBEGIN(readability-identifier-naming, bugprone-suspicious-include)
#define Decoder PlainDecoder
#define createDecoder createPlainDecoder
#define destroyDecoder destroyPlainDecoder
#define launchForward launchPlainForward
#include "gpt.cu"
#undef Decoder
#undef createDecoder
#undef destroyDecoder
#undef launchForward
// NOLINTEND(readability-identifier-naming, bugprone-suspicious-include)
