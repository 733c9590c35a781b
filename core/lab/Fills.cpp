#include "core/lab/Fills.h"

#include "core/base/Phrase.h"
#include "core/buffer/DataFile.h"
#include "core/lab/Arithmetic.h"

#include <QDir>

#include <algorithm>

namespace wg::lab {
namespace {

using buffer::Fill;

buffer::Shape evaluateShape(const Environment &environment, const BufferDirective &directive, uint32_t elementBytes)
{
    if (directive.dimensions.size() > buffer::maxDimensions)
        throw errorAt(directive.dimensions[buffer::maxDimensions], phrase("a buffer has at most four dimensions"));
    buffer::Shape shape;
    double bytes = std::max(elementBytes, 1u);
    for (const Part &dimension : directive.dimensions) {
        if (dimension.empty())
            throw errorAt(
                dimension,
                phrase("this dimension needs a size; only a single `[]` takes its shape from a file or a list"));
        shape.push_back(environment.integer(dimension, phrase("the size of a dimension"), 1));
        bytes *= double(shape.back());
    }
    if (bytes > 0x1p56)
        throw errorAt(directive.name,
                      phrase("`{}` would take {:.3g} bytes, more than any device has", directive.name.text, bytes));
    return shape;
}

void requireFit(const Part &place, const buffer::Number &number, buffer::Scalar scalar)
{
    if (!fits(scalar, number))
        throw errorAt(place, phrase("{} does not fit in `{}`", buffer::format(number), buffer::name(scalar)));
}

Fill randomFill(const Environment &environment, Tokens tokens, const buffer::ElementType &type)
{
    const Token &name = tokens[0];
    const std::vector<Tokens> arguments = callArguments(tokens).value_or(std::vector<Tokens>());
    if (arguments.size() != (name == "randint" ? 3 : 1) || std::ranges::count_if(arguments, &Tokens::empty) > 0) {
        throw errorAt(name, phrase("the form is `{}`, where the seed is any integer",
                                   std::ranges::find(fillKeywords(), name.text, &Keyword::name)->form));
    }
    Fill fill{name == "rand" ? Fill::Kind::Rand : name == "randn" ? Fill::Kind::Randn : Fill::Kind::Randint};
    fill.seed = uint64_t(environment.integer(toPart(arguments.back()), phrase("the seed")));
    if (fill.kind != Fill::Kind::Randint) {
        if (type.bytes > 0 && std::ranges::none_of(type.components, buffer::isFloat, &buffer::Component::scalar))
            throw errorAt(name, phrase("`{}` gives fractions, which `{}` cannot hold; use `randint(LOW, HIGH, SEED)`",
                                       name.text, type.name));
        return fill;
    }
    fill.low = environment.integer(toPart(arguments[0]), "LOW", INT64_MIN, INT64_MAX - 1);
    fill.high = environment.integer(toPart(arguments[1]), phrase("HIGH, which is excluded,"), fill.low + 1);
    for (const buffer::Component &component : type.components) {
        requireFit(toPart(arguments[0]), fill.low, component.scalar);
        requireFit(toPart(arguments[1]), fill.high - 1, component.scalar);
    }
    return fill;
}

/// Nothing if it takes the compiler.
std::optional<Fill> plainFill(const Environment &environment, Tokens tokens, const Buffer &buffer)
{
    const Token &first = tokens[0];
    const bool isAlone = tokens.size() == 1 || (tokens.size() == 3 && tokens[1] == "(");
    if (isAlone && (first == "zeros" || first == "ones"))
        return Fill{.kind = Fill::Kind::Constant, .values = {int64_t{first == "ones"}}};
    if (isAlone && first == "iota")
        return Fill{Fill::Kind::Iota};
    for (size_t at = 0; at < tokens.size(); ++at) {
        const Token &token = tokens[at];
        if ((token != "rand" && token != "randn" && token != "randint") || environment.scope.find(token.text))
            continue;
        if (at > 0 || (tokens.size() > 1 && !callArguments(tokens)))
            throw errorAt(token, phrase("`{}` is a whole fill; give it a buffer of its own, and use that buffer here",
                                        token.text));
        return randomFill(environment, tokens, buffer.layout.type);
    }
    if (tokens.size() == (first == "-" ? 2 : 1) && tokens.back().kind == Token::Kind::Number)
        return Fill{.kind = Fill::Kind::Constant,
                    .values = {Environment{environment.scope, {}, true}.evaluate(tokens).number}};

    const auto isIndex = [&](const Token &token) {
        const size_t axis = token.text.size() == 1 ? size_t(token.text[0] - 'i') : buffer::maxDimensions;
        return axis < buffer.layout.shape.size() && token.isName();
    };
    if (first == "{" && environment.isList(tokens) && std::ranges::none_of(tokens, isIndex))
        return Fill{.kind = Fill::Kind::List, .values = environment.list(tokens)};

    const Scope &scope = environment.scope;
    if (isAlone && first.isName() && !isIndex(first) && !scope.find(first.text) &&
        !scope.declared.contains(first.text)) {
        std::vector<std::string> fills;
        for (const Keyword &keyword : fillKeywords())
            fills.emplace_back(keyword.name);
        if (const std::string suggestion = didYouMean(first.text, fills); !suggestion.empty())
            throw errorAt(first, phrase("`{}` is not a fill{}", first.text, suggestion));
    }
    return {};
}

} // namespace

std::optional<std::string> filePath(const Part &part, const Context &context)
{
    const std::vector<Token> tokens = tokenize(part);
    if (tokens.size() < 2 || tokens[0] != "file" || tokens[1] != "(")
        return {};
    if (tokens.size() != 4 || !tokens[2].text.starts_with('"') || tokens[2].text.size() == 2)
        throw errorAt(tokens[0], phrase("the form is `file(\"PATH\")`, with nothing around it"));
    // A backslash separates folders, singly or doubled, so that a lab written on Windows opens anywhere.
    const std::string_view quoted = tokens[2].text.substr(1, tokens[2].text.size() - 2);
    const QString path = QString::fromUtf8(quoted.data(), qsizetype(quoted.size()))
                             .replace("\\\"", "\"")
                             .replace("\\\\", "/")
                             .replace(u'\\', u'/');
    if (const auto copy = context.fileCopies.find(path.toStdString()); copy != context.fileCopies.end())
        return copy->second;
    return QDir(QString::fromStdString(context.folder)).filePath(path).toStdString();
}

void resolveContents(const Environment &environment, const Context &context, const BufferDirective &directive,
                     Buffer &buffer)
{
    buffer::Layout &layout = buffer.layout;
    const std::optional<std::string> path = filePath(directive.fill, context);
    const bool takesShape = directive.dimensions.size() == 1 && directive.dimensions[0].empty() &&
                            (path || directive.fill.text.starts_with('{'));
    if (path) {
        buffer.source = Buffer::Source::File;
        buffer.path = *path;
    }
    if (!takesShape)
        layout.shape = evaluateShape(environment, directive, layout.type.bytes);
    else if (path && context.readsFiles && layout.type.bytes > 0)
        layout.shape = placeErrorsAt(directive.fill, [&] { return buffer::readShape(*path, layout.type); });
    if (path || directive.fill.empty())
        return;

    const std::optional<Fill> fill = plainFill(environment, tokenize(directive.fill), buffer);
    buffer.source = fill ? Buffer::Source::Fill : Buffer::Source::Helper;
    buffer.fill = fill.value_or(Fill());
    const size_t components = layout.type.components.size();
    if (takesShape && buffer.fill.values.empty())
        throw errorAt(directive.fill, phrase("`[]` takes its size from a list of numbers, and this is none"));
    if (buffer.fill.kind != Fill::Kind::List || components == 0)
        return;
    const size_t count = buffer.fill.values.size();
    if (takesShape)
        layout.shape = {(count + components - 1) / components};
    // C pads each short row, which a flat list cannot tell from a short end.
    const bool isNested = std::ranges::count(directive.fill.text, '{') > 1;
    if (count > layout.count() * components || (isNested && count < layout.count() * components)) {
        throw errorAt(directive.fill, phrase("the list has {} numbers, but `{}{}` holds {}", count, buffer.name,
                                             buffer::subscripts(layout.shape), layout.count() * components));
    }
}

} // namespace wg::lab
