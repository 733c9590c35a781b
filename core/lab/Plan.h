#pragma once

#include "core/base/Dim3.h"
#include "core/buffer/Diff.h"
#include "core/buffer/Fill.h"
#include "core/lab/Lab.h"

#include <map>
#include <memory>

namespace wg::lab {

class Scope;

/// What a plan needs from outside the source.
struct Context {
    std::string folder; ///< The lab's, for `file("...")`.
    /// The compiler's layouts for Plan::sourceTypes. Without them such a type has 0 bytes, and that is no error.
    std::optional<std::map<std::string, buffer::ElementType>> types;
    /// If false, no file is opened, and a `[]` buffer has an empty shape.
    bool readsFiles = true;
    std::map<std::string, std::string> fileCopies; ///< Read in place of the files that the lab names so.
};

// Each `directive` below indexes Lab::directives, and each `buffer` indexes Plan::buffers.

struct Constant {
    std::string name;
    buffer::Number value;
    int line = 0;
    bool isInSource = false; ///< A `#define` or a file-scope constant.
};

struct Buffer {
    /// Fill: buffer::fill with `fill`, the poison included. File: buffer::readFile. Helper: a helper kernel.
    enum class Source : uint8_t { Fill, File, Helper };

    std::string name;
    buffer::Layout layout; ///< Its shape is empty while it waits, as an unsettled Launch does.
    Source source = Source::Fill;
    buffer::Fill fill;
    std::string path; ///< With the folder.
    buffer::ToleranceRequest tolerance;
    int line = 0;
    size_t directive = 0;

    bool isInitialized() const { return source != Source::Fill || fill.kind != buffer::Fill::Kind::Poison; }
};

struct Argument {
    enum class Kind : uint8_t { Number, Buffer, Null, List };

    Kind kind = Kind::Number;
    Part part;
    buffer::Number number;
    size_t buffer = 0;
    int64_t offset = 0;               ///< In elements.
    std::string cast;                 ///< "float4" for `(float4 *)a`.
    std::vector<buffer::Number> list; ///< `{1, 2}` or `make_int2(1, 2)`, for a vector or a struct passed by value.
    std::vector<Argument> pointers;   ///< The buffers in that list, which has 0 in their places.
    size_t field = 0;                 ///< Of one of those: its index in the list.
};

struct Launch {
    std::string kernel; ///< A C++ name expression, with the values of consts in its template arguments.
    Dim3 grid;          ///< Not checked against any device's limits.
    Dim3 block;
    uint64_t sharedBytes = 0;
    std::vector<Argument> arguments;
    int line = 0;
    int column = 0;
    size_t directive = 0;
    /// False if its sizes or arguments wait for the compiler, a file, or the mending of another directive.
    bool isSettled = true;
};

struct Swap {
    size_t first = 0;
    size_t second = 0;
    int line = 0;
};

struct Expectation {
    size_t buffer = 0;
    std::string path; ///< With the folder. If it is empty, a helper kernel computes the values.
    int line = 0;
    size_t directive = 0;
};

struct HostCall {
    std::string function;
    std::vector<Argument> arguments;
    int line = 0;
    int column = 0;
};

struct Sweep {
    std::string name;
    std::vector<std::string> values; ///< Numbers, each for a Setting.
    int line = 0;
};

struct Case {
    std::vector<Setting> settings;
    int line = 0;
};

struct Budget {
    std::string measure; ///< One of budgetMeasures().
    double limit = 0;
    int line = 0;
};

/// A lab with its directives evaluated. What has a mistake is left out, so run it only if there are no errors.
struct Plan {
    std::shared_ptr<const Lab> lab;
    std::vector<Diagnostic> diagnostics; ///< The lab's own too, in line order.
    std::vector<Constant> constants;
    std::vector<Buffer> buffers;
    std::vector<Launch> launches; ///< One per `launch` directive, with every counter at 0. Steps gives those to run.
    std::vector<Expectation> expectations;
    std::vector<HostCall> hostCalls;
    std::vector<Sweep> sweeps;
    std::vector<Case> cases;
    std::vector<Budget> budgets;
    std::vector<std::string> options;
    /// The source's types that the directives name. If there are any, resolve again with their layouts.
    std::vector<std::string> sourceTypes;
    std::shared_ptr<const Scope> scope;

    std::optional<size_t> findBuffer(std::string_view name) const;
};

/// Never throws: each mistake is a diagnostic.
Plan resolve(Lab lab, const Context &context = {});

/// An EXPR over the plan's constants. Throws Error.
buffer::Number evaluate(const Plan &plan, std::string_view expression);

} // namespace wg::lab
