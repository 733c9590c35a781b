#include "core/ptx/FunctionParser.h"

#include "core/base/Phrase.h"
#include "core/ptx/Constant.h"
#include "core/ptx/Lexer.h"

namespace wg::ptx {
namespace {

constexpr int64_t maxRegistersOfOneName = 1 << 24;
constexpr int maxListDepth = 4;

Dim3 parseExtent(Lexer &lexer)
{
    Dim3 extent;
    extent.x = uint32_t(parseInteger(lexer));
    extent.y = lexer.accept(',') ? uint32_t(parseInteger(lexer)) : 1;
    extent.z = lexer.accept(',') ? uint32_t(parseInteger(lexer)) : 1;
    return extent;
}

std::string_view spanning(std::string_view first, std::string_view last)
{
    return {first.data(), size_t(last.data() + last.size() - first.data())};
}

Operand emptyList()
{
    Operand list;
    list.kind = Operand::Kind::List;
    return list;
}

} // namespace

FunctionParser::FunctionParser(Lexer &lexer, const Symbols &symbols, Function &function)
    : m_lexer(lexer), m_symbols(symbols), m_function(function), m_scopes(function)
{}

void FunctionParser::parseHead()
{
    m_function.isKernel = m_lexer.take().text == "entry";
    parseParameters(m_function.results);
    m_function.name = m_lexer.expect(Token::Kind::Name, phrase("the function's name"));
    parseParameters(m_function.parameters);
    while (m_lexer.is(Token::Kind::Dotted)) {
        const std::string_view directive = m_lexer.take().text;
        if (directive == "maxntid")
            m_function.maxThreads = parseExtent(m_lexer);
        else if (directive == "reqntid")
            m_function.requiredThreads = parseExtent(m_lexer);
        else if (directive == "pragma")
            m_lexer.skipStatement();
        else if (m_lexer.is(Token::Kind::Number))
            parseExtent(m_lexer);
    }
}

void FunctionParser::parseParameters(std::vector<Operand> &parameters)
{
    if (!m_lexer.accept('(') || m_lexer.accept(')'))
        return;
    do {
        const auto parameter = m_scopes.find(parseOneDeclared(parseSpecifiers(m_lexer)));
        if (!parameter)
            m_lexer.fail(phrase("expected one parameter"));
        parameters.push_back(*parameter);
    } while (m_lexer.accept(','));
    m_lexer.expect(')');
}

std::string_view FunctionParser::parseOneDeclared(const Specifiers &specifiers)
{
    Variable variable = parseDeclarator(m_lexer, specifiers);
    const std::string_view name = variable.name;
    if (!specifiers.isRegister) {
        parseInitializer(m_lexer, m_symbols, variable);
        m_scopes.declareVariable(std::move(variable));
        return name;
    }
    int64_t count = 0;
    if (m_lexer.accept('<')) {
        count = parseLiteral(m_lexer).value;
        if (count < 0 || count > maxRegistersOfOneName)
            m_lexer.fail(phrase("too many registers"));
        m_lexer.expect('>');
    }
    m_scopes.declareRegisters(name, variable.type, uint32_t(count), specifiers.vectorLength);
    return name;
}

void FunctionParser::parseBody()
{
    if (m_lexer.accept(';'))
        return;
    m_lexer.expect('{');
    m_function.isDefined = true;
    while (!m_lexer.is('}') || m_scopes.depth() > 1)
        parseStatement();
    if (const std::string_view missing = m_scopes.resolveLabels(); !missing.empty())
        m_lexer.fail(phrase("{} is not declared in the function that ends", missing));
    m_lexer.take();
}

void FunctionParser::parseStatement()
{
    if (m_lexer.is(Token::Kind::Name)) {
        const std::string_view name = m_lexer.take().text;
        if (m_lexer.accept(':'))
            parseLabelled(name);
        else
            parseInstruction(name, std::nullopt);
    } else if (m_lexer.isDotted("loc")) {
        parseLoc();
    } else if (m_lexer.isDotted("pragma")) {
        m_lexer.skipStatement();
    } else if (m_lexer.is(Token::Kind::Dotted)) {
        const Specifiers specifiers = parseSpecifiers(m_lexer);
        do
            parseOneDeclared(specifiers);
        while (m_lexer.accept(','));
        m_lexer.expect(';');
    } else if (m_lexer.accept('@')) {
        Operand guard = parseOperand();
        if (guard.kind != Operand::Kind::Register)
            m_lexer.fail(phrase("expected a predicate"));
        parseInstruction(m_lexer.expect(Token::Kind::Name, phrase("an instruction")), std::move(guard));
    } else if (m_lexer.accept('{')) {
        m_scopes.open();
    } else if (m_lexer.accept('}')) {
        m_scopes.close();
    } else if (!m_lexer.accept(';')) {
        m_lexer.fail(phrase("expected an instruction"));
    }
}

void FunctionParser::parseLabelled(std::string_view name)
{
    if (m_lexer.isDotted("branchtargets")) {
        m_lexer.take();
        m_scopes.declareTargets(name, parseList(';'));
    } else if (m_lexer.isDotted("callprototype") || m_lexer.isDotted("calltargets")) {
        m_lexer.skipStatement();
    } else {
        m_scopes.defineLabel(name);
    }
}

Location FunctionParser::parseLocation()
{
    const auto next = [&] { return int(parseLiteral(m_lexer).value); };
    return {next(), next(), next()};
}

void FunctionParser::parseLoc()
{
    const auto key = [](Location at) { return std::tuple(at.file, at.line, at.column); };
    m_lexer.take();
    m_location = m_outermost = parseLocation();
    bool isInlined = false;
    while (m_lexer.accept(',')) {
        if (m_lexer.take().text == "inlined_at") {
            const Location caller = parseLocation();
            const auto found = m_outermostOf.find(key(caller));
            m_outermost = found == m_outermostOf.end() ? caller : found->second;
            isInlined = true;
        } else {
            m_lexer.take();
            parseOffset(m_lexer);
        }
    }
    if (isInlined)
        m_outermostOf[key(m_location)] = m_outermost;
    else
        m_outermostOf.erase(key(m_location));
}

void FunctionParser::parseInstruction(std::string_view opcode, std::optional<Operand> guard)
{
    Instruction instruction;
    instruction.mnemonic = instruction.opcode = opcode;
    instruction.guard = std::move(guard);
    instruction.location = m_location;
    instruction.outermost = m_outermost;
    instruction.modifiers.reserve(4);
    while (m_lexer.is(Token::Kind::Dotted)) {
        const std::string_view modifier = m_lexer.take().text;
        instruction.mnemonic = spanning(opcode, modifier);
        instruction.modifiers.push_back(modifier);
        if (const Type type = typeNamed(modifier); type != Type::None)
            instruction.types.push_back(type);
    }
    if (opcode == "call")
        parseCallOperands(instruction);
    else
        instruction.operands = parseList(';').items;
    m_function.body.push_back(std::move(instruction));
}

void FunctionParser::parseCallOperands(Instruction &call)
{
    const bool hasResults = m_lexer.accept('(');
    call.operands.push_back(hasResults ? parseList(')') : emptyList());
    if (hasResults)
        m_lexer.expect(',');
    call.operands.push_back(parseOperand());
    call.operands.push_back(m_lexer.accept(',') && m_lexer.accept('(') ? parseList(')') : emptyList());
    m_lexer.skipStatement();
}

Operand FunctionParser::parseList(char closer)
{
    if (++m_listDepth > maxListDepth)
        m_lexer.fail(phrase("operands are nested too deeply"));
    Operand list = emptyList();
    if (!m_lexer.is(closer)) {
        list.items.reserve(4);
        do {
            Operand operand = parseOperand();
            if (m_lexer.accept('|')) {
                Operand pair = emptyList();
                pair.items = {std::move(operand), parseOperand()};
                operand = std::move(pair);
            }
            list.items.push_back(std::move(operand));
        } while (m_lexer.accept(','));
    }
    m_lexer.expect(closer);
    --m_listDepth;
    return list;
}

Operand FunctionParser::parseOperand()
{
    if (m_lexer.accept('{'))
        return parseList('}');
    if (m_lexer.accept('[')) {
        Operand list = parseList(']');
        Operand address = list.items.size() == 1 ? std::move(list.items[0]) : std::move(list);
        address.bracketed = true;
        return address;
    }
    const auto atName = [](const Lexer &lexer) {
        return lexer.is(Token::Kind::Name) && lexer.peek().text != "WARP_SZ";
    };
    if (atName(m_lexer))
        return parseNamed();
    if (m_lexer.is('!') || m_lexer.is('-')) {
        Lexer ahead = m_lexer;
        ahead.take();
        if (atName(ahead)) {
            m_lexer = ahead;
            Operand operand = parseNamed();
            operand.negated = true;
            return operand;
        }
    }
    return parseConstant(m_lexer);
}

Operand FunctionParser::parseNamed()
{
    const std::string_view name = m_lexer.take().text;
    if (name == "_")
        return {};
    const std::string_view selector = m_lexer.is(Token::Kind::Dotted) ? m_lexer.take().text : std::string_view();

    Operand operand;
    if (auto local = m_scopes.find(name)) {
        operand = std::move(*local);
        operand.name = selector;
    } else if (const auto global = m_symbols.find(name); global != m_symbols.end()) {
        operand = global->second;
    } else if (name[0] == '%') {
        operand.kind = Operand::Kind::Special;
        operand.name = selector.empty() ? name : spanning(name, selector);
    } else {
        return m_scopes.referToLabel(name);
    }

    if (operand.kind == Operand::Kind::List && !selector.empty()) {
        const size_t lane = std::string_view("xyzwrgba").find(selector);
        if (lane == std::string_view::npos || lane % 4 >= operand.items.size())
            m_lexer.fail(phrase("the vector has no such element"));
        return operand.items[lane % 4];
    }
    operand.value = parseOffset(m_lexer);
    return operand;
}

} // namespace wg::ptx
