#include "core/cpu/rewrite/Builder.h"
#include "core/cpu/rewrite/Rewrite.h"
#include "core/cpu/rewrite/Uses.h"

#include <algorithm>
#include <array>
#include <map>

// The rules are those that ptxas 13.0 shows for sm_80 and sm_90. A product is fused only if all its uses are sums,
// directly or through `mov` and `neg`, and they are in its block or one of its factors is a constant. Products with
// one use go first. Of two products in one sum the one with fewer uses is fused, or else the first, and the other
// then has a use that is no sum.
namespace wg::cpu::rewrite {
namespace {

/// Only an instruction that leaves its rounding unstated may be fused.
bool isLoose(const ptx::Instruction &instruction)
{
    return instruction.types.size() == 1 && ptx::isFloat(instruction.types[0]) && instruction.operands.size() == 3 &&
           instruction.modifiers.size() == 1u + instruction.has("ftz") + instruction.has("sat");
}

bool isCopy(const ptx::Instruction &instruction)
{
    return (instruction.opcode == "mov" || instruction.opcode == "neg") && !instruction.guard &&
           instruction.operands.size() == 2 && instruction.operands[0].kind == Operand::Kind::Register &&
           instruction.operands[1].kind != Operand::Kind::List;
}

struct Product {
    std::vector<uint32_t> sums;
    std::vector<uint32_t> copies;
    bool isSpoilt = false; ///< Some sum has taken it as its addend.
    std::array<Operand, 2> factors;
};

struct Term {
    Product *product = nullptr;
    bool isNegated = false;
};

struct Sum {
    std::array<Term, 2> terms;
    int fused = -1; ///< Which of the terms.
};

class Contraction
{
public:
    explicit Contraction(ptx::Function &function) : m_body(function.body), m_uses(function), m_builder(function) {}

    void run()
    {
        for (uint32_t at = 0; at < m_body.size(); ++at)
            if (const ptx::Instruction &instruction = m_body[at];
                instruction.opcode == "mul" && isLoose(instruction) && !instruction.guard && !instruction.has("sat"))
                findSums(at);
        if (m_products.empty())
            return;
        for (const size_t mostUses : {size_t{1}, SIZE_MAX})
            for (auto &[at, sum] : m_sums)
                choose(sum, mostUses);

        std::vector<bool> isDropped(m_body.size());
        for (auto &[at, product] : m_products) {
            for (const size_t factor : {0, 1}) {
                const Operand &value = m_body[at].operands[factor + 1];
                product.factors[factor] =
                    lasts(value, at, product) ? value : m_builder.newRegister(m_body[at].types[0]);
            }
            isDropped[at] = !product.isSpoilt;
            for (const uint32_t copy : product.copies)
                isDropped[copy] = !product.isSpoilt;
        }
        m_builder.rebuild([&](ptx::Instruction &instruction, uint32_t at) {
            if (const auto product = m_products.find(at); product != m_products.end())
                saveFactors(instruction, product->second);
            else if (const auto sum = m_sums.find(at); sum != m_sums.end() && sum->second.fused >= 0)
                fuse(instruction, sum->second);
            return bool(isDropped[at]);
        });
    }

private:
    /// An immediate or a kernel's parameter.
    bool isConstant(const Operand &operand) const
    {
        if (operand.kind != Operand::Kind::Register)
            return true;
        const std::vector<uint32_t> &assignments = m_uses.assignments(operand.index);
        if (assignments.size() != 1)
            return false;
        const ptx::Instruction &source = m_body[assignments[0]];
        return source.opcode == "mov" ? isCopy(source) && source.operands[1].kind != Operand::Kind::Register
                                      : source.opcode == "ld" && source.has("param") && m_builder.function().isKernel &&
                                            namesParameter(source.operands.back());
    }

    bool namesParameter(const Operand &address) const
    {
        return std::ranges::any_of(m_builder.function().parameters, [&](const Operand &parameter) {
            return parameter.kind == address.kind && parameter.index == address.index;
        });
    }

