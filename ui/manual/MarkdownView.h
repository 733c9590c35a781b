#pragma once

#include <QTextBrowser>

namespace wg::ui {

/// Shows Markdown in the theme's colours, with its pictures fitted to the width. It follows no link by itself: a click
/// gives anchorClicked().
class MarkdownView : public QTextBrowser
{
    Q_OBJECT

public:
    explicit MarkdownView(QWidget *parent = nullptr);

    /// Pictures are looked for in `folder`.
    void showMarkdown(const QString &markdown, const QString &folder = {});
    /// Scrolls the heading with this anchor to the top, and puts the caret there.
    void goToHeading(const QString &anchor);
    /// Lights up these words, and scrolls on to the first after the caret if it is out of view.
    void highlight(const QStringList &words);

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void render();
    void fitToWidth();

    QString m_markdown;
    QString m_folder;
    QHash<QString, QImage> m_pictures;
};

/// Reads the dialect that the manual and the lessons are written in.
void readMarkdown(QTextDocument &document, const QString &markdown);
/// What follows the `#` in a link to this heading, by GitHub's rule.
QString anchorOf(const QString &heading);

} // namespace wg::ui
