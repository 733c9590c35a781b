#pragma once

#include <QUrl>
#include <QWidget>

class QLabel;
class QLineEdit;
class QListWidget;
class QToolButton;

namespace wg::ui {

class MarkdownView;

/// A reader for the manual: its contents or the results of a search, beside one page.
class Manual : public QWidget
{
    Q_OBJECT

public:
    explicit Manual(QWidget *parent = nullptr);

    /// Goes to one of the places that Pages.h describes.
    void open(const QUrl &place);
    const QUrl &place() const { return m_place; }

signals:
    void closeRequested();
    /// One of the page's examples should open in the editor.
    void exampleRequested(const QString &name, const QByteArray &source);

protected:
    bool event(QEvent *event) override;
    bool focusNextPrevChild(bool isForward) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    struct Visit {
        QUrl place;
        int scrollPosition = 0;
    };

    void showPage(const QUrl &place);
    void follow(const QUrl &link);
    void goBack();
    void listTopics();
    void markCurrentTopic();
    void openTopic();
    QStringList searchWords() const;

    QLineEdit *m_search;
    QListWidget *m_topics;
    QLabel *m_nothingFound;
    QToolButton *m_back;
    MarkdownView *m_view;
    QUrl m_place;
    QList<Visit> m_history;
    QStringList m_examples; ///< Of the page in view.
};

} // namespace wg::ui