    void findSums(uint32_t productAt)
    {
        const ptx::Instruction &multiply = m_body[productAt];
        const bool travels = isConstant(multiply.operands[1]) || isConstant(multiply.operands[2]);
        Product product;
        std::map<uint32_t, std::pair<uint32_t, bool>> terms;
        std::vector<std::pair<uint32_t, bool>> values{{productAt, false}};
        while (!values.empty()) {
            const auto [at, isNegated] = values.back();
            values.pop_back();
            if (!m_uses.areKnown(at))
                return;
            for (const Use use : m_uses.of(at)) {
                const ptx::Instruction &user = m_body[use.instruction];
                const bool isNear = m_uses.shareBlock(productAt, use.instruction);
                if (isCopy(user) && isNear) {
                    product.copies.push_back(use.instruction);
                    values.emplace_back(use.instruction, isNegated != (user.opcode == "neg"));
                    continue;
                }
                const bool isSum = (user.opcode == "add" || user.opcode == "sub") && isLoose(user) && use.operand > 0 &&
                                   user.types == multiply.types && user.has("ftz") == multiply.has("ftz");
                if (!isSum || !(isNear || (travels && at == productAt)) ||
                    !terms.try_emplace(use.instruction, use.operand - 1, isNegated).second)
                    return;
            }
        }
        if (terms.empty())
            return;
        Product &kept = m_products[productAt] = std::move(product);
        for (const auto &[at, term] : terms) {
            kept.sums.push_back(at);
            m_sums[at].terms[term.first] = {&kept, term.second};
        }
    }

    static void choose(Sum &sum, size_t mostUses)
    {
        const auto uses = [&](size_t term) {
            const Product *product = sum.terms[term].product;
            return product && !product->isSpoilt ? product->sums.size() : SIZE_MAX;
        };
        const int term = uses(1) < uses(0);
        if (sum.fused >= 0 || uses(term) == SIZE_MAX || uses(term) > mostUses)
            return;
        sum.fused = term;
        if (Product *addend = sum.terms[1 - term].product)
            addend->isSpoilt = true;
    }

    /// Whether a factor still has its value at every sum.
    bool lasts(const Operand &factor, uint32_t productAt, const Product &product) const
    {
        if (isConstant(factor))
            return true;
        const std::vector<uint32_t> &assignments = m_uses.assignments(factor.index);
        const auto next = std::ranges::lower_bound(assignments, productAt);
        return m_uses.shareBlock(productAt, product.sums.front()) &&
               m_uses.shareBlock(productAt, product.sums.back()) &&
               (next == assignments.end() || *next >= product.sums.back());
    }

    void saveFactors(const ptx::Instruction &multiply, const Product &product)
    {
        const unsigned bytes = ptx::byteSize(multiply.types[0]);
        for (const size_t factor : {0, 1})
            if (const Operand &value = multiply.operands[factor + 1]; value.index != product.factors[factor].index)
                m_builder.emit(bytes == 8   ? "mov.b64"
                               : bytes == 4 ? "mov.b32"
                                            : "mov.b16",
                               {product.factors[factor], value});
    }

    static void fuse(ptx::Instruction &instruction, const Sum &sum)
    {
        const Term &term = sum.terms[sum.fused];
        const bool subtracts = instruction.opcode == "sub";
        instruction.operands = {instruction.operands[0], term.product->factors[0], term.product->factors[1],
                                instruction.operands[2 - sum.fused]};
        instruction.opcode = "fma";
        instruction.modifiers.insert(instruction.modifiers.begin(), "rn");
        if (term.isNegated != (subtracts && sum.fused == 1))
            instruction.modifiers.emplace_back("negproduct");
        if (subtracts && sum.fused == 0)
            instruction.modifiers.emplace_back("negaddend");
    }

    const std::vector<ptx::Instruction> &m_body;
    const Uses m_uses;
    Builder m_builder;
    std::map<uint32_t, Product> m_products; ///< By instruction.
    std::map<uint32_t, Sum> m_sums;         ///< By instruction.
};

} // namespace

void contract(ptx::Function &function)
{
    Contraction(function).run();
}

} // namespace wg::cpu::rewrite
