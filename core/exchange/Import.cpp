#include "core/exchange/Import.h"

#include "core/base/Phrase.h"
#include "core/exchange/Python.h"
#include "core/lab/Scope.h"
#include "core/lab/Signature.h"

#include <QStringList>
#include <fmt/core.h>

#include <algorithm>

namespace wg::exchange {
namespace {

/// Without the indentation that it had in the script.
std::string dedented(const std::string &text)
{
    QStringList lines = QString::fromStdString(text).split(u'\n');
    qsizetype indent = std::numeric_limits<qsizetype>::max();
    for (const QString &line : lines.mid(1)) {
        if (!line.trimmed().isEmpty())
            indent = std::min<qsizetype>(indent, std::ranges::find_if(line, [](QChar c) { return !c.isSpace(); }) -
                                                     line.begin());
    }
    for (qsizetype i = 1; i < lines.size(); ++i)
        lines[i].remove(0, std::min(indent, lines[i].size()));
    return lines.join(u'\n').trimmed().toStdString() + "\n";
}

std::optional<lab::Parameter> readParameter(lab::Tokens tokens, const lab::Scope &scope)
{
    lab::Parameter parameter{.spelling = lab::spell(tokens)};
    std::vector<lab::Token> words;
    int pointers = 0;
    for (const lab::Token &token : tokens) {
        pointers += token == "*" || token == "[";
        parameter.isConst |= token == "const" && pointers == 0;
        if (token.isName() && token != "const" && token != "volatile" && !token.text.starts_with("__restrict"))
            words.push_back(token);
    }
    if (words.size() < 2 || pointers > 1)
        return {};
    const std::optional<buffer::ElementType> type =
        scope.findType(lab::spell(lab::Tokens(words).first(words.size() - 1)));
    if (!type)
        return {};
    parameter.name = words.back().text;
    parameter.isPointer = pointers == 1;
    parameter.type = *type;
    return parameter;
}

/// Of the kernel of that name, or of the first. Nothing if only the compiler could read it.
std::optional<lab::Signature> readSignature(const lab::Plan &plan, const std::string &name)
{
    const lab::Part source{plan.lab->source, 0, 1, 1};
    const std::vector<lab::Token> tokens = lab::tokenize(source);
    bool inKernel = false;
    for (size_t at = 0; at + 2 < tokens.size(); ++at) {
        inKernel |= tokens[at] == "__global__";
        if (!inKernel || tokens[at + 1] != "(" || tokens[at] == "__launch_bounds__")
            continue;
        inKernel = false;
        if (!name.empty() && tokens[at] != name)
            continue;
        lab::Signature signature{std::string(tokens[at].text), {}, tokens[at].line};
        const lab::Tokens list = lab::Tokens(tokens).subspan(at + 1);
        for (const lab::Tokens item : lab::splitAtCommas(list.subspan(1, lab::closingBracket(list) - 1))) {
            const std::optional<lab::Parameter> parameter = readParameter(item, *plan.scope);
            if (!parameter)
                return {};
            signature.parameters.push_back(*parameter);
        }
        return signature;
    }
    return {};
}

std::optional<Dim3> readTuple(const PythonScript &script, lab::Tokens expression)
{
    expression = script.follow(expression);
    if (expression.size() < 3 || !expression[0].opens())
        return {};
    std::vector<uint32_t> sizes;
    for (const lab::Tokens item : lab::splitAtCommas(expression.subspan(1, expression.size() - 2))) {
        if (!item.empty())
            sizes.push_back(uint32_t(std::clamp(QString::fromStdString(script.number(item).value_or("0")).toDouble(),
                                                0.0, double(INT32_MAX))));
    }
    if (sizes.size() > 3 || std::ranges::count(sizes, 0) > 0)
        return {};
    sizes.resize(3, 1);
    return Dim3{sizes[0], sizes[1], sizes[2]};
}

/// The first call of the kernel's variable, or of a call's result. PyCUDA names the sizes; CuPy puts them first.
lab::KnownSizes readSizes(const PythonScript &script, std::string_view variable, bool isCupy)
{
    for (const PythonScript::Call &call : script.calls({variable, "prepared_call", ")"})) {
        const bool isPositional = isCupy || *call.function == "prepared_call";
        const lab::Tokens grid = call.argument("grid", isPositional ? 0 : SIZE_MAX);
        const lab::Tokens block = call.argument("block", isPositional ? 1 : SIZE_MAX);
        if (!block.empty())
            return {grid.empty() ? Dim3() : readTuple(script, grid), readTuple(script, block)};
    }
    return {};
}

} // namespace

bool isScript(std::string_view path)
{
    return QString::fromUtf8(path.data(), qsizetype(path.size())).endsWith(".py", Qt::CaseInsensitive);
}

std::string importScript(std::string_view text)
{
    const std::string plain = QByteArray(text.data(), qsizetype(text.size())).replace("\r\n", "\n").toStdString();
    const PythonScript script(plain);
    const std::vector<PythonScript::Call> modules =
        script.calls({"SourceModule", "DynamicSourceModule", "RawKernel", "RawModule"});
    if (modules.empty())
        throw Error(phrase("this script has no PyCUDA `SourceModule`, and no CuPy `RawKernel` or `RawModule`"));
    const PythonScript::Call &module = modules[0];
    const bool isCupy = module.function->text.starts_with("Raw");
    const lab::Tokens code = module.argument(isCupy ? "code" : "source", 0);
    if (code.empty())
        throw lab::errorAt(*module.function, phrase("this call is given no kernel text"));
    const std::string source = dedented(script.text(code));

    const std::vector<PythonScript::Call> lookups =
        *module.function == "RawKernel" ? std::vector{module} : script.calls({"get_function"});
    const lab::Tokens nameArgument =
        lookups.empty() ? lab::Tokens() : script.follow(lookups[0].argument("name", *module.function == "RawKernel"));
    const bool isNamed = nameArgument.size() == 1 && nameArgument[0].kind == lab::Token::Kind::String;

    std::string head;
    const lab::Tokens options =
        script.follow(module.argument("options", *module.function == "RawKernel" ? 2 : SIZE_MAX));
    for (const lab::Token &option : options) {
        if (option.kind == lab::Token::Kind::String)
            head +=
                "//@ options " + QString::fromStdString(script.text({&option, 1})).simplified().toStdString() + "\n";
    }
    const lab::Plan plan = lab::resolve(lab::parse(head + source), {.readsFiles = false});
    const std::optional<lab::Signature> signature = readSignature(plan, isNamed ? script.text(nameArgument) : "");
    if (!signature || !plan.launches.empty())
        return head + source;

    const lab::Proposal proposal = lab::propose(
        plan, *signature, lookups.empty() ? lab::KnownSizes() : readSizes(script, script.receiver(lookups[0]), isCupy));
    std::string notes =
        "// " + phrase("The kernel of a {} script. Its launch assumes this:", isCupy ? "CuPy" : "PyCUDA") + "\n";
    for (const std::string &assumption : proposal.assumptions)
        notes += fmt::format("//   {}\n", assumption);
    for (const lab::DirectiveBody &directive : proposal.directives)
        head += fmt::format("//@ {}\n", lab::toText(directive));
    return notes + head + "\n" + source;
}

} // namespace wg::exchange
