#include "core/cpu/rewrite/Builder.h"
#include "core/cpu/rewrite/Rewrite.h"

#include <algorithm>
#include <array>

namespace wg::cpu::rewrite {
namespace {

constexpr uint32_t nowhere = ~0u;

/// Only an instruction that leaves its rounding unstated may be fused.
bool isLoose(const ptx::Instruction &instruction)
{
    return instruction.types.size() == 1 && ptx::isFloat(instruction.types[0]) && instruction.operands.size() == 3 &&
           instruction.modifiers.size() == 1u + instruction.has("ftz") + instruction.has("sat");
}

struct Fusion {
    uint32_t product = nowhere; ///< The `mul`.
    uint32_t operand = 0;       ///< Which operand of the `add` or `sub` it is.
};

class Contraction
{
public:
    explicit Contraction(ptx::Function &function) : m_function(function), m_builder(function) {}

    void run()
    {
        if (plan())
            m_builder.rebuild([&](ptx::Instruction &instruction, size_t at) { return replace(instruction, at); });
    }

private:
    struct Product {
        std::array<Operand, 2> factors;
        std::array<bool, 2> copies{}; ///< The factor is assigned to before the last fused use.
        bool fused = false;
    };

    bool plan()
    {
        const std::vector<ptx::Instruction> &body = m_function.body;
        m_fusions.resize(body.size());
        m_products.resize(body.size());
        m_reads.resize(m_function.registers.size());
        std::vector<bool> isLabelled(body.size() + 1);
        for (const ptx::Label &label : m_function.labels)
            isLabelled[label.instruction] = true;
        for (const Operand &result : m_function.results)
            if (result.kind == Operand::Kind::Register)
                ++m_reads[result.index];

        std::vector<uint32_t> assignedAt(m_function.registers.size(), nowhere);
        uint32_t blockStart = 0;
        bool any = false;
        for (uint32_t at = 0; at < body.size(); ++at) {
            const ptx::Instruction &sum = body[at];
            if (isLabelled[at])
                blockStart = at;
            if ((sum.opcode == "add" || sum.opcode == "sub") && isLoose(sum)) {
                for (const uint32_t operand : {1, 2}) {
                    const Operand &term = sum.operands[operand];
                    const uint32_t from = term.kind == Operand::Kind::Register ? assignedAt[term.index] : nowhere;
                    if (from == nowhere || from < blockStart)
                        continue;
                    const ptx::Instruction &product = body[from];
                    if (product.opcode != "mul" || !isLoose(product) || product.guard || product.has("sat") ||
                        product.types != sum.types || product.has("ftz") != sum.has("ftz"))
                        continue;
                    m_fusions[at] = {from, operand};
                    m_products[from].fused = any = true;
                    for (const size_t factor : {0, 1}) {
                        const Operand &value = product.operands[factor + 1];
                        if (value.kind == Operand::Kind::Register && assignedAt[value.index] != nowhere &&
                            assignedAt[value.index] >= from)
                            m_products[from].copies[factor] = true;
                    }
                    --m_reads[term.index];
                    break;
                }
            }
            forEachRegister(sum, [&](const Operand &operand, bool isWritten) {
                if (isWritten)
                    assignedAt[operand.index] = at;
                else
                    ++m_reads[operand.index];
            });
        }
        return any;
    }

    bool replace(ptx::Instruction &instruction, size_t at)
    {
        if (Product &product = m_products[at]; product.fused) {
            const unsigned bytes = ptx::byteSize(instruction.types[0]);
            const char *move = bytes == 8 ? "mov.b64" : bytes == 4 ? "mov.b32" : "mov.b16";
            for (const size_t factor : {0, 1}) {
                const Operand &value = instruction.operands[factor + 1];
                product.factors[factor] = product.copies[factor] ? m_builder.compute(move, {value}) : value;
            }
            return m_reads[instruction.operands[0].index] == 0;
        }
        if (const Fusion fusion = m_fusions[at]; fusion.product != nowhere) {
            const auto &[a, b] = m_products[fusion.product].factors;
            instruction.operands = {instruction.operands[0], a, b, instruction.operands[3 - fusion.operand]};
            if (instruction.opcode == "sub")
                instruction.modifiers.insert(instruction.modifiers.begin(),
                                             fusion.operand == 1 ? "negaddend" : "negproduct");
            instruction.modifiers.insert(instruction.modifiers.begin(), "rn");
            instruction.opcode = "fma";
        }
        return false;
    }

    ptx::Function &m_function;
    Builder m_builder;
    std::vector<Fusion> m_fusions;   ///< By instruction.
    std::vector<Product> m_products; ///< By instruction.
    std::vector<int> m_reads;        ///< By register: those that are not fused.
};

} // namespace

void contract(ptx::Function &function)
{
    Contraction(function).run();
}

} // namespace wg::cpu::rewrite
