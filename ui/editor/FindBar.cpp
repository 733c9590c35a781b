#include "ui/editor/FindBar.h"

#include "ui/common/Widgets.h"
#include "ui/editor/CodeView.h"

#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace wg::ui {
namespace {

constexpr int maxMarkedMatches = 1000;

QToolButton *findOption(const QString &text, const QString &name)
{
    auto *button = new QToolButton;
    button->setText(text);
    button->setToolTip(name);
    button->setAccessibleName(name);
    button->setCheckable(true);
    button->setAutoRaise(true);
    return button;
}

QLineEdit *findField(const QString &name)
{
    auto *field = new QLineEdit;
    field->setPlaceholderText(name);
    field->setAccessibleName(name);
    return field;
}

} // namespace

FindBar::FindBar(QWidget *parent)
    : QWidget(parent), m_find(findField(tr("Find"))), m_replacement(findField(tr("Replace with"))),
      m_replaceButtons(new QWidget), m_matchCase(findOption("Aa", tr("Match case"))),
      m_wholeWords(findOption("ab|", tr("Whole words"))), m_pattern(findOption(".*", tr("Regular expression"))),
      m_count(mutedLabel({}))
{
    QToolButton *previous = iconButton("up", tr("Previous match"));
    QToolButton *next = iconButton("down", tr("Next match"));
    QToolButton *close = iconButton("close", tr("Close the find bar"));
    m_count->setMinimumWidth(fontMetrics().horizontalAdvance(tr("No matches")) + 8);
    m_count->setAlignment(Qt::AlignCenter);
    auto *options = new QHBoxLayout;
    options->setSpacing(1);
    for (QWidget *widget :
         std::initializer_list<QWidget *>{m_matchCase, m_wholeWords, m_pattern, m_count, previous, next, close})
        options->addWidget(widget);

    auto *buttons = new QHBoxLayout(m_replaceButtons);
    buttons->setContentsMargins({});
    for (const auto &[text, slot] :
         {std::pair{tr("Replace"), &FindBar::replace}, {tr("Replace all"), &FindBar::replaceAll}}) {
        auto *button = new QToolButton;
        button->setText(text);
        buttons->addWidget(button);
        connect(button, &QToolButton::clicked, this, slot);
    }
    buttons->addStretch();

    auto *layout = new QGridLayout(this);
    layout->setContentsMargins(6, 4, 4, 4);
    layout->setSpacing(4);
    layout->addWidget(m_find, 0, 0);
    layout->addLayout(options, 0, 1);
    layout->addWidget(m_replacement, 1, 0);
    layout->addWidget(m_replaceButtons, 1, 1);
    layout->setColumnStretch(0, 1);
    setTabOrder(m_find, m_replacement);

    const auto restart = [this] {
        if (m_view)
            m_view->send(CodeView::SCI_SETEMPTYSELECTION, m_view->send(CodeView::SCI_GETSELECTIONSTART));
        findNext(1);
    };
    connect(m_find, &QLineEdit::textEdited, this, restart);
    for (QToolButton *option : {m_matchCase, m_wholeWords, m_pattern})
        connect(option, &QToolButton::toggled, this, restart);
    connect(previous, &QToolButton::clicked, this, [this] { findNext(-1); });
    connect(next, &QToolButton::clicked, this, [this] { findNext(1); });
    connect(close, &QToolButton::clicked, this, &FindBar::dismiss);
    hide();
}

void FindBar::setView(CodeView *view)
{
    if (m_view) {
        m_view->disconnect(this);
        m_view->clearIndicator(CodeView::FindMatch);
    }
    m_view = view;
    if (!view)
        return hide();
    connect(view, &CodeView::textChanged, this, [this] {
        if (!m_isReplacing)
            markMatches();
    });
    markMatches();
}

void FindBar::open(bool withReplace)
{
    if (!m_view)
        return;
    if (const QString selected = m_view->selectedText(); !selected.isEmpty() && !selected.contains('\n'))
        m_find->setText(selected);
    m_replacement->setVisible(withReplace);
    m_replaceButtons->setVisible(withReplace);
    show();
    m_find->selectAll();
    m_find->setFocus();
    markMatches();
}

void FindBar::dismiss()
{
    hide();
    if (m_view) {
        m_view->clearIndicator(CodeView::FindMatch);
        m_view->setFocus();
    }
}

