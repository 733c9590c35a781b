#include "core/base/Phrase.h"
#include "core/lab/Arithmetic.h"
#include "core/lab/Expression.h"

#include <algorithm>
#include <cmath>

namespace wg::lab {
namespace {

void flattenList(const Environment &environment, Tokens tokens, std::vector<buffer::Number> &numbers, int depth,
                 const Environment::ItemTaker &takes)
{
    if (takes && takes(tokens, numbers.size()))
        return numbers.push_back(int64_t{0});
    if (!environment.isList(tokens))
        return numbers.push_back(environment.evaluate(tokens).number);
    if (depth > 8)
        throw errorAt(tokens[0], phrase("a list nests at most 8 deep"));
    const Tokens group = tokens.subspan(tokens[0].isName());
    const std::vector<Tokens> items = splitAtCommas(group.subspan(1, group.size() - 2));
    for (const Tokens &item : items) {
        if (!item.empty())
            flattenList(environment, item, numbers, depth + 1, takes);
        else if (&item != &items.back())
            throw errorAt(*item.data(), phrase("expected a value, but found `,`"));
    }
}

} // namespace

Value Environment::evaluate(const Part &part) const
{
    const std::vector<Token> tokens = tokenize(part);
    if (tokens.empty())
        throw errorAt(part, phrase("expected a value"));
    return evaluate(tokens);
}

int64_t Environment::integer(const Part &part, std::string_view what, int64_t low, int64_t high) const
{
    const Value value = evaluate(part);
    const auto found = [&] { return buffer::format(value.number); };
    const double real = buffer::toDouble(value.number);
    if (real != std::floor(real))
        throw errorAt(part, phrase("{} must be a whole number, but it is {}", what, found()));
    const auto whole = std::get<int64_t>(convert(value, buffer::Scalar::I64).number);
    if (fits(buffer::Scalar::I64, value.number) && whole >= low && whole <= high)
        return whole;
    throw errorAt(part, real <= double(low) ? phrase("{} must be at least {}, but it is {}", what, low, found())
                                            : phrase("{} must be at most {}, but it is {}", what, high, found()));
}

bool Environment::isList(Tokens tokens) const
{
    const Tokens group = tokens.subspan(tokens[0].isName());
    if (group.empty() || closingBracket(group) + 1 != group.size())
        return false;
    return group[0] == "{" ||
           (group[0] == "(" && (tokens[0] == "dim3" || (tokens[0].text.starts_with("make_") &&
                                                        buffer::builtinType(tokens[0].text.substr(5)))));
}

std::vector<buffer::Number> Environment::list(Tokens tokens, const ItemTaker &takes) const
{
    std::vector<buffer::Number> numbers;
    flattenList(*this, tokens, numbers, 0, takes);
    if (tokens[0] == "dim3" && numbers.size() < 3)
        numbers.resize(3, int64_t{1});
    return numbers;
}

const Environment::Counter *Environment::findCounter(std::string_view name) const
{
    const auto found = std::ranges::find(counters, name, &Counter::name);
    return found == counters.end() ? nullptr : &*found;
}

} // namespace wg::lab
