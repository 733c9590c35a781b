#include "core/language/Language.h"

#include "core/base/Phrase.h"

#include <QCoreApplication>
#include <QLibraryInfo>
#include <QLocale>
#include <QRegularExpression>
#include <QTranslator>

namespace wg::language {
namespace {

struct Catalogues {
    QString language;
    QTranslator ours;
    QTranslator qt;
    QTranslator editor;
};

/// Never destroyed, because other threads may make phrases while the process ends.
Catalogues &catalogues()
{
    static auto *const all = new Catalogues;
    return *all;
}

std::string translatePhrase(std::string_view english)
{
    return catalogues().ours.translate("", std::string(english).c_str()).toStdString();
}

void install(QTranslator &translator, const QString &name, const QString &folder)
{
    if (translator.load(name, folder))
        QCoreApplication::installTranslator(&translator);
}

} // namespace

QStringList ofSystem()
{
    return QLocale::system().uiLanguages();
}

void use(const QStringList &languages)
{
    Catalogues &all = catalogues();
    setTranslator(nullptr);
    all.language.clear();
    for (QTranslator *translator : {&all.ours, &all.qt, &all.editor})
        QCoreApplication::removeTranslator(translator);

    // The name goes into a path, and into the command line of a remote shell.
    static const QRegularExpression wellFormed(QRegularExpression::anchoredPattern("[A-Za-z]+([-_][A-Za-z0-9]+)*"));
    const QString folder = QCoreApplication::applicationDirPath() + "/../share/warpglass/translations";
    for (QString name : languages.filter(wellFormed)) {
        if (name.replace('-', '_').section('_', 0, 0) == "en")
            return;
        if (!all.ours.load("warpglass_" + name, folder))
            continue;
        all.language = name;
        QCoreApplication::installTranslator(&all.ours);
        setTranslator(translatePhrase);
        // Only now, so that a window is never English with foreign buttons.
        install(all.qt, "qtbase_" + name, QLibraryInfo::path(QLibraryInfo::TranslationsPath));
        install(all.editor, "qscintilla_" + name, QLibraryInfo::path(QLibraryInfo::TranslationsPath));
        return;
    }
}

QString current()
{
    return catalogues().language;
}

} // namespace wg::language
