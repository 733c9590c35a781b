#include "core/course/Case.h"

#include "core/base/FirstError.h"
#include "core/base/Phrase.h"
#include "core/compile/Source.h"
#include "core/lab/Arithmetic.h"
#include "core/lab/Rewrite.h"

#include <QFile>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace wg::course {
namespace {

template <class... Bodies>
bool isOneOf(const lab::Directive &directive)
{
    return (directive.as<Bodies>() || ...);
}

bool isStep(const lab::Directive &directive)
{
    return isOneOf<lab::LaunchDirective, lab::RepeatDirective, lab::EndDirective, lab::SwapDirective>(directive);
}

std::string lineOf(const lab::DirectiveBody &body)
{
    return "//@ " + lab::toText(body) + '\n';
}

/// Makes plain comments of all directives, the unreadable ones too.
std::string disarmed(const std::string &source)
{
    std::string result = source;
    lab::Lexer lexer(source);
    while (const std::optional<lab::Token> token = lexer.next()) {
        if (token->text.starts_with("//@"))
            result[token->offset + 2] = ' ';
    }
    return result;
}

std::set<std::string> namesInDirectives(const lab::Lab &lab)
{
    std::set<std::string> names;
    for (const lab::Directive &directive : lab.directives) {
        for (const lab::Token &token : lab::tokenize(directive.whole))
            names.emplace(token.text);
    }
    return names;
}

/// Gives the `file("...")` that reads them back.
lab::Part storeValues(const run::Values &values, const QString &path)
{
    QFile file(path);
    const auto bytes = qint64(values->size());
    if (!file.open(QIODevice::WriteOnly) ||
        file.write(reinterpret_cast<const char *>(values->data()), bytes) != bytes || !file.flush())
        throw Error(phrase("The assignment's values cannot be kept in {}: {}", path.toStdString(),
                           file.errorString().toStdString()));
    return {lab::fileExpression(path.toStdString())};
}

lab::Plan planOf(const std::string &source, const lab::Context &context = {.readsFiles = false})
{
    lab::Plan plan = lab::resolve(lab::parse(source), context);
    throwFirstError(plan.diagnostics);
    return plan;
}

} // namespace

Case::Case(run::Request assignment, const std::vector<lab::Setting> &settings)
    : m_assignment(std::move(assignment)), m_settings(std::exchange(m_assignment.settings, {}))
{
    m_settings.insert(m_settings.end(), settings.begin(), settings.end());
    m_plan = planOf(lab::applySettings(compile::decodeSource(m_assignment.source), m_settings));
    for (const lab::Setting &setting : settings)
        m_name += fmt::format("{}{} = {}", m_name.empty() ? "" : ", ", setting.name, setting.value);
    if (m_name.empty())
        m_name = phrase("the values as written");
}

std::vector<Case> Case::of(const run::Request &assignment)
{
    std::vector<Case> cases{Case(assignment, {})};
    const lab::Plan plan = cases.front().m_plan;
    if (plan.launches.empty())
        throw Error(phrase("The assignment has no //@ launch line, so it does not say which kernel to run."));
    if (plan.expectations.empty() && plan.hostCalls.empty())
        throw Error(phrase("The assignment has no //@ expect or //@ host line, so every submission would pass."));
    for (const lab::Case &values : plan.cases) {
        try {
            cases.push_back(Case(assignment, values.settings));
        } catch (const Error &error) {
            throw Error(error.what(), values.line);
        }
    }
    return cases;
}

run::Request Case::referenceRequest() const
{
    run::Request request = m_assignment;
    request.source = m_plan.lab->source;
    for (const lab::Directive &directive : m_plan.lab->directives) {
        if (isStep(directive) || directive.as<lab::BudgetDirective>())
            request.source[request.source.rfind('@', directive.whole.offset)] = ' ';
    }
    request.source += "\n\n__global__ void wg_idle() {}\n//@ launch wg_idle<<<1, 1>>>()\n";
    request.device = "cpu";
    request.checks = run::Checks::Off;
    request.delivery = run::Delivery::Shared;
    request.timeoutSeconds.reset();
    return request;
}

void Case::keepReference(const run::Report &report, const QDir &folder)
{
    throwFirstError(report.compilation.diagnostics);
    if (!report.findings.empty())
        throw Error(report.findings.front().message, report.findings.front().line);
    // Without a C++ compiler a run only warns, at the first host line, and compares the rest.
    if (!m_plan.hostCalls.empty() && !report.timings.host) {
        for (const Diagnostic &diagnostic : report.compilation.diagnostics) {
            if (diagnostic.line == m_plan.hostCalls[0].line)
                throw Error(diagnostic.message, diagnostic.line);
        }
    }
    if (std::ranges::none_of(report.buffers, [](const run::Buffer &buffer) { return buffer.host != nullptr; }))
        throw Error(phrase("The assignment's host function changes no buffer, so every submission would pass."));

    // With the shapes of files and the sizes of structs, every constant has its value.
    const std::string courseFolder = QFileInfo(QString::fromStdString(m_assignment.path)).path().toStdString();
    const lab::Plan plan = planOf(m_plan.lab->source, {courseFolder, report.compilation.types});
    m_headers = report.compilation.headers;
    const std::set<std::string> named = namesInDirectives(*plan.lab);
    for (const auto &[name, symbol] : plan.scope->symbols) {
        const bool isSet = std::ranges::count(m_settings, name, &lab::Setting::name) > 0;
        if (!symbol.value || (symbol.isInSource() && !isSet && !named.contains(name)))
            continue;
        const std::string value = lab::writeLiteral(*symbol.value);
        m_directives += lineOf(lab::ConstDirective{{name}, {value}});
        if (symbol.isInSource() || (isSet && plan.scope->hidden.contains(name)))
            m_sourceConstants.push_back({name, value});
    }
    folder.mkpath(".");
    for (size_t index = 0; index < report.buffers.size(); ++index) {
        const run::Buffer &buffer = report.buffers[index];
        const QString stem = folder.filePath(QString::number(index));
        const lab::Directive &declared = plan.lab->directives[plan.buffers[index].directive];
        lab::BufferDirective directive{declared.as<lab::BufferDirective>()->type, {buffer.name}};
        for (const uint64_t extent : buffer.layout.shape)
            directive.dimensions.push_back({std::to_string(extent)});
        if (buffer.before)
            directive.fill = storeValues(buffer.before, stem + "-before.bin");
        m_directives += lineOf(directive);
        if (buffer.host)
            m_directives += lineOf(lab::ExpectDirective{{buffer.name}, {}, storeValues(buffer.host, stem + ".bin")});
    }
    for (const lab::Directive &directive : plan.lab->directives) {
        if (isStep(directive) ||
            isOneOf<lab::ToleranceDirective, lab::OptionsDirective, lab::BudgetDirective>(directive))
            m_directives += lineOf(directive.body);
    }
    if (!m_headers.empty())
        m_directives += lineOf(lab::OptionsDirective{{"-I\"" + courseFolder + '"'}});
}

run::Request Case::submissionRequest(std::string_view source, const std::string &path) const
{
    run::Request request = m_assignment;
    request.source = disarmed(compile::decodeSource(source)) + "\n\n" + m_directives;
    request.path = path;
    request.settings = m_sourceConstants;
    request.delivery = run::Delivery::None;
    request.runsHostCode = false;
    return request;
}

} // namespace wg::course
