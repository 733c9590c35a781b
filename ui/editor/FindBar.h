#pragma once

#include <QPointer>
#include <QWidget>

#include <optional>

class QLabel;
class QLineEdit;
class QToolButton;

namespace wg::ui {

class CodeView;

/// Finds and replaces in a view. It is hidden until it is opened.
class FindBar : public QWidget
{
    Q_OBJECT

public:
    explicit FindBar(QWidget *parent = nullptr);

    void setView(CodeView *view);
    /// Starts from the selected text.
    void open(bool withReplace);
    void dismiss();
    /// Selects the next match, wrapping round; with a `step` of -1, the previous one.
    void findNext(int step);
    void replace();
    void replaceAll();

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    using Range = std::pair<long, long>;

    std::optional<Range> search(long from, long to) const;
    std::optional<Range> searchAfter(Range match) const;
    long replaceMatch() const;
    void select(std::optional<Range> match);
    void markMatches();

    QPointer<CodeView> m_view;
    QLineEdit *m_find;
    QLineEdit *m_replacement;
    QWidget *m_replaceButtons;
    QToolButton *m_matchCase;
    QToolButton *m_wholeWords;
    QToolButton *m_pattern;
    QLabel *m_count;
    bool m_isReplacing = false;
};

} // namespace wg::ui
