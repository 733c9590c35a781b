#include "core/ptx/Declaration.h"

#include "core/base/Phrase.h"
#include "core/ptx/Constant.h"
#include "core/ptx/Lexer.h"

#include <algorithm>
#include <bit>

namespace wg::ptx {
namespace {

constexpr uint64_t maxVariableBytes = uint64_t{1} << 48;

/// `name`, `generic(name)`, and either with an offset.
Relocation parseInitialAddress(Lexer &lexer, const Symbols &symbols)
{
    Relocation relocation;
    std::string_view name = lexer.expect(Token::Kind::Name, phrase("an address"));
    if (name == "generic" && lexer.accept('(')) {
        name = lexer.expect(Token::Kind::Name, phrase("a variable"));
        lexer.expect(')');
    }
    const auto found = symbols.find(name);
    if (found == symbols.end())
        lexer.fail(phrase("{} is not declared", name));
    relocation.target = found->second;
    relocation.target.value = parseOffset(lexer);
    return relocation;
}

void parseInitialElement(Lexer &lexer, const Symbols &symbols, Variable &variable)
{
    const unsigned size = byteSize(variable.type);
    std::optional<Relocation> relocation;
    uint64_t bits = 0;
    if (lexer.is(Token::Kind::Name)) {
        relocation = parseInitialAddress(lexer, symbols);
        relocation->bytes = uint8_t(size);
    } else {
        bits = constantBits(parseConstant(lexer), variable.type);
        if (lexer.accept('(')) {
            const int shift = std::countr_zero(bits) & 56;
            if (lexer.is(Token::Kind::Name)) {
                relocation = parseInitialAddress(lexer, symbols);
                relocation->firstByte = uint8_t(shift / 8);
                relocation->bytes = 1;
            }
            bits = relocation ? 0 : (uint64_t(parseInteger(lexer)) & bits) >> shift;
            lexer.expect(')');
        }
    }
    if (relocation) {
        relocation->offset = variable.initialBytes.size();
        variable.relocations.push_back(*relocation);
    }
    for (unsigned at = 0; at < size; ++at)
        variable.initialBytes.push_back(std::byte(at < 8 ? bits >> (8 * at) : 0));
}

} // namespace

Specifiers parseSpecifiers(Lexer &lexer)
{
    Specifiers specifiers;
    Variable &variable = specifiers.variable;
    uint32_t alignment = 0;
    bool describesPointee = false; // After `.ptr`, a space and an alignment are those of what is pointed at.
    while (lexer.is(Token::Kind::Dotted) && !lexer.isDotted("func") && !lexer.isDotted("entry")) {
        const std::string_view word = lexer.take().text;
        if (const Type type = typeNamed(word); type != Type::None) {
            variable.type = type;
        } else if (word == "reg") {
            specifiers.isRegister = true;
        } else if (const auto space = spaceNamed(word)) {
            variable.space = describesPointee ? variable.space : *space;
        } else if (word == "align") {
            const auto value = uint32_t(parseLiteral(lexer).value);
            alignment = describesPointee ? alignment : value;
        } else if (word == "v2" || word == "v4" || word == "v8") {
            specifiers.vectorLength = word[1] - '0';
        } else if (word == "attribute") {
            while (!lexer.accept(')') && !lexer.is(Token::Kind::End))
                variable.isManaged |= lexer.take().text == "managed";
        } else {
            describesPointee |= word == "ptr";
            variable.isExtern |= word == "extern";
        }
    }
    variable.bytes = uint64_t{byteSize(variable.type)} * specifiers.vectorLength;
    variable.alignment = std::max(alignment != 0 ? alignment : uint32_t(variable.bytes), 1U);
    return specifiers;
}

Variable parseDeclarator(Lexer &lexer, const Specifiers &specifiers)
{
    Variable variable = specifiers.variable;
    variable.name = lexer.expect(Token::Kind::Name, phrase("a name"));
    while (lexer.accept('[')) {
        const uint64_t extent = lexer.is(']') ? 0 : parseInteger(lexer);
        if (extent != 0 && variable.bytes > maxVariableBytes / extent)
            lexer.fail(phrase("the array is too large"));
        variable.bytes *= extent;
        variable.isArray = true;
        lexer.expect(']');
    }
    return variable;
}

void parseInitializer(Lexer &lexer, const Symbols &symbols, Variable &variable)
{
    if (!lexer.accept('='))
        return;
    size_t depth = 0;
    do {
        while (lexer.accept('{'))
            ++depth;
        if (!lexer.is('}'))
            parseInitialElement(lexer, symbols, variable);
        while (depth > 0 && lexer.accept('}'))
            --depth;
    } while (depth > 0 && lexer.accept(','));
    variable.bytes = std::max<uint64_t>(variable.bytes, variable.initialBytes.size());
}

} // namespace wg::ptx
