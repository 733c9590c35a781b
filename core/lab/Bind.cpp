#include "core/base/Phrase.h"
#include "core/lab/Scope.h"
#include "core/lab/Signature.h"

#include <algorithm>
#include <cmath>

namespace wg::lab {
namespace {

/// Types that differ only in spelling, such as `size_t` and `unsigned long long`, count as one.
bool pointsTo(const buffer::ElementType &pointee, const buffer::ElementType &element)
{
    const auto sameField = [](const buffer::Component &a, const buffer::Component &b) {
        return a.scalar == b.scalar && a.offset == b.offset;
    };
    const auto isOwnStruct = [](const buffer::ElementType &type) {
        return type.isStruct && !buffer::builtinType(type.name);
    };
    if (pointee.bytes == 0)
        return true;
    if (isOwnStruct(pointee) || isOwnStruct(element))
        return pointee.name == element.name;
    return pointee.bytes == element.bytes && std::ranges::equal(pointee.components, element.components, sameField);
}

class Binder
{
public:
    Binder(const Plan &plan, const Signature &signature, std::vector<Diagnostic> *warnings)
        : m_plan(plan), m_signature(signature), m_warnings(warnings)
    {}

    BoundArgument bind(const Argument &argument, const Parameter &parameter) const
    {
        if (parameter.isPointer)
            return bindPointer(argument, parameter);
        if (argument.kind == Argument::Kind::Buffer || argument.kind == Argument::Kind::Null)
            throw refusal(argument, parameter,
                          argument.kind == Argument::Kind::Buffer ? phrase("a buffer") : phrase("a pointer"));
        const std::vector<buffer::Component> &components = parameter.type.components;
        const std::vector<buffer::Number> numbers =
            argument.kind == Argument::Kind::List ? argument.list : std::vector{argument.number};
        if (numbers.size() != components.size()) {
            const std::string given = numbers.size() == 1 ? phrase("one number") : phrase("{} numbers", numbers.size());
            if (components.size() <= 1)
                throw refusal(argument, parameter, given);
            throw refusal(argument.part, phrase("`{}` is {}, but the parameter is `{}`; give its {} numbers in braces",
                                                argument.part.text, given, declaration(parameter), components.size()));
        }
        BoundArgument bound{.bytes = std::vector<std::byte>(parameter.type.bytes)};
        for (size_t i = 0; i < numbers.size(); ++i)
            convert(argument, parameter, numbers[i], components[i].scalar, bound.bytes.data() + components[i].offset);
        for (const Argument &pointer : argument.pointers) {
            const buffer::Component &field = components[pointer.field];
            if (field.scalar != buffer::Scalar::U64 || buffer::builtinType(parameter.type.name))
                throw refusal(pointer.part, phrase("`{}` is a buffer, but the field `{}` of `{}` is a number",
                                                   pointer.part.text, field.name, declaration(parameter)));
            bound.pointers.push_back({pointer.buffer, bindPointer(pointer, {}).byteOffset, field.offset});
        }
        return bound;
    }

    Error refusal(const Part &place, const std::string &message) const
    {
        std::string list;
        for (const Parameter &parameter : m_signature.parameters)
            list.append(list.empty() ? "" : ", ").append(declaration(parameter));
        return Error(Diagnostic{Severity::Error,
                                {},
                                place.line,
                                place.column,
                                message,
                                {phrase("the kernel is `{}({})`", m_signature.name, list)}});
    }

private:
    static std::string declaration(const Parameter &parameter)
    {
        std::string text = parameter.spelling;
        if (const size_t star = text.find("(*)"); star != text.npos)
            return text.insert(star + 2, parameter.name);
        return text + (text.ends_with('*') || parameter.name.empty() ? "" : " ") + parameter.name;
    }

    Error refusal(const Argument &argument, const Parameter &parameter, std::string_view what) const
    {
        return refusal(argument.part, phrase("`{}` is {}, but the parameter is `{}`", argument.part.text, what,
                                             declaration(parameter)));
    }

    void warn(const Argument &argument, const std::string &message) const
    {
        if (m_warnings && std::ranges::none_of(*m_warnings, [&](const Diagnostic &other) {
                return other.line == argument.part.line && other.column == argument.part.column;
            }))
            m_warnings->push_back(warningAt(argument.part, message));
    }

