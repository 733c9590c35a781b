#include "core/compile/Log.h"

#include <QRegularExpression>

namespace wg::compile {
namespace {

Severity severityNamed(const QString &word)
{
    return word == "warning" ? Severity::Warning : word == "remark" ? Severity::Note : Severity::Error;
}

class LogParser
{
public:
    Log parse(std::string_view text)
    {
        const QStringList lines = QString::fromUtf8(QByteArrayView(text)).remove(QChar(0)).split('\n');
        for (qsizetype at = 0; at < lines.size(); ++at) {
            // The echo of a source line may look like anything, so it is known by the caret under it.
            if (m_entry && at + 1 < lines.size() && lines[at + 1].trimmed() == "^") {
                m_entry->sourceLine = lines[at].toStdString();
                m_entry->diagnostic.column = int(std::max<qsizetype>(lines[++at].indexOf('^') - 1, 1));
            } else if (!lines[at].trimmed().isEmpty()) {
                parseLine(lines[at]);
            }
        }
        return std::move(m_log);
    }

private:
    void add(Severity severity, const QString &message, const QString &file = {}, int line = 0)
    {
        m_entry = &m_log.entries.emplace_back();
        m_entry->diagnostic = {severity, file.toStdString(), line, 0, message.trimmed().toStdString()};
    }

    void parseLine(const QString &line)
    {
        static const QRegularExpression placed(
            R"(^(?:warning: |error: )?(\S.*?)\((\d+)\): (?:catastrophic |internal )?([Ee]rror|[Ww]arning|remark)(?: #\S+)?: (.*))");
        static const QRegularExpression unplaced(
            R"(^(?:ptxas .*?|nvrtc: |At end of source: |: |Command-line |Catastrophic )?([Ee]rror|fatal|[Ww]arning)(?: #\S+)? *: (.*))");
        static const QRegularExpression note(R"(^(?:Note #\S+:| ) *(\S.*))");
        if (line.startsWith("ptxas info") || line.startsWith("ptxas   ")) {
            parseResources(line);
        } else if (const auto match = placed.match(line); match.hasMatch()) {
            add(severityNamed(match.captured(3).toLower()), match.captured(4), match.captured(1),
                match.captured(2).toInt());
        } else if (const auto match = unplaced.match(line); match.hasMatch()) {
            if (!line.contains("aborted due to errors") && !line.contains("Architectures prior to"))
                add(severityNamed(match.captured(1).toLower()), match.captured(2));
        } else if (const auto match = note.match(line); match.hasMatch() && m_entry && !line.startsWith(" and ")) {
            addNote(match.captured(1));
        }
    }

    void addNote(const QString &text)
    {
        static const QRegularExpression instantiation(R"( at line (\d+)(?: of (.*))?$)");
        if (text == "detected during:")
            return;
        m_entry->diagnostic.notes.push_back(text.toStdString());
        if (const auto match = instantiation.match(text); match.hasMatch()) {
            const std::string file = match.captured(2).toStdString();
            m_entry->instantiations.emplace_back(file.empty() ? m_entry->diagnostic.file : file,
                                                 match.captured(1).toInt());
        }
    }

    void parseResources(const QString &line)
    {
        static const QRegularExpression figure(R"((\d+) (registers|bytes smem|bytes stack frame|bytes spill stores))");
        if (line.contains("Function properties for "))
            m_resources = &m_log.resources[line.section(' ', -1).toStdString()];
        for (auto matches = figure.globalMatch(line); m_resources && matches.hasNext();) {
            const QRegularExpressionMatch match = matches.next();
            const uint32_t value = match.captured(1).toUInt();
            if (match.captured(2) == "registers")
                m_resources->registers = int(value);
            else if (match.captured(2) == "bytes smem")
                m_resources->staticSharedBytes = value;
            else
                (match.captured(2).endsWith("frame") ? m_resources->stackBytes : m_resources->spillBytes) = value;
        }
    }

    Log m_log;
    Log::Entry *m_entry = nullptr;
    Resources *m_resources = nullptr;
};

} // namespace

Log parseLog(std::string_view text)
{
    return text.empty() ? Log() : LogParser().parse(text);
}

} // namespace wg::compile
