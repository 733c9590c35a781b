#pragma once

#include "core/lab/Plan.h"

namespace wg::lab {

struct Parameter {
    std::string name;
    std::string spelling; ///< Its whole type, for messages: "const float *".
    bool isPointer = false;
    bool isConst = false; ///< What it points to is.
    /// Its type, or what it points to (for `float (*)[8]`, float). `void` has 0 bytes. An enum is its integer, and a
    /// pointer inside a struct or behind a pointer is a U64.
    buffer::ElementType type;
    buffer::Shape rowShape; ///< {8} for `float (*)[8]`.
};

/// A kernel as the compiler saw it.
struct Signature {
    std::string name;
    std::vector<Parameter> parameters;
    int line = 0;
};

/// A buffer's address, plus `byteOffset`, that belongs at byte `at` of a struct.
struct BoundPointer {
    size_t buffer = 0;
    int64_t byteOffset = 0;
    uint32_t at = 0;
};

struct BoundArgument {
    std::optional<size_t> buffer; ///< If set, pass that buffer's address plus `byteOffset`; else pass `bytes`.
    int64_t byteOffset = 0;
    std::vector<std::byte> bytes;
    std::vector<BoundPointer> pointers; ///< Inside `bytes`.
};

/// Converts the arguments to the parameters' types. Throws Error where C++ would refuse. A number that changes on the
/// way adds to `warnings`, once for each argument however often it is bound.
std::vector<BoundArgument> bind(const Plan &plan, const Launch &launch, const Signature &signature,
                                std::vector<Diagnostic> *warnings = nullptr);

/// Directives that run a kernel.
struct Proposal {
    std::vector<DirectiveBody> directives;
    std::vector<std::string> assumptions; ///< A sentence each.
};

/// What the launch must have, if anything.
struct KnownSizes {
    std::optional<Dim3> grid; ///< It counts only with a block.
    std::optional<Dim3> block;
};

/// It reuses the plan's buffers and consts where their names fit. Throws Error for a parameter that no directive can
/// supply.
Proposal propose(const Plan &plan, const Signature &signature, const KnownSizes &known = {});

} // namespace wg::lab
