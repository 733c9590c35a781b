#include "core/base/Phrase.h"
#include "core/lab/Expression.h"
#include "core/replay/engine/Questions.h"
#include "core/replay/engine/Stage.h"

#include <algorithm>

namespace wg::replay {

CellName readCellName(const Scenario &scenario, const std::string &text)
{
    const lab::Part part{text};
    const std::vector<lab::Token> tokens = lab::tokenize(part);
    const auto misspelt = [&] {
        return Error(phrase("`{}` does not name an element. Write it as in product[17] or C[3][5].", text));
    };
    if (tokens.empty() || !tokens.front().isName())
        throw misspelt();
    CellName named{{std::string(tokens.front().text)}};
    const buffer::Layout &layout = scenario.layoutOf(named.cell.array);

    std::vector<int64_t> indices;
    lab::Tokens rest = lab::Tokens(tokens).subspan(1);
    for (; !rest.empty() && rest.front() == "["; rest = rest.subspan(lab::closingBracket(rest) + 1)) {
        const size_t end = lab::closingBracket(rest);
        if (end == rest.size() || end == 1)
            throw misspelt();
        for (const lab::Tokens index : lab::splitAtCommas(rest.subspan(1, end - 1))) {
            if (index.empty())
                throw misspelt();
            try {
                indices.push_back(lab::Environment{scenario.scope()}.integer(lab::toPart(index), phrase("an index")));
            } catch (const Error &error) {
                throw Error(phrase("In `{}`: {}", text, error.what()));
            }
        }
    }
    if (indices.empty() && layout.count() != 1)
        throw misspelt();

    // One index counts through all the dimensions, as reports do.
    const std::string declared = named.cell.array + buffer::subscripts(layout.shape);
    if (indices.size() > 1 && indices.size() != layout.shape.size())
        throw Error(phrase("`{}` has {} indices, and the buffer is {}.", text, indices.size(), declared));
    for (size_t axis = 0; axis < indices.size(); ++axis) {
        const uint64_t extent = indices.size() == 1 ? layout.count() : layout.shape[axis];
        if (indices[axis] < 0 || uint64_t(indices[axis]) >= extent)
            throw Error(phrase("`{}` is outside the buffer, which is {}.", text, declared));
        named.cell.element = named.cell.element * int64_t(extent) + indices[axis];
    }
    if (rest.empty())
        return named;
    if (rest.size() < 2 || rest.front() != ".")
        throw misspelt();
    const std::string member = lab::spell(rest.subspan(1));
    const auto component = std::ranges::find(layout.type.components, member, &buffer::Component::name);
    if (component == layout.type.components.end())
        throw Error(phrase("`{}`: a {} has no number called {}.", text, layout.type.name, member));
    named.component = size_t(component - layout.type.components.begin());
    return named;
}

} // namespace wg::replay
