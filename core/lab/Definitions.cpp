#include "core/base/Phrase.h"
#include "core/lab/Fills.h"
#include "core/lab/Resolver.h"

#include <algorithm>

namespace wg::lab {
namespace {

/// At the spaces outside quotes.
std::vector<Part> splitOptions(const Part &flags)
{
    std::vector<Part> options;
    const std::vector<Token> tokens = tokenize(flags);
    for (size_t first = 0, at = 1; at <= tokens.size(); ++at) {
        if (at == tokens.size() || tokens[at].offset != tokens[at - 1].offset + tokens[at - 1].text.size()) {
            options.push_back(toPart(Tokens(tokens).subspan(first, at - first)));
            first = at;
        }
    }
    return options;
}

class NameResolver : Resolver
{
public:
    using Resolver::Resolver;

    void resolve()
    {
        readSource();
        pass([&](const auto &body) { declare(body); });
        // A const may measure a buffer, so its mistakes count only once the buffers above it are known.
        m_isQuiet = true;
        pass([&](const auto &body) {
            if constexpr (std::is_same_v<decltype(body), const ConstDirective &>)
                define(body);
        });
        m_isQuiet = false;
        pass([&](const auto &body) { define(body); });
        for (const auto &[name, symbol] : m_scope.symbols) {
            if (symbol.value)
                m_plan.constants.push_back({name, symbol.value->number, symbol.line, symbol.isInSource()});
        }
        std::ranges::stable_sort(m_plan.constants, {}, &Constant::line);
    }

private:
    void readSource()
    {
        std::vector<Part> options;
        for (const Directive &directive : m_directives) {
            if (const auto *line = directive.as<OptionsDirective>())
                std::ranges::copy(splitOptions(line->flags), std::back_inserter(options));
        }
        for (const Part &option : options)
            std::erase(m_plan.options.emplace_back(option.text), '"');
        scanSource(m_scope, m_plan.lab->source, options);
        for (const Part &directive : m_plan.lab->unread) {
            for (const Token &token : tokenize(directive))
                m_scope.unread.emplace(token.text);
        }
        std::set<std::string_view> bufferNames;
        for (const Directive &directive : m_directives) {
            if (const auto *buffer = directive.as<BufferDirective>()) {
                bufferNames.insert(buffer->name.text);
                noteType(tokenize(buffer->type));
            }
        }
        for (const Directive &directive : m_directives) {
            const std::vector<Token> tokens = directive.whole.text.find("sizeof") == std::string::npos
                                                  ? std::vector<Token>()
                                                  : tokenize(directive.whole);
            for (size_t at = 0; at + 3 < tokens.size(); ++at) {
                const Tokens group = Tokens(tokens).subspan(at + 1, std::min<size_t>(64, tokens.size() - at - 1));
                if (tokens[at] == "sizeof" && group[0] == "(" && group[1].isName() &&
                    !bufferNames.contains(group[1].text))
                    noteType(group.subspan(1, closingBracket(group) - 1));
            }
        }
    }

    static std::string typeName(Tokens words)
    {
        return spell(words.subspan(words.size() > 1 && (words[0] == "struct" || words[0] == "const")));
    }

    /// Asks for the layout of a type that only the compiler knows.
    void noteType(Tokens words)
    {
        const std::string name = typeName(words);
        const auto isDeclared = [&](const Token &word) { return m_scope.declared.contains(word.text); };
        if (m_scope.findType(name) || words.back() == "*" ||
            !(m_scope.includesHeaders || std::ranges::any_of(words, isDeclared)))
            return;
        m_plan.sourceTypes.push_back(name);
        if (!m_context.types)
            m_scope.types[name] = {name, 0, {}, true};
        else if (const auto found = m_context.types->find(name);
                 found != m_context.types->end() && !found->second.components.empty())
            m_scope.types[name] = found->second;
    }

    void declare(const auto &) {}
    void declare(const RepeatDirective &repeat) { m_scope.counters.insert(repeat.counter.text); }
    void declare(const ConstDirective &constant) { declare(constant.name, {Symbol::Kind::Const, {}, constant.value}); }
    void declare(const BufferDirective &buffer) { declare(buffer.name, {Symbol::Kind::Buffer}); }

