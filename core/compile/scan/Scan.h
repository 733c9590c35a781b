#pragma once

#include "core/compile/scan/Tokens.h"

#include <functional>
#include <optional>
#include <unordered_map>
#include <unordered_set>

namespace wg::compile {

/// What a declaration's head says of it, directly or through macros.
enum Trait : uint16_t {
    IsGlobal = 1,
    IsDevice = 2,
    IsHost = 4,
    IsConstant = 8,
    IsShared = 16,
    IsManaged = 32,
    IsConst = 64,
    IsConstexpr = 128,
    IsVirtual = 256,
    IsTemplate = 512,
    IsExtern = 1024,
    IsOnDevice = IsGlobal | IsDevice | IsConstant | IsShared | IsManaged,
};

/// Its positions are indices of tokens. 0 means that there is no such part, since nothing starts with one.
struct Declaration {
    enum class Kind : uint8_t {
        Function,
        Variable,
        Type,  ///< A class, an enum, a typedef, or a `using` that brings in one name.
        Macro, ///< A use of a macro that makes whole declarations.
        Other, ///< `using namespace`, `static_assert`, or something that is not C++.
    };

    Kind kind = Kind::Variable;
    uint16_t traits = 0;
    TokenRange range;
    std::string scope;                   ///< "course::week3::"
    std::vector<std::string_view> names; ///< All that it declares, unqualified.
    size_t name = 0;                     ///< A function's.
    size_t parameters = 0;               ///< Their `(`.
    size_t body = 0;                     ///< A function's `{`.
    std::vector<Declaration> members;

    bool has(uint16_t anyOfTraits) const { return (traits & anyOfTraits) != 0; }
    bool isKernel() const { return kind == Kind::Function && has(IsGlobal); }
    bool declares(std::string_view text) const { return std::ranges::find(names, text) != names.end(); }
};

struct Macro {
    struct Definition {
        const Tokens *tokens = nullptr;
        size_t body = 0;
    };

    std::vector<Definition> definitions; ///< Conditionals are not evaluated, so all of them count.
    uint16_t traits = 0;
    bool takesArguments = false;
    bool endsDeclaration = false; ///< It ends in a brace or a semicolon.
};

/// A source cut into declarations by its tokens alone: enough to tell host code from device code without a compiler,
/// and while the text is still wrong. The text must outlive it.
class Scan
{
public:
    /// Throws Error for nesting past the limit.
    Scan(std::string_view text, const std::string &fileName);
    Scan(const Scan &) = delete;
    Scan &operator=(const Scan &) = delete;

    const Macro *findMacro(std::string_view name) const;
    uint16_t traitsOf(const Token &token) const;
    /// Reads the declaration that starts at `begin`, in these or in a macro's tokens.
    Declaration readDeclaration(const Tokens &tokens, size_t begin, size_t limit, int depth = 0) const;

    std::string_view text;
    Lexed lexed;
    std::vector<Declaration> declarations; ///< Those in namespaces and `extern "C"` blocks too.
    std::unordered_set<std::string_view> namespaces;
    std::unordered_map<std::string_view, Macro> macros;

private:
    void readMacros();
    void readNamespace(TokenRange range, const std::string &scope, int depth);
};

/// One parameter of a function.
struct ParameterTokens {
    TokenRange range; ///< Without its default value.
    std::optional<size_t> name;
    bool isPack = false;
};

std::vector<ParameterTokens> readParameters(const Tokens &tokens, size_t open);

/// Which declarations some code needs: those that it names, through macros too, and those that they name.
class Reach
{
public:
    using Filter = std::function<bool(const Declaration &)>;

    /// The index of the token at which a declaration, or a member, stops being part of the code.
    using Extent = std::function<size_t(const Declaration &, bool isMember)>;

    /// Only declarations that `isEligible` can be reached by name.
    Reach(const Scan &scan, const Filter &isEligible, Extent keptEnd);

    void add(const Declaration &declaration);
    void addNamesIn(const Tokens &tokens);
    bool contains(const Declaration &declaration) const { return m_reached.contains(&declaration); }
    bool uses(std::string_view name) const { return m_names.contains(name); }
    const std::unordered_set<std::string_view> &names() const { return m_names; }

private:
    void note(const Tokens &tokens, TokenRange range);
    void note(const Declaration &declaration, bool isMember = false);
    void follow();

    const Scan &m_scan;
    Extent m_keptEnd;
    std::unordered_multimap<std::string_view, const Declaration *> m_eligible;
    std::unordered_set<const Declaration *> m_reached;
    std::unordered_set<std::string_view> m_names;
    std::vector<std::string_view> m_namesToFollow;
};

} // namespace wg::compile
