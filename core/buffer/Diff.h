#pragma once

#include "core/buffer/View.h"

namespace wg::buffer {

/// A value matches if `abs(device - host) <= atol + rtol * abs(host)`. NaN matches only NaN.
struct Tolerance {
    double rtol = 0;
    double atol = 0;

    bool operator==(const Tolerance &) const = default;
};

/// 0 for an integer.
double defaultRtol(Scalar scalar);

/// What the user asked for; the type and the host's values decide what is absent.
struct ToleranceRequest {
    std::optional<double> rtol;
    std::optional<double> atol;

    bool operator==(const ToleranceRequest &) const = default;
};

/// Indices are flat, and an element mismatches if any component does. The largest errors are over all pairs of
/// finite values, matching or not; the relative one leaves out a host value of 0.
struct Diff {
    uint64_t elements = 0;
    uint64_t mismatches = 0;
    std::optional<uint64_t> firstIndex;
    double maxAbs = 0;
    double maxRel = 0;
    uint64_t maxUlp = 0;
    uint64_t deviceNans = 0;
    uint64_t deviceInfinities = 0;
    uint64_t hostNans = 0;
    uint64_t hostInfinities = 0;
    std::vector<Tolerance> tolerances; ///< Those used, one per component. They differ only in a struct.

    bool operator==(const Diff &) const = default;
};

/// Both views have one layout. It runs on all cores, and its result does not depend on their number.
Diff compare(const View &device, const View &host, const ToleranceRequest &request = {});

/// Sets one byte per element from `first` on: 1 where it mismatches, else 0. It runs on the calling thread.
void markMismatches(std::span<uint8_t> to, uint64_t first, const View &device, const View &host,
                    std::span<const Tolerance> tolerances);
bool matches(Scalar scalar, const std::byte *device, const std::byte *host, Tolerance tolerance);
/// How many representable values apart they are; for integers, their difference. Both are finite.
uint64_t ulpDistance(Scalar scalar, const std::byte *a, const std::byte *b);

} // namespace wg::buffer
