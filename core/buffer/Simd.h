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

/// Values side by side, which are F32 or F64.
struct Pairs {
    Scalar scalar = Scalar::F32;
    const std::byte *device = nullptr;
    const std::byte *host = nullptr;
    size_t count = 0;
    Tolerance tolerance;
};

enum class Verdict : uint8_t { AllMatch, SomeDiffer, NotFinite };

/// Raises the largest errors of `diff`, unless some value is not finite.
Verdict measure(const Pairs &pairs, Diff &diff);
/// Sets a byte for each pair: 1 if it mismatches. It may write 8 bytes more.
void mark(const Pairs &pairs, uint8_t *to);

} // namespace wg::buffer::simd
