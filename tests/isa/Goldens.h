#pragma once

#include "tests/isa/Forms.h"

#include <iosfwd>

namespace wg::test {

/// A form's line of goldens.txt: the hash of its text, and then the hash of its results or, if it is approximate, a
/// sample of them.
std::string goldenLine(const Form &form, const Results &results);

/// How results depart from the golden ones. Empty if they do not.
std::string departure(const Form &form, const Results &results);

/// The whole results, which are too large to keep. If the environment's WARPGLASS_GPU_RESULTS names a file of them,
/// departure() compares with those and names the operands.
void writeRecord(std::ostream &file, const Form &form, const Results &results);
const Results *recorded(const Form &form);

} // namespace wg::test
