#include "core/base/Phrase.h"
#include "core/ptx/Constant.h"
#include "core/ptx/FunctionParser.h"
#include "core/ptx/Lexer.h"

#include <charconv>

namespace wg::ptx {
namespace {

constexpr int64_t maxFileNumber = 1 << 16;

std::string unescapedPath(std::string_view text)
{
    std::string path;
    for (size_t at = 0; at < text.size(); ++at) {
        char c = text[at];
        if (c == '\\' && at + 1 < text.size()) {
            const char *digits = text.data() + at + 1;
            unsigned code = 0;
            const char *end = std::from_chars(digits, digits + std::min<size_t>(3, text.size() - at - 1), code, 8).ptr;
            c = end == digits ? *digits : char(code);
            at += std::max<size_t>(end - digits, 1);
        }
        path += c;
    }
    return path;
}

class ModuleParser
{
public:
    explicit ModuleParser(Module &module) : m_module(module), m_lexer(*module.text) {}

    void parse()
    {
        if (!m_lexer.isDotted("version"))
            m_lexer.fail(phrase("expected .version"));
        while (!m_lexer.is(Token::Kind::End)) {
            if (!m_lexer.accept(';'))
                parseDirective();
        }
    }

private:
    bool acceptDirective(std::string_view name)
    {
        if (!m_lexer.isDotted(name))
            return false;
        m_lexer.take();
        return true;
    }

    void parseDirective()
    {
        if (!m_lexer.is(Token::Kind::Dotted)) {
            m_lexer.fail(phrase("expected a directive"));
        } else if (acceptDirective("version") || acceptDirective("address_size")) {
            m_lexer.expect(Token::Kind::Number, phrase("a number"));
        } else if (acceptDirective("target")) {
            parseTarget();
        } else if (acceptDirective("file")) {
            parseFile();
        } else if (acceptDirective("section")) {
            const std::string_view name = m_lexer.expect(Token::Kind::Dotted, phrase("a section's name"));
            m_module.sections.push_back({{name.data() - 1, name.size() + 1}, m_lexer.takeRawBlock()});
        } else if (acceptDirective("pragma")) {
            m_lexer.skipStatement();
        } else if (acceptDirective("alias")) {
            parseAlias();
        } else if (const Specifiers specifiers = parseSpecifiers(m_lexer); m_lexer.is(Token::Kind::Dotted)) {
            parseFunction();
        } else {
            parseVariables(specifiers);
        }
    }

    void parseTarget()
    {
        do
            m_module.isDebug |= m_lexer.expect(Token::Kind::Name, phrase("a target")) == "debug";
        while (m_lexer.accept(','));
    }

    void parseFile()
    {
        const int64_t number = parseLiteral(m_lexer).value;
        if (number < 1 || number > maxFileNumber)
            m_lexer.fail(phrase("the file's number is out of range"));
        m_module.files.resize(std::max<size_t>(m_module.files.size(), number + 1));
        m_module.fileOrder.push_back(int(number));
        m_module.files[number] = unescapedPath(m_lexer.expect(Token::Kind::String, phrase("a path")));
        while (m_lexer.accept(','))
            m_lexer.take();
    }

    void parseAlias()
    {
        const std::string_view alias = m_lexer.expect(Token::Kind::Name, phrase("an alias"));
        m_lexer.expect(',');
        const auto target = m_symbols.find(m_lexer.peek().text);
        if (target == m_symbols.end() || target->second.kind != Operand::Kind::Function)
            m_lexer.fail(phrase("expected a function"));
        // Earlier calls already hold the alias's own index, so it becomes a copy.
        Function copy = m_module.functions[target->second.index];
        copy.name = alias;
        m_module.functions[declare(alias, Operand::Kind::Function, m_module.functions)] = std::move(copy);
        m_lexer.skipStatement();
    }

    /// The entry's index, which is new unless the name was declared before.
    template <class Entry>
    uint32_t declare(std::string_view name, Operand::Kind kind, std::vector<Entry> &entries)
    {
        const auto [symbol, isNew] = m_symbols.try_emplace(name);
        if (isNew) {
            symbol->second.kind = kind;
            symbol->second.index = uint32_t(entries.size());
            entries.emplace_back();
        } else if (symbol->second.kind != kind) {
            m_lexer.fail(phrase("{} is both a function and a variable", name));
        }
        return symbol->second.index;
    }

    void parseFunction()
    {
        Function function;
        FunctionParser parser(m_lexer, m_symbols, function);
        parser.parseHead();
        const uint32_t index = declare(function.name, Operand::Kind::Function, m_module.functions);
        parser.parseBody();
        if (!m_module.functions[index].isDefined)
            m_module.functions[index] = std::move(function);
    }

    void parseVariables(const Specifiers &specifiers)
    {
        do {
            Variable variable = parseDeclarator(m_lexer, specifiers);
            Variable &entry =
                m_module.variables[declare(variable.name, Operand::Kind::ModuleVariable, m_module.variables)];
            parseInitializer(m_lexer, m_symbols, variable);
            if (entry.name.empty() || !variable.isExtern)
                entry = std::move(variable);
        } while (m_lexer.accept(','));
        m_lexer.expect(';');
    }

    Module &m_module;
    Lexer m_lexer;
    Symbols m_symbols;
};

} // namespace

Module parse(std::string text)
{
    Module module;
    module.text = std::make_shared<const std::string>(std::move(text));
    module.files.resize(1);
    ModuleParser(module).parse();
    return module;
}

} // namespace wg::ptx
