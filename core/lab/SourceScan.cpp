#include "core/lab/Arithmetic.h"
#include "core/lab/Calls.h"
#include "core/lab/Preprocessor.h"

#include <algorithm>

namespace wg::lab {
namespace {

/// Tokens from a function's parameters to its body.
constexpr size_t longestFunctionTail = 32;

/// Looks through the declarations at file scope. What it does not understand is left to the compiler.
class SourceScanner
{
public:
    SourceScanner(Scope &scope, std::string_view source, const std::vector<Part> &options)
        : m_scope(scope), m_preprocessor(source, options), m_environment{scope, {}, true}
    {}

    void scan()
    {
        while (const std::optional<Token> token = m_preprocessor.next()) {
            if (*token == "{") {
                openBrace(*token);
            } else if (*token == ";" || *token == "}") {
                endDeclaration();
                if (*token == "}" && !m_outerLengths.empty()) {
                    m_environment.enclosing.resize(m_outerLengths.back());
                    m_outerLengths.pop_back();
                }
            } else {
                m_declaration.push_back(*token);
            }
        }
        m_environment.enclosing.clear();
        for (const auto &[name, macro] : m_preprocessor.macros()) {
            if (macro.line > 0)
                addMacro(std::string(name), macro);
        }
        m_scope.includesHeaders = m_preprocessor.includesLocalHeaders();
    }

private:
    bool declarationHas(std::string_view word) const
    {
        return std::ranges::count(m_declaration, word, &Token::text) > 0;
    }

    template <class Work>
    static void attempt(Work work)
    {
        try {
            work();
        } catch (const Error &) {     // NOLINT(bugprone-empty-catch): it is no number, or the compiler will object.
        } catch (const Unsettled &) { // NOLINT(bugprone-empty-catch)
        }
    }

    void openBrace(const Token &brace)
    {
        const bool isLinkage = m_declaration.size() == 2 && m_declaration[0] == "extern";
        if (isLinkage || (m_declaration.size() < 16 && declarationHas("namespace"))) {
            m_outerLengths.push_back(m_environment.enclosing.size());
            for (const Token &token : m_declaration) {
                if (!isLinkage && token.isName() && token != "namespace" && token != "inline" &&
                    m_outerLengths.size() < 32) {
                    m_scope.declared.emplace(token.text);
                    m_environment.enclosing.append(token.text).append("::");
                }
            }
            m_declaration.clear();
            return;
        }
        m_declaration.push_back(brace);
        const auto endsParameters = [](const Token &close, const Token &next) {
            return close == ")" && (next == "{" || next == "const" || next == "noexcept" || next == "->");
        };
        const Tokens tail = Tokens(m_declaration).last(std::min(m_declaration.size(), longestFunctionTail));
        const bool isFunction = std::ranges::adjacent_find(tail, endsParameters) != tail.end();
        for (int depth = 1; depth > 0;) {
            const std::optional<Token> token = m_preprocessor.next();
            if (!token)
                break;
            depth += (*token == "{") - (*token == "}");
            if (!isFunction)
                m_declaration.push_back(*token);
        }
        if (isFunction)
            endDeclaration();
    }

    void endDeclaration()
    {
        const Tokens tokens = m_declaration;
        const bool isKernel = declarationHas("__global__");
        for (size_t at = 0; at < tokens.size() && !isKernel; at += closingBracket(tokens.subspan(at)) + 1) {
            const bool isDeclared = at + 1 == tokens.size() || tokens[at + 1].opens() || tokens[at + 1] == "=" ||
                                    tokens[at + 1] == "," || tokens[at + 1] == ":";
            if (tokens[at].isName() && isDeclared)
                m_scope.declared.emplace(tokens[at].text);
        }
        if (tokens.size() > 2) {
            attempt([&] {
                if (tokens[0] == "enum" || (tokens[0] == "typedef" && tokens[1] == "enum"))
                    addEnumerators(tokens);
                else if (tokens[0] == "typedef")
                    addAlias(tokens.back().text, tokens.subspan(1, tokens.size() - 2));
                else if (tokens[0] == "using" && tokens[2] == "=")
                    addAlias(tokens[1].text, tokens.subspan(3));
                else if (isKernel)
                    addDefaults(tokens);
                else if (declarationHas("const") || declarationHas("constexpr"))
                    addConstants(tokens);
            });
        }
        m_declaration.clear();
    }

    Value evaluate(Tokens tokens)
    {
        const std::vector<Token> expanded = m_preprocessor.expand(tokens);
        if (expanded.empty())
            throw Unsettled();
        return m_environment.evaluate(expanded);
    }

    void addConstant(const std::string &name, const Value &value, Tokens definition, int line)
    {
        const Symbol symbol{Symbol::Kind::SourceConstant, value, toPart(definition), line};
        m_scope.symbols[m_environment.enclosing + name] = symbol;
        m_scope.symbols.try_emplace(name, symbol);
    }

    void addAlias(std::string_view name, Tokens type)
    {
        if (const auto known = m_scope.findType(spell(m_preprocessor.expand(type))))
            m_scope.types[m_environment.enclosing + std::string(name)] = *known;
    }