void FindBar::findNext(int step)
{
    if (!m_view)
        return;
    const Range selection{m_view->send(CodeView::SCI_GETSELECTIONSTART), m_view->send(CodeView::SCI_GETSELECTIONEND)};
    const long end = m_view->length();
    std::optional<Range> match = step > 0 ? search(selection.second, end) : search(selection.first, 0);
    if (step > 0 && match == selection)
        match = searchAfter(selection);
    if (!match)
        match = step > 0 ? search(0, end) : search(end, 0);
    select(match);
}

void FindBar::replace()
{
    const Range selection{m_view->send(CodeView::SCI_GETSELECTIONSTART), m_view->send(CodeView::SCI_GETSELECTIONEND)};
    if (search(selection.first, m_view->length()) == selection)
        m_view->send(CodeView::SCI_SETEMPTYSELECTION, selection.first + replaceMatch());
    findNext(1);
}

void FindBar::replaceAll()
{
    int count = 0;
    m_isReplacing = true;
    m_view->beginUndoAction();
    for (auto match = search(0, m_view->length()); match; ++count) {
        const long end = match->first + replaceMatch();
        match = searchAfter({match->first == match->second ? end : -1, end});
    }
    m_view->endUndoAction();
    m_isReplacing = false;
    markMatches();
    m_count->setText(tr("%L1 replaced").arg(count));
}

void FindBar::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Escape)
        dismiss();
    else if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
        QWidget::keyPressEvent(event);
    else if (m_replacement->hasFocus())
        replace();
    else
        findNext(event->modifiers() & Qt::ShiftModifier ? -1 : 1);
}

std::optional<FindBar::Range> FindBar::search(long from, long to) const
{
    const std::string text = m_find->text().toStdString();
    if (text.empty())
        return {};
    m_view->send(CodeView::SCI_SETSEARCHFLAGS,
                 (m_matchCase->isChecked() ? CodeView::SCFIND_MATCHCASE : 0) |
                     (m_wholeWords->isChecked() ? CodeView::SCFIND_WHOLEWORD : 0) |
                     (m_pattern->isChecked() ? CodeView::SCFIND_REGEXP | CodeView::SCFIND_POSIX : 0));
    m_view->send(CodeView::SCI_SETTARGETRANGE, from, to);
    const long start = m_view->send(CodeView::SCI_SEARCHINTARGET, long(text.size()), text);
    return start < 0 ? std::nullopt : std::optional(Range{start, m_view->send(CodeView::SCI_GETTARGETEND)});
}

std::optional<FindBar::Range> FindBar::searchAfter(Range match) const
{
    const long end = m_view->length();
    if (match.second >= end)
        return {};
    // A pattern such as `^` matches nothing at all, and would be found at the same place for ever.
    return search(match.first == match.second ? m_view->send(CodeView::SCI_POSITIONAFTER, match.second) : match.second,
                  end);
}

long FindBar::replaceMatch() const
{
    const std::string text = m_replacement->text().toStdString();
    return m_view->send(m_pattern->isChecked() ? CodeView::SCI_REPLACETARGETRE : CodeView::SCI_REPLACETARGET,
                        long(text.size()), text);
}

void FindBar::select(std::optional<Range> match)
{
    if (match) {
        m_view->reveal(m_view->lineOf(match->first));
        m_view->send(CodeView::SCI_SETSEL, match->first, match->second);
    }
    markMatches();
}

void FindBar::markMatches()
{
    if (isHidden() || !m_view)
        return;
    m_view->clearIndicator(CodeView::FindMatch);
    int count = 0;
    int current = 0;
    for (auto match = search(0, m_view->length()); match && count <= maxMarkedMatches; match = searchAfter(*match)) {
        ++count;
        m_view->fillIndicator(CodeView::FindMatch, match->first, match->second);
        if (match->first == m_view->send(CodeView::SCI_GETSELECTIONSTART))
            current = count;
    }
    m_count->setText(m_find->text().isEmpty()   ? QString()
                     : count == 0               ? tr("No matches")
                     : count > maxMarkedMatches ? tr("Over %L1").arg(maxMarkedMatches)
                     : current == 0             ? tr("%L1 found").arg(count)
                                                : tr("%L1 of %L2").arg(current).arg(count));
}

} // namespace wg::ui
