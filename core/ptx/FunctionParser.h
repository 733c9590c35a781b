#pragma once

#include "core/ptx/Scopes.h"

#include <tuple>

namespace wg::ptx {

/// Reads one `.func` or `.entry`, in two steps, so that the function can be declared before its body calls it.
class FunctionParser
{
public:
    FunctionParser(Lexer &lexer, const Symbols &symbols, Function &function);

    void parseHead();
    /// Reads the body, or the `;` of a declaration.
    void parseBody();

private:
    void parseParameters(std::vector<Operand> &parameters);
    std::string_view parseOneDeclared(const Specifiers &specifiers);
    void parseStatement();
    void parseLabelled(std::string_view name);
    Location parseLocation();
    void parseLoc();
    void parseInstruction(std::string_view opcode, std::optional<Operand> guard);
    void parseCallOperands(Instruction &call);
    Operand parseList(char closer);
    Operand parseOperand();
    Operand parseNamed();

    Lexer &m_lexer;
    const Symbols &m_symbols;
    Function &m_function;
    Scopes m_scopes;
    int m_listDepth = 0;
    Location m_location;
    Location m_outermost;
    /// Where each inlined location was last seen to end up. An `inlined_at` names an earlier `.loc`.
    std::map<std::tuple<int, int, int>, Location> m_outermostOf;
};

} // namespace wg::ptx
