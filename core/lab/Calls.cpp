#include "core/lab/Calls.h"

#include "core/base/Phrase.h"

#include <algorithm>

namespace wg::lab {
namespace {

/// Beyond any memory, and small enough to multiply by an element's size.
constexpr int64_t maxOffset = int64_t{1} << 44;

/// `a`, `a + 8`, `&a[2][3]`, or the row `a[2]`.
void readBufferArgument(const Environment &environment, Tokens tokens, Argument &argument)
{
    const bool takesAddress = tokens[0] == "&";
    const Token &name = tokens[takesAddress];
    argument.kind = Argument::Kind::Buffer;
    argument.buffer = environment.scope.requireBuffer(toPart({&name, 1}));
    const buffer::Shape &shape = environment.scope.find(name.text)->layout.shape;
    tokens = tokens.subspan(takesAddress + 1);
    size_t axis = 0;
    for (; !tokens.empty() && tokens[0] == "["; ++axis) {
        if (shape.empty())
            throw Unsettled();
        const size_t close = closingBracket(tokens);
        if (axis == shape.size() || close == 1)
            throw errorAt(tokens[0],
                          phrase("this subscript does not fit `{}{}`", name.text, buffer::subscripts(shape)));
        const int64_t index =
            environment.integer(toPart(tokens.subspan(1, close - 1)), phrase("the subscript"), 0, int64_t(shape[axis]));
        argument.offset += index * int64_t(buffer::elementCount(shape) /
                                           buffer::elementCount({shape.begin(), shape.begin() + axis + 1}));
        tokens = tokens.subspan(close + 1);
    }
    if (axis > 0 && axis == shape.size() && !takesAddress)
        throw errorAt(name, phrase("an element of `{}` cannot be passed by value; for its address write `&` before it",
                                   name.text));
    if (tokens.empty())
        return;
    if (tokens[0] != "+" && tokens[0] != "-")
        throw errorAt(tokens[0], phrase("expected `+` and an offset after the buffer `{}`, but found `{}`", name.text,
                                        tokens[0].text));
    argument.offset += environment.integer(toPart(tokens), phrase("the offset"), -maxOffset, maxOffset);
}

Argument evaluateArgument(const Environment &environment, const Part &part)
{
    Argument argument{.part = part};
    const std::vector<Token> all = tokenize(part);
    Tokens tokens = all;
    const size_t close = closingBracket(tokens);
    const bool isCast = tokens[0] == "(" && close > 2 && close + 1 < tokens.size() && tokens[close - 1] == "*";
    if (isCast) {
        argument.cast = spell(tokens.subspan(1, close - 2).subspan(tokens[1] == "const"));
        tokens = tokens.subspan(close + 1);
        const bool isBareAddress = tokens[0] == "&" && (tokens.size() == 2 || tokens.back() == "]");
        if (closingBracket(tokens) + 1 != tokens.size() && !isBareAddress)
            throw errorAt(tokens[0], phrase("after a cast, put the buffer and its offset in parentheses"));
    }
    if (tokens.size() > 2 && tokens[0] == "(" && closingBracket(tokens) + 1 == tokens.size())
        tokens = tokens.subspan(1, tokens.size() - 2);

    const auto namesBuffer = [&](Tokens item) {
        return (item.size() > 1 && item[0] == "&") || environment.scope.findBuffer(item[0].text);
    };
    if (namesBuffer(tokens)) {
        readBufferArgument(environment, tokens, argument);
    } else if (tokens.size() == 1 && (tokens[0] == "nullptr" || tokens[0] == "NULL" || (isCast && tokens[0] == "0"))) {
        argument.kind = Argument::Kind::Null;
    } else if (environment.isList(tokens)) {
        argument.kind = Argument::Kind::List;
        argument.list = environment.list(tokens, [&](Tokens item, size_t field) {
            if (namesBuffer(item))
                readBufferArgument(environment, item,
                                   argument.pointers.emplace_back(Argument{.part = toPart(item), .field = field}));
            return namesBuffer(item) || (item.size() == 1 && item[0] == "nullptr");
        });
    } else {
        argument.number = environment.evaluate(tokens).number;
    }
    return argument;
}

Dim3 evaluateExtent(const Environment &environment, const std::vector<Part> &axes, std::string_view what)
{
    uint32_t sizes[] = {1, 1, 1};
    for (size_t axis = 0; axis < axes.size(); ++axis)
        sizes[axis] = uint32_t(environment.integer(axes[axis], what, INT64_C(0), UINT32_MAX));
    return {sizes[0], sizes[1], sizes[2]};
}

} // namespace

std::string calledName(const Environment &environment, const Part &name)
{
    const std::vector<Token> tokens = tokenize(name);
    std::string text;
    size_t copied = 0;
    bool inArguments = false;
    for (size_t at = 0; at < tokens.size(); ++at) {
        const Token &token = tokens[at];
        inArguments |= token == "<" && at > 0;
        if (!inArguments && (token.isName() ? at > 0 && tokens[at - 1] != "::" : token != "::"))
            throw errorAt(token, phrase("`{}` cannot be part of a function's name", token.text));
        if (!inArguments || tokens[at - 1] == "::")
            continue;
        if (environment.findCounter(token.text))
            throw errorAt(token,
                          phrase("the counter `{}` cannot be a template argument; pass it as a parameter", token.text));
        const Symbol *symbol = environment.scope.find(token.text);
        if (symbol && symbol->kind == Symbol::Kind::Const) {
            const size_t start = token.offset - name.offset;
            text.append(name.text, copied, start - copied)
                .append(buffer::format(environment.evaluate({&token, 1}).number));
            copied = start + token.text.size();
        }
    }
    return text.append(name.text, copied);
}

std::vector<Argument> evaluateArguments(const Environment &environment, const std::vector<Part> &arguments)
{
    std::vector<Argument> values;
    values.reserve(arguments.size());
    for (const Part &part : arguments)
        values.push_back(evaluateArgument(environment, part));
    return values;
}

void evaluateLaunch(const Environment &environment, const LaunchDirective &directive, Launch &launch)
{
    launch.grid = evaluateExtent(environment, directive.grid, phrase("the size of the grid"));
    launch.block = evaluateExtent(environment, directive.block, phrase("the size of the block"));
    if (!directive.sharedBytes.empty())
        launch.sharedBytes = environment.integer(directive.sharedBytes, phrase("the number of shared bytes"), 0);
    launch.arguments = evaluateArguments(environment, directive.arguments);
    launch.isSettled = true;
}

size_t matchingEnd(const std::vector<Directive> &directives, size_t repeat)
{
    for (int depth = 1; depth > 0 && ++repeat < directives.size();)
        depth +=
            (directives[repeat].as<RepeatDirective>() != nullptr) - (directives[repeat].as<EndDirective>() != nullptr);
    return repeat;
}

int64_t evaluateCount(const Environment &environment, const RepeatDirective &repeat)
{
    return environment.integer(repeat.count, phrase("the count of a repeat"), 0);
}

} // namespace wg::lab