    void addMacro(const std::string &name, const Preprocessor::Macro &macro)
    {
        m_scope.declared.insert(name);
        if (macro.parameters)
            return;
        attempt([&] {
            addAlias(name, macro.body);
            const Value value = evaluate(macro.body);
            m_scope.symbols[name] = {Symbol::Kind::Macro, value, toPart(macro.body), macro.line};
        });
    }

    void addEnumerators(Tokens tokens)
    {
        const Tokens body = tokens.subspan(std::ranges::find(tokens, "{", &Token::text) - tokens.begin());
        if (body.size() < 3)
            return;
        const Token &tag = tokens[tokens[1] == "class" || tokens[1] == "struct" || tokens[1] == "enum" ? 2 : 1];
        Value value{int64_t{0}, buffer::Scalar::I32};
        for (const Tokens item : splitAtCommas(body.subspan(1, closingBracket(body) - 1))) {
            if (item.empty())
                continue;
            const Tokens definition = item.subspan(std::min<size_t>(2, item.size()));
            if (!definition.empty())
                value = evaluate(definition);
            const std::string name(item[0].text);
            if (tag.isName())
                addConstant(std::string(tag.text).append("::").append(name), value, definition, item[0].line);
            if (tokens[1] != "class" && tokens[1] != "struct")
                addConstant(name, value, definition, item[0].line);
            value = applyOperator("+", value, {int64_t{1}, buffer::Scalar::I32});
        }
    }

    void addConstants(Tokens tokens)
    {
        const size_t start =
            std::ranges::find_if(tokens, [](const Token &token) { return token == "=" || token.opens(); }) -
            tokens.begin();
        if (start < 2 || start == tokens.size())
            return;
        std::vector<Token> words = m_preprocessor.expand(tokens.first(start - 1));
        std::erase_if(words, [](const Token &word) {
            constexpr std::string_view specifiers[] = {"const",  "constexpr",  "static",      "inline",
                                                       "extern", "__device__", "__constant__"};
            return std::ranges::count(specifiers, word.text) > 0;
        });
        const std::optional<buffer::ElementType> type = m_scope.findType(spell(words));
        if (type ? type->components.size() != 1 : spell(words) != "auto")
            return;
        for (const Tokens declarator : splitAtCommas(tokens.subspan(start - 1))) {
            if (declarator.size() < 3 || !declarator[0].isName() || declarator[1] == "[")
                continue;
            Tokens definition = declarator.subspan(declarator[1] == "=" ? 2 : 1);
            if (definition[0] == "{" && definition.size() > 1)
                definition = definition.subspan(1, definition.size() - 2);
            attempt([&] {
                const Value value = evaluate(definition);
                addConstant(std::string(declarator[0].text), type ? convert(value, type->components[0].scalar) : value,
                            definition, declarator[0].line);
            });
        }
    }

    void addDefaults(Tokens kernel)
    {
        size_t open = 0; // The last parentheses: earlier ones are those of attributes.
        for (size_t at = 0; at < kernel.size(); at += closingBracket(kernel.subspan(at)) + 1)
            open = kernel[at] == "(" ? at : open;
        if (open == 0)
            return;
        const std::vector<Tokens> parameters =
            splitAtCommas(kernel.subspan(open + 1, closingBracket(kernel.subspan(open)) - 1));
        for (size_t index = 0; index < parameters.size(); ++index) {
            const auto equals = std::ranges::find(parameters[index], "=", &Token::text);
            if (parameters[index].end() - equals < 2)
                continue;
            const Tokens value(equals + 1, parameters[index].end());
            std::vector<DefaultArgument> &defaults =
                m_scope.defaults[m_environment.enclosing + std::string(kernel[open - 1].text)];
            defaults.resize(parameters.size());
            defaults[index] = {spell(value)};
            attempt([&] { defaults[index].value = evaluateDefault(value, kernel.first(open)); });
        }
    }

    Argument evaluateDefault(Tokens value, Tokens head)
    {
        const std::vector<Token> expanded = m_preprocessor.expand(value);
        // A template's parameter may hide a constant.
        const auto isUsedParameter = [&](const Token &name, const Token &next) {
            return name.isName() && (next == "," || next == ">" || next == "=") &&
                   std::ranges::count(expanded, name.text, &Token::text) > 0;
        };
        if (expanded.empty() || std::ranges::adjacent_find(head, isUsedParameter) != head.end())
            throw Unsettled();
        return evaluateArguments(m_environment,
                                 {Part{spell(expanded), value[0].offset, value[0].line, value[0].column}})[0];
    }

    Scope &m_scope;
    Preprocessor m_preprocessor;
    Environment m_environment;
    std::vector<Token> m_declaration;
    std::vector<size_t> m_outerLengths; ///< Of the enclosing name, for each brace that is open.
};

} // namespace

void scanSource(Scope &scope, std::string_view source, const std::vector<Part> &options)
{
    SourceScanner(scope, source, options).scan();
}

} // namespace wg::lab
