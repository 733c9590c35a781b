#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace wg::lab {

/// A piece of a directive as the user wrote it, without the spaces around it. An absent one has no text.
struct Part {
    std::string text;
    size_t offset = 0; ///< In bytes, from the start of the source.
    int line = 0;
    int column = 0;

    bool empty() const { return text.empty(); }
    bool operator==(const Part &) const = default;
};

struct ConstDirective {
    Part name;
    Part value;
};

struct BufferDirective {
    Part type;
    Part name;
    std::vector<Part> dimensions; ///< `[]` is one empty part.
    Part fill;
};

struct LaunchDirective {
    Part kernel;
    std::vector<Part> grid; ///< A plain expression, or the one to three arguments of `dim3`.
    std::vector<Part> block;
    Part sharedBytes;
    std::vector<Part> arguments;
};

struct RepeatDirective {
    Part count;
    Part counter;
};

struct EndDirective {
};

struct SwapDirective {
    Part first;
    Part second;
};

struct ExpectDirective {
    Part buffer;
    std::vector<Part> indices;
    Part value; ///< C++, or `file("...")`.
};

struct HostDirective {
    Part function;
    std::vector<Part> arguments;
};

struct ToleranceDirective {
    Part buffer;
    Part rtol;
    Part atol;
};

struct SweepDirective {
    Part name;
    std::vector<Part> values;
};

struct OptionsDirective {
    Part flags;
};

struct BudgetDirective {
    Part measure;
    Part limit;
};

struct CaseDirective {
    std::vector<Part> settings; ///< Each is `NAME = EXPR`.
};

using DirectiveBody = std::variant<ConstDirective, BufferDirective, LaunchDirective, RepeatDirective, EndDirective,
                                   SwapDirective, ExpectDirective, HostDirective, ToleranceDirective, SweepDirective,
                                   OptionsDirective, BudgetDirective, CaseDirective>;

struct Directive {
    Part whole; ///< From its keyword to its last token, without a closing `;` or comment.
    DirectiveBody body;

    template <class Body>
    const Body *as() const
    {
        return std::get_if<Body>(&body);
    }
};

/// The directive in the standard style, without its `//@`. Only the text of each part counts.
std::string toText(const DirectiveBody &body);

/// For completion and help.
struct Keyword {
    std::string_view name;
    std::string_view form;
    std::string meaning;
};

const std::vector<Keyword> &directiveKeywords();
const std::vector<Keyword> &fillKeywords();
const std::vector<std::string> &budgetMeasures();

} // namespace wg::lab
