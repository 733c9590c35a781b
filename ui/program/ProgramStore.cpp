#include "ui/program/ProgramStore.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSettings>
#include <QUrl>

namespace wg::ui {
namespace {

QString keyOfProgram(const QString &path)
{
    return "programs/" + QUrl::toPercentEncoding(path);
}

QJsonArray arrayOfWords(const std::vector<std::string> &words)
{
    QJsonArray array;
    for (const std::string &word : words)
        array += QString::fromStdString(word);
    return array;
}

std::vector<std::string> wordsOfArray(const QJsonValue &array)
{
    std::vector<std::string> words;
    for (const QJsonValue word : array.toArray())
        words.push_back(word.toString().toStdString());
    return words;
}

} // namespace

run::ProgramRequest loadProgramSettings(const QSettings &store, const QString &path)
{
    const QJsonDocument stored = QJsonDocument::fromJson(store.value(keyOfProgram(path)).toString().toUtf8());
    run::ProgramRequest settings{wordsOfArray(stored["sources"]), wordsOfArray(stored["arguments"]),
                                 stored["input"].toString().toStdString()};
    settings.isInteractive = settings.input.empty();
    for (const QString &buffer : stored["comparisons"].toObject().keys())
        settings.comparisons[buffer.toStdString()] = stored["comparisons"][buffer].toString().toStdString();
    for (const QString &buffer : stored["shapes"].toObject().keys()) {
        for (const QJsonValue extent : stored["shapes"][buffer].toArray())
            settings.shapes[buffer.toStdString()].push_back(extent.toInteger());
    }
    return settings;
}

void storeProgramSettings(QSettings &store, const QString &path, const run::ProgramRequest &settings)
{
    if (path.isEmpty())
        return;
    if (settings == run::ProgramRequest{.isInteractive = true})
        return store.remove(keyOfProgram(path));
    QJsonObject comparisons;
    for (const auto &[buffer, array] : settings.comparisons)
        comparisons[QString::fromStdString(buffer)] = QString::fromStdString(array);
    QJsonObject shapes;
    for (const auto &[buffer, shape] : settings.shapes) {
        QJsonArray extents;
        for (const uint64_t extent : shape)
            extents += qint64(extent);
        shapes[QString::fromStdString(buffer)] = extents;
    }
    const QJsonObject stored{{"sources", arrayOfWords(settings.moreSources)},
                             {"arguments", arrayOfWords(settings.arguments)},
                             {"input", QString::fromStdString(settings.input)},
                             {"comparisons", comparisons},
                             {"shapes", shapes}};
    store.setValue(keyOfProgram(path), QString::fromUtf8(QJsonDocument(stored).toJson(QJsonDocument::Compact)));
}

} // namespace wg::ui
