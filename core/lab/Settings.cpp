#include "core/base/Phrase.h"
#include "core/lab/Arithmetic.h"
#include "core/lab/Plan.h"
#include "core/lab/Rewrite.h"

#include <algorithm>
#include <cmath>

namespace wg::lab {
namespace {

/// The new value keeps the old one's type where it can: `1 / SCALE` must not turn into a division of integers.
TextEdit redefine(const Symbol &symbol, const buffer::Number &number)
{
    using buffer::Scalar;
    if (symbol.definition.empty())
        throw Error(phrase("it is an enumerator without a value of its own"));
    const double real = buffer::toDouble(number);
    const Scalar type = symbol.value ? commonType(*symbol.value, *symbol.value) : Scalar::I32;
    Value value{number, real != std::trunc(real) || !fits(Scalar::I64, number) ? Scalar::F64 : Scalar::I64};
    if (isFloat(type) || (!isFloat(value.type) && fits(type, number)))
        value.type = type;
    else if (symbol.kind == Symbol::Kind::SourceConstant)
        throw Error(phrase("its type, `{}`, cannot hold that", buffer::name(type)));
    if (symbol.kind == Symbol::Kind::Const && value.type == Scalar::I64 && fits(Scalar::I32, number))
        value.type = Scalar::I32;

    TextEdit edit{symbol.definition.offset, symbol.definition.text.size(), writeLiteral(convert(value, value.type))};
    for (auto lines = std::ranges::count(symbol.definition.text, '\n'); lines > 0; --lines)
        edit.text += symbol.kind == Symbol::Kind::Macro ? " \\\n" : "\n";
    return edit;
}

std::string applySetting(const std::string &source, const Setting &setting)
{
    const Plan plan = resolve(parse(source), {.readsFiles = false});
    const Symbol *symbol = plan.scope->find(setting.name);
    if (!symbol && plan.scope->unread.contains(setting.name))
        return source; // Its directive has a mistake, which is the thing to report.
    if (!symbol || symbol->kind == Symbol::Kind::Buffer)
        throw Error(phrase("there is no const, numeric #define or constant of that name{}",
                           didYouMean(setting.name, plan.scope->names())));
    const buffer::Number number = evaluate(plan, setting.value);
    std::vector<TextEdit> edits{redefine(*symbol, number)};
    if (const auto hidden = plan.scope->hidden.find(setting.name); hidden != plan.scope->hidden.end())
        edits.push_back(redefine(hidden->second, number));
    std::ranges::sort(edits, std::greater(), &TextEdit::offset);
    std::string result = source;
    for (const TextEdit &edit : edits)
        result = applyEdit(std::move(result), edit);
    return result;
}

} // namespace

std::string applySettings(const std::string &source, const std::vector<Setting> &settings)
{
    std::string result = source;
    for (const Setting &setting : settings) {
        try {
            result = applySetting(result, setting);
        } catch (const Error &error) {
            throw Error(phrase("cannot set `{}` to `{}`: {}", setting.name, setting.value, error.what()));
        }
    }
    return result;
}

} // namespace wg::lab
