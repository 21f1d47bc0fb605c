// Stream compaction, which lab 9's handout works through.
#pragma once

// Copies the multiples of `divisor` from `in` to the start of `out`, in their order, and returns
// how many there are. Both point to device memory, with room for n.
int keepMultiples(const unsigned* in, unsigned* out, int n, unsigned divisor);
