#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace wg::test {

constexpr unsigned operandLanes = 4096;

/// 1 for a predicate.
unsigned operandBits(const std::string &kind);

/// The operands of an instruction's input number `position`, which are the same on every machine. The first two
/// inputs begin with every pair of 40 edge values, and the rest is seeded and random.
///
/// `kind` is a PTX type, or one of these:
///   plain<type>           floats of moderate size
///   whole<type>           small whole numbers, whose sums are exact
///   angle                 floats within two turns, and those that are no number
///   noise                 64 random bits
///   twoOfFour, oneOfTwo   the metadata of a sparse matrix
std::span<const uint64_t> operandRow(const std::string &kind, size_t position);

/// The value of one float, or of the low one of a pair.
double realValue(const std::string &type, uint64_t bits);

} // namespace wg::test