    void convert(const Argument &argument, const Parameter &parameter, const buffer::Number &number,
                 buffer::Scalar scalar, std::byte *to) const
    {
        buffer::store(scalar, to, number);
        const bool isReal = std::holds_alternative<double>(number);
        if (isReal && !fits(scalar, number))
            throw refusal(argument.part, phrase("`{}` is {}, but the parameter is `{}`, which cannot hold that",
                                                argument.part.text, buffer::format(number), declaration(parameter)));
        const double value = buffer::toDouble(number);
        // -1 for an unsigned mask means what it says.
        if ((!fits(scalar, number) && value != -1) || (!isFloat(scalar) && value != std::trunc(value)))
            warn(argument, phrase("{} becomes {} as `{}`", buffer::format(number), buffer::format(scalar, to),
                                  declaration(parameter)));
    }

    BoundArgument bindPointer(const Argument &argument, const Parameter &parameter) const
    {
        if (argument.kind == Argument::Kind::Null || argument.part.text == "0")
            return {.bytes = std::vector<std::byte>(sizeof(uint64_t))};
        if (argument.kind != Argument::Kind::Buffer)
            throw refusal(argument.part, phrase("`{}` is a number, but the parameter is `{}`; it takes a buffer",
                                                argument.part.text, declaration(parameter)));
        const Buffer &buffer = m_plan.buffers[argument.buffer];
        if (!argument.cast.empty()) {
            const std::optional<buffer::ElementType> cast = m_plan.scope->findType(argument.cast);
            if (cast && !pointsTo(parameter.type, *cast))
                throw refusal(argument, parameter, phrase("a `{} *`", argument.cast));
        } else if (!pointsTo(parameter.type, buffer.layout.type)) {
            throw refusal(argument, parameter, phrase("a buffer of `{}`", buffer.layout.type.name));
        } else if (const buffer::Shape &shape = buffer.layout.shape;
                   !parameter.rowShape.empty() && shape.size() > 1 && shape.back() != parameter.rowShape.back()) {
            throw refusal(argument, parameter, phrase("a buffer of shape {}", buffer::subscripts(shape)));
        }
        if (argument.offset < 0 || uint64_t(argument.offset) > buffer.layout.count())
            warn(argument, phrase("this points outside `{}`: the offset is {}, and it has {} elements", buffer.name,
                                  argument.offset, buffer.layout.count()));
        return {argument.buffer, int64_t(uint64_t(argument.offset) * buffer.layout.type.bytes)};
    }

    const Plan &m_plan;
    const Signature &m_signature;
    std::vector<Diagnostic> *m_warnings;
};

} // namespace

std::vector<BoundArgument> bind(const Plan &plan, const Launch &launch, const Signature &signature,
                                std::vector<Diagnostic> *warnings)
{
    const Binder binder(plan, signature, warnings);
    const size_t given = launch.arguments.size();
    const size_t wanted = signature.parameters.size();
    const std::span<const DefaultArgument> defaults = plan.scope->defaultsOf(signature);
    if (given > wanted || (given < wanted && (defaults.empty() || defaults[given].text.empty()))) {
        throw binder.refusal(
            Part{.line = launch.line, .column = given > wanted ? launch.arguments[wanted].part.column : launch.column},
            wanted == 1 ? phrase("`{}` takes 1 argument, but the launch gives {}", signature.name, given)
                        : phrase("`{}` takes {} arguments, but the launch gives {}", signature.name, wanted, given));
    }
    std::vector<BoundArgument> bound;
    bound.reserve(wanted);
    for (size_t i = 0; i < wanted; ++i) {
        if (i >= given && !defaults[i].value)
            throw binder.refusal(Part{.line = launch.line, .column = launch.column},
                                 phrase("a directive cannot work out `{}`, the default of `{}`; give that argument",
                                        defaults[i].text, signature.parameters[i].name));
        bound.push_back(binder.bind(i < given ? launch.arguments[i] : *defaults[i].value, signature.parameters[i]));
    }
    return bound;
}

} // namespace wg::lab
