#include "ui/report/Html.h"

#include "core/compile/Source.h"
#include "ui/charts/Outcome.h"
#include "ui/common/Message.h"
#include "ui/common/Theme.h"
#include "ui/editor/CodeView.h"
#include "ui/editor/Highlighting.h"

#include <QBuffer>
#include <QDateTime>

namespace wg::ui {
namespace {

QString escaped(std::string_view text)
{
    return QString::fromUtf8(text.data(), qsizetype(text.size())).toHtmlEscaped();
}

QString heading(const QString &text)
{
    return "<h2>" + text.toHtmlEscaped() + "</h2>\n";
}

QString styleSheet()
{
    const Colors &c = colors();
    QString rules =
        QStringLiteral("body{max-width:1020px;margin:2em auto;padding:0 1em;font:15px/1.5 system-ui,sans-serif;"
                       "color:%1;background:%2}h2{font-size:1.15em;margin-top:1.6em}small,figcaption{color:%3}"
                       "figure{display:inline-block;margin:0 6px 8px 0;vertical-align:top}"
                       "img{max-width:100%;display:block;outline:1px solid %4}"
                       "pre{font:13px/1.45 ui-monospace,monospace;tab-size:4;padding:.6em;overflow-x:auto;"
                       "border:1px solid %4}pre i{display:inline-block;width:4ch;margin-right:2ch;text-align:right;"
                       "font-style:normal;color:%3;user-select:none}"
                       ".p{display:block;white-space:pre-wrap;margin:.3em 0;padding:.3em .7em;border-left:3px solid;"
                       "font-family:system-ui,sans-serif}pre .p{margin-left:6ch}")
            .arg(c.text.name(), c.base.name(), c.mutedText.name(), c.border.name());
    for (const auto &[name, color] : {std::pair("s0", c.accent), {"s1", c.warning}, {"s2", c.error}, {"good", c.good}})
        rules += QStringLiteral(".%1{border-color:%2;background:%3}").arg(name, color.name(), c.tint(color).name());
    return rules;
}

QString problemHtml(const Problem &problem, const QString &place = {})
{
    return QStringLiteral("<span class='p s%1'>%2</span>")
        .arg(int(problem.severity))
        .arg(messageHtml(place + problem.fullText()));
}

QString problemsHtml(const Problems &problems)
{
    QString html;
    for (const Problem &problem : problems) {
        const QString place = !problem.file.isEmpty()
                                  ? Pictures::tr("%1, line %2: ").arg(problem.file.section('/', -1)).arg(problem.line)
                              : problem.line > 0 ? Pictures::tr("Line %1: ").arg(problem.line)
                                                 : QString();
        html += problemHtml(problem, place) + '\n';
    }
    return html.isEmpty() ? html : heading(Pictures::tr("Problems")) + html;
}

/// Coloured by the editor's own lexer, with each problem under its line.
QString sourceHtml(const std::string &source, const Problems &problems)
{
    CodeView view;
    view.applyTheme();
    highlightCuda(view);
    colorSyntax(view);
    view.send(CodeView::SCI_APPENDTEXT, long(source.size()), source);
    view.ensureStyled(long(source.size()));
    const auto styleAt = [&](long position) { return view.send(CodeView::SCI_GETSTYLEAT, position); };

    QString html = "<pre>";
    for (int line = 0; line < view.lines() - (source.ends_with('\n') ? 1 : 0); ++line) {
        html += QStringLiteral("<i>%1</i>").arg(line + 1);
        for (long from = view.startOf(line), to = from, end = view.endOf(line); from < end; from = to) {
            while (to < end && styleAt(to) == styleAt(from))
                ++to;
            const auto bgr = QRgb(view.send(CodeView::SCI_STYLEGETFORE, styleAt(from)));
            const QColor color(qBlue(bgr), qGreen(bgr), qRed(bgr));
            const QString text = escaped(std::string_view(source).substr(from, to - from));
            html += color == colors().text ? text : "<span style='color:" + color.name() + "'>" + text + "</span>";
        }
        html += '\n';
        for (const Problem &problem : problems) {
            if (problem.file.isEmpty() && problem.line == line + 1)
                html += problemHtml(problem);
        }
    }
    return html + "</pre>\n";
}

QString picturesHtml(const std::vector<Picture> &pictures)
{
    QString html;
    QString section;
    for (const Picture &picture : pictures) {
        if (std::exchange(section, picture.section) != picture.section)
            html += heading(section);
        QBuffer png;
        picture.image.save(&png, "PNG");
        const QString caption = picture.caption.toHtmlEscaped();
        html += QStringLiteral("<figure><img width=%1 alt=\"%2\" src='data:image/png;base64,%3'>"
                               "<figcaption>%4</figcaption></figure>")
                    .arg(QString::number(picture.image.deviceIndependentSize().width()),
                         caption.isEmpty() ? section.toHtmlEscaped() : caption, png.data().toBase64(), caption);
    }
    return html;
}

} // namespace

QByteArray reportHtml(const QString &title, const std::string &source, const run::Report &report, Problems problems,
                      const std::vector<Picture> &pictures)
{
    std::ranges::stable_sort(problems, std::greater(), &Problem::severity);

    QString html =
        QStringLiteral("<!DOCTYPE html>\n<meta charset=utf-8><meta name=viewport content='width=device-width'>"
                       "<title>%1</title><style>%2</style>\n<h1>%1</h1>\n<b class='p %3'>%4</b>\n")
            .arg(title.toHtmlEscaped(), styleSheet(), isSound(report.status()) ? "good" : "s2",
                 messageHtml(QString::fromStdString(report.verdict())));
    html += problemsHtml(problems) + picturesHtml(pictures) + '\n';
    if (const std::string output = report.output + (report.program ? report.program->errorOutput : ""); !output.empty())
        html += heading(Pictures::tr("Output")) + "<pre>" + escaped(output) + "</pre>\n";
    html += heading(Pictures::tr("Source")) + sourceHtml(compile::decodeSource(source), problems);
    const QString date = QLocale().toString(QDateTime::currentDateTime(), QLocale::ShortFormat);
    return (html + "<small>" + Pictures::tr("Exported from Warpglass, %1").arg(date).toHtmlEscaped() + "</small>\n")
        .toUtf8();
}

} // namespace wg::ui
