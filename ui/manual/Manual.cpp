#include "ui/manual/Manual.h"

#include "ui/common/Icons.h"
#include "ui/common/Widgets.h"
#include "ui/manual/MarkdownView.h"
#include "ui/manual/Pages.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QDesktopServices>
#include <QFileInfo>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollBar>
#include <QShortcut>
#include <QToolButton>

namespace wg::ui {
namespace {

/// Adds a link below each example that is a whole file, and lists their sources.
QString withExampleLinks(const QString &markdown, QStringList &examples)
{
    static const QRegularExpression block("```cuda\n(.*?)```\n", QRegularExpression::DotMatchesEverythingOption);
    QString linked;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch &match : block.globalMatch(markdown)) {
        const QString source = match.captured(1);
        if (!source.contains("int main(") && !(source.contains("//@ launch") && source.contains("__global__")))
            continue;
        linked += markdown.mid(copied, match.capturedEnd() - copied);
        linked += QStringLiteral("\n[%1](example:%2)\n").arg(Manual::tr("Open this example")).arg(examples.size());
        copied = match.capturedEnd();
        examples << source;
    }
    return linked + markdown.mid(copied);
}

} // namespace

Manual::Manual(QWidget *parent)
    : QWidget(parent), m_search(new QLineEdit), m_topics(new QListWidget),
      m_nothingFound(mutedLabel(tr("No section has all of these words."))),
      m_back(iconButton("previous", tr("Back (Alt+Left)"))), m_view(new MarkdownView)
{
    setAutoFillBackground(true);
    setFocusProxy(m_view);
    m_search->setPlaceholderText(tr("Search (Ctrl+F)"));
    m_search->setAccessibleName(tr("Search the manual"));
    m_search->setClearButtonEnabled(true);
    m_topics->setAccessibleName(tr("Topics"));
    m_topics->setFrameShape(QFrame::NoFrame);
    m_topics->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_topics->viewport()->setBackgroundRole(QPalette::Window);
    m_nothingFound->setWordWrap(true);
    m_view->setAccessibleName(tr("Manual page"));
    auto *close = new QPushButton(icon("close"), tr("Close the manual (Esc)"));

    auto *top = new QHBoxLayout;
    top->addWidget(m_back);
    top->addWidget(m_search);
    auto *side = new QWidget;
    side->setFixedWidth(fontMetrics().averageCharWidth() * 42);
    auto *column = new QVBoxLayout(side);
    column->addLayout(top);
    column->addWidget(m_nothingFound);
    column->addWidget(m_topics, 1);
    column->addWidget(close);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(side);
    layout->addWidget(m_view, 1);

    connect(close, &QPushButton::clicked, this, &Manual::closeRequested);
    connect(m_back, &QToolButton::clicked, this, &Manual::goBack);
    new QShortcut(Qt::ALT | Qt::Key_Left, this, this, &Manual::goBack);
    connect(m_view, &MarkdownView::anchorClicked, this, &Manual::follow);
    connect(m_search, &QLineEdit::textChanged, this, &Manual::listTopics);
    connect(m_search, &QLineEdit::returnPressed, this, [this] {
        m_topics->setCurrentRow(m_topics->currentRow() + 1 < m_topics->count() ? m_topics->currentRow() + 1 : 0);
    });
    connect(m_topics, &QListWidget::currentRowChanged, this, &Manual::openTopic);
    connect(m_topics, &QListWidget::itemClicked, this, &Manual::openTopic);
    listTopics();
    showPage(manualContents().front().place);
}

void Manual::open(const QUrl &place)
{
    if (place != m_place)
        m_history << Visit{m_place, m_view->verticalScrollBar()->value()};
    showPage(place);
}

bool Manual::event(QEvent *event)
{
    // The window would take these keys for the editor.
    if (event->type() == QEvent::ShortcutOverride) {
        const auto &key = *static_cast<QKeyEvent *>(event);
        if (key.matches(QKeySequence::Find) || key.matches(QKeySequence::Close)) {
            event->accept();
            return true;
        }
    }
    return QWidget::event(event);
}

bool Manual::focusNextPrevChild(bool isForward)
{
    // Tab must not lead to what the manual covers.
    QWidget *const start = focusWidget() ? focusWidget() : this;
    QWidget *next = start;
    do
        next = isForward ? next->nextInFocusChain() : next->previousInFocusChain();
    while (next != start && (!isAncestorOf(next) || next->focusProxy() || !next->isEnabled() || !next->isVisible() ||
                             !(next->focusPolicy() & Qt::TabFocus)));
    next->setFocus(isForward ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    return true;
}

void Manual::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Escape || event->matches(QKeySequence::Close)) {
        emit closeRequested();
    } else if (event->matches(QKeySequence::Find)) {
        m_search->setFocus();
        m_search->selectAll();
    } else if (event->key() == Qt::Key_Down && m_search->hasFocus()) {
        m_topics->setFocus();
    } else {
        QWidget::keyPressEvent(event);
    }
}

void Manual::showPage(const QUrl &place)
{
    m_place = place;
    m_examples.clear();
    m_view->showMarkdown(withExampleLinks(markdownOf(place), m_examples), QFileInfo(fileOf(place)).path());
    m_view->goToHeading(place.fragment());
    m_back->setEnabled(!m_history.isEmpty());
    markCurrentTopic();
}

void Manual::follow(const QUrl &link)
{
    if (link.scheme() == "example")
        emit exampleRequested("example.cu", m_examples.value(link.path().toInt()).toUtf8());
    else if (link.isRelative())
        open(m_place.resolved(link));
    else
        QDesktopServices::openUrl(link);
}

void Manual::goBack()
{
    if (m_history.isEmpty())
        return;
    if (m_history.size() == 1 && m_back->hasFocus())
        m_view->setFocus(); // The button is about to be disabled.
    const Visit last = m_history.takeLast();
    showPage(last.place);
    m_view->verticalScrollBar()->setValue(last.scrollPosition);
}

void Manual::listTopics()
{
    const QSignalBlocker blocker(m_topics);
    m_topics->clear();
    const QStringList words = searchWords();
    for (const Topic &topic : words.isEmpty() ? manualContents() : searchManual(words)) {
        const QString text = topic.heading.isEmpty() ? topic.page : tr("%1 · %2").arg(topic.heading, topic.page);
        auto *item = new QListWidgetItem(text, m_topics);
        item->setData(Qt::UserRole, topic.place);
        item->setToolTip(plainToolTip(topic.heading.isEmpty() ? QString() : text));
        item->setSizeHint({0, fontMetrics().height() + 10});
    }
    m_nothingFound->setVisible(m_topics->count() == 0);
    if (words.isEmpty()) {
        m_view->highlight({});
        markCurrentTopic();
    }
}

void Manual::markCurrentTopic()
{
    const QSignalBlocker blocker(m_topics);
    const QUrl wanted = searchWords().isEmpty() ? m_place.adjusted(QUrl::RemoveFragment) : m_place;
    int row = m_topics->count() - 1;
    while (row >= 0 && m_topics->item(row)->data(Qt::UserRole) != wanted)
        --row;
    m_topics->setCurrentRow(row);
}

void Manual::openTopic()
{
    if (const QListWidgetItem *item = m_topics->currentItem()) {
        open(item->data(Qt::UserRole).toUrl());
        m_view->highlight(searchWords());
    }
}

QStringList Manual::searchWords() const
{
    return m_search->text().simplified().split(' ', Qt::SkipEmptyParts);
}

} // namespace wg::ui
