#pragma once

#include "core/buffer/Diff.h"
#include "core/buffer/Statistics.h"

// The hot loops of this folder, for the best instruction set that the machine has.

namespace wg::buffer::simd {

/// Random numbers come in batches of this size. It is part of what a seed means, so it can never change.
inline constexpr size_t randomBatch = 256;

/// One batch of Philox4x32-10. Each stream of a seed is independent of the others.
void randomWords(uint64_t seed, uint32_t stream, uint64_t batch, uint32_t *to);
/// One batch of standard normal numbers from one of words, with the same bits on every instruction set.
void normals(const uint32_t *words, float *to);

void widen(const float *from, std::span<double> to);

/// Leaves `rms` out.
Statistics summarize(std::span<const double> values);

/// If every pair is finite and matches, raises the largest errors of `diff` and returns true.
bool allMatch(const float *device, const float *host, size_t count, Tolerance tolerance, Diff &diff);
bool allMatch(const double *device, const double *host, size_t count, Tolerance tolerance, Diff &diff);

} // namespace wg::buffer::simd
