#pragma once

#include "core/lab/Lexer.h"
#include "core/lab/Signature.h"

#include <map>
#include <set>

namespace wg::lab {

/// A number with its type in C.
struct Value {
    buffer::Number number;
    buffer::Scalar type = buffer::Scalar::I64;
};

/// Thrown for a value that is not to be had, for a reason that is no new mistake: its own directive has one, or it
/// waits for the compiler or a file.
struct Unsettled {
};

struct Symbol {
    enum class Kind : uint8_t { Const, Macro, SourceConstant, Buffer };

    Kind kind = Kind::Const;
    std::optional<Value> value;
    Part definition; ///< The text of the value, if it has any.
    int line = 0;
    std::optional<size_t> buffer; ///< Into Plan::buffers.
    buffer::Layout layout;

    bool isInSource() const { return kind == Kind::Macro || kind == Kind::SourceConstant; }
};

struct DefaultArgument {
    std::string text;              ///< Empty if the parameter has none.
    std::optional<Argument> value; ///< Nothing if it takes the compiler.
};

/// The names that directives can use.
class Scope
{
public:
    template <class T>
    using ByName = std::map<std::string, T, std::less<>>;

    ByName<Symbol> symbols;
    ByName<Symbol> hidden;                       ///< Those of the source whose name a const has taken.
    ByName<buffer::ElementType> types;           ///< The source's. One that waits for the compiler has 0 bytes.
    std::set<std::string, std::less<>> declared; ///< All that the source names at file scope, but its kernels.
    std::set<std::string, std::less<>> unread;   ///< Those in directives that could not be read.
    std::set<std::string, std::less<>> counters; ///< Of all repeats.
    bool includesHeaders = false;                ///< Local ones, which may declare any name.

    /// By a kernel's name, with its namespace and without template arguments.
    ByName<std::vector<DefaultArgument>> defaults;

    const Symbol *find(std::string_view name) const;
    const Symbol *findBuffer(std::string_view name) const;
    /// Throws Error, with a suggestion, or Unsettled.
    size_t requireBuffer(const Part &name) const;
    std::optional<buffer::ElementType> findType(std::string_view name) const;
    std::vector<std::string> names() const;
    /// One for each parameter, or none at all.
    std::span<const DefaultArgument> defaultsOf(const Signature &kernel) const;
};

/// Adds the source's numeric macros, constants and enumerators, its other names for built-in types, and its kernels'
/// default arguments.
void scanSource(Scope &scope, std::string_view source, const std::vector<Part> &options);

} // namespace wg::lab
