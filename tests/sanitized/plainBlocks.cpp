// Takes the place of Buffer.cpp, whose recycled blocks would hide overruns and stale pointers from the address
// sanitizer.

#include "lundframe/core/Buffer.h"

void* lundframe::takeBlock(std::size_t bytes) { return ::operator new(bytes, std::align_val_t{64}); }
void lundframe::returnBlock(void* block, std::size_t) noexcept { ::operator delete(block, std::align_val_t{64}); }
