#include "core/course/Judgement.h"

#include "core/base/CsvField.h"

#include <QRegularExpression>
#include <QXmlStreamWriter>

#include <algorithm>

namespace wg::course {
namespace {

using run::Status;

/// XML 1.0 has no way to write most control characters.
QString xmlText(const std::string &text)
{
    static const QRegularExpression forbidden(R"([\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}])");
    return QString::fromStdString(text).replace(forbidden, QString(QChar::ReplacementCharacter));
}

void writeSuite(QXmlStreamWriter &xml, const Judgement &judgement)
{
    const auto count = [&](Status status) {
        return QString::number(std::ranges::count(judgement.cases, status, &CaseResult::status));
    };
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", xmlText(judgement.name));
    xml.writeAttribute("tests", QString::number(judgement.cases.size()));
    xml.writeAttribute("failures", count(Status::Wrong));
    xml.writeAttribute("errors", count(Status::Error));
    xml.writeAttribute("skipped", count(Status::Stopped));
    for (const CaseResult &result : judgement.cases) {
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", xmlText(judgement.name));
        xml.writeAttribute("name", xmlText(result.name));
        xml.writeAttribute("time", QString::number(result.seconds, 'f', 3));
        if (result.line > 0)
            xml.writeAttribute("line", QString::number(result.line));
        if (result.status != Status::Pass) {
            xml.writeEmptyElement(result.status == Status::Wrong   ? "failure"
                                  : result.status == Status::Error ? "error"
                                                                   : "skipped");
            xml.writeAttribute("message", xmlText(result.problem));
        }
        xml.writeEndElement();
    }
    xml.writeEndElement();
}

} // namespace

size_t Judgement::passedCount() const
{
    return size_t(std::ranges::count(cases, Status::Pass, &CaseResult::status));
}

const CaseResult *Judgement::firstFailure() const
{
    const auto found =
        std::ranges::find_if(cases, [](const CaseResult &result) { return result.status != Status::Pass; });
    return found == cases.end() ? nullptr : &*found;
}

Status Judgement::status() const
{
    const CaseResult *failure = firstFailure();
    return failure ? failure->status : Status::Pass;
}

std::string toCsv(const std::vector<Judgement> &judgements)
{
    std::string text = "\xef\xbb\xbfsubmission,status,passed,cases,first_failed_case,line,problem\r\n";
    for (const Judgement &judgement : judgements) {
        const CaseResult failure = judgement.firstFailure() ? *judgement.firstFailure() : CaseResult();
        for (const std::string &field :
             {judgement.name, std::string(name(judgement.status())), std::to_string(judgement.passedCount()),
              std::to_string(judgement.cases.size()), failure.name, failure.line ? std::to_string(failure.line) : ""})
            text += csvField(field) + ',';
        text += csvField(QString::fromStdString(failure.problem).toStdString()) + "\r\n";
    }
    return text;
}

std::string toJUnit(const std::vector<Judgement> &judgements)
{
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.writeStartDocument();
    xml.writeStartElement("testsuites");
    for (const Judgement &judgement : judgements)
        writeSuite(xml, judgement);
    xml.writeEndDocument();
    return bytes.toStdString();
}

} // namespace wg::course
