#pragma once

#include "core/device/Device.h"

#include <string>
#include <vector>

namespace wg::test {

/// How far an approximate result may be from the GPU's.
struct Bound {
    double relative;
    double absolute;
};

/// One alternative of a line of forms.txt.
struct Form {
    std::string text;
    std::optional<Bound> bound;
    std::vector<std::string> inputs; ///< The kinds that operandRow() knows.
    std::vector<std::string> outputs;
    std::string body; ///< `text` with registers for its operands.

    unsigned lanes() const;
};

struct FormFamily {
    std::string name;
    std::vector<Form> forms;
};

const std::vector<FormFamily> &formFamilies();

/// A module in which kernel `k<i>` runs forms[i].
std::string moduleOf(std::span<const Form> forms);

/// The result of each output in each lane, one output after the other.
using Results = std::vector<uint64_t>;

/// Calls `visit` with each form's results. Throws if one cannot be loaded or faults.
void runForms(device::Device &device, std::span<const Form> forms,
              const std::function<void(const Form &, const Results &)> &visit);

} // namespace wg::test