    void declare(const Part &name, Symbol symbol)
    {
        const Symbol *earlier = m_scope.find(name.text);
        if (earlier && !earlier->isInSource())
            throw errorAt(name, phrase("`{}` is already defined on line {}", name.text, earlier->line));
        if (earlier && symbol.kind == Symbol::Kind::Const)
            m_scope.hidden[name.text] = *earlier;
        symbol.line = name.line;
        m_scope.symbols[name.text] = std::move(symbol);
        refuseReservedWord(name);
    }

    void define(const auto &) {}

    void define(const ConstDirective &constant)
    {
        Symbol &symbol = m_scope.symbols[constant.name.text];
        if (symbol.line != constant.name.line || symbol.value)
            return;
        refuseLaterNames(constant.value);
        symbol.value = m_environment.evaluate(constant.value);
        if (const auto hidden = m_scope.hidden.find(constant.name.text);
            hidden != m_scope.hidden.end() &&
            float(buffer::toDouble(hidden->second.value->number)) != float(buffer::toDouble(symbol.value->number))) {
            m_plan.diagnostics.push_back(warningAt(
                constant.name, phrase("the kernels see the source's `{}`, which is {}, and the directives see this one",
                                      constant.name.text, buffer::format(hidden->second.value->number))));
        }
    }

    /// Such a name would pass for one whose own mistake is reported already.
    void refuseLaterNames(const Part &expression) const
    {
        const std::vector<Token> tokens = tokenize(expression);
        for (size_t at = 0; at < tokens.size(); ++at) {
            const Symbol *symbol = m_scope.find(tokens[at].text);
            const bool isCalled = at + 1 < tokens.size() && tokens[at + 1] == "(";
            if (symbol && !symbol->value && !symbol->buffer && symbol->line >= expression.line && !isCalled)
                throw errorAt(tokens[at],
                              phrase("`{}` is used before its definition on line {}", tokens[at].text, symbol->line));
        }
    }

    void define(const BufferDirective &directive)
    {
        Symbol &symbol = m_scope.symbols[directive.name.text];
        if (symbol.line != directive.name.line)
            return;
        const std::string name = typeName(tokenize(directive.type));
        const std::optional<buffer::ElementType> type = m_scope.findType(name);
        if (!type) {
            std::vector<std::string> candidates = buffer::builtinTypeNames();
            candidates.insert(candidates.end(), m_scope.declared.begin(), m_scope.declared.end());
            throw errorAt(directive.type, phrase("`{}` is neither a built-in type nor a plain struct of the source{}",
                                                 name, didYouMean(name, candidates)));
        }
        for (const Part &dimension : directive.dimensions)
            refuseLaterNames(dimension);
        if (directive.fill.text.starts_with("rand") || directive.fill.text.starts_with('{'))
            refuseLaterNames(directive.fill);
        Buffer buffer{.name = directive.name.text, .layout = {*type}, .line = directive.name.line, .directive = m_at};
        try {
            resolveContents(m_environment, m_context, directive, buffer);
        } catch (const Unsettled &) {
            buffer.layout.shape.clear();
        }
        symbol.buffer = m_plan.buffers.size();
        symbol.layout = buffer.layout;
        m_plan.buffers.push_back(std::move(buffer));
    }
};

} // namespace

void defineNames(Plan &plan, Scope &scope, const Context &context)
{
    NameResolver(plan, scope, context).resolve();
}

void refuseReservedWord(const Part &name)
{
    constexpr std::string_view words[] = {"and",     "auto",     "bool",   "break",    "case",   "char",     "class",
                                          "const",   "default",  "delete", "do",       "double", "else",     "false",
                                          "float",   "for",      "if",     "int",      "long",   "new",      "not",
                                          "nullptr", "operator", "or",     "private",  "public", "register", "return",
                                          "short",   "signed",   "sizeof", "static",   "struct", "switch",   "template",
                                          "this",    "true",     "union",  "unsigned", "void",   "while",    "xor"};
    if (std::ranges::count(words, name.text) > 0)
        throw errorAt(name, phrase("`{}` is a C++ keyword, so it cannot be a name", name.text));
}

} // namespace wg::lab
