#include "ui/problems/ProblemList.h"

#include "ui/common/EmptyState.h"
#include "ui/common/Icons.h"
#include "ui/common/Message.h"

#include <QAbstractTextDocumentLayout>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QFileInfo>
#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTextDocument>
#include <QToolButton>
#include <QTreeWidget>

#include <cmath>

namespace wg::ui {
namespace {

enum ProblemColumn { PlaceColumn, MessageColumn, InquiryColumn };

constexpr int messageRole = Qt::UserRole;

/// Wraps a message to its column, with its code in the code font.
class MessageDelegate : public QStyledItemDelegate
{
public:
    explicit MessageDelegate(QTreeView *view) : QStyledItemDelegate(view), m_view(view) {}

    QSize sizeHint(const QStyleOptionViewItem & /*option*/, const QModelIndex &index) const override
    {
        return layOut(index)->size().toSize();
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        QStyleOptionViewItem blank = option;
        initStyleOption(&blank, index);
        blank.text.clear();
        m_view->style()->drawControl(QStyle::CE_ItemViewItem, &blank, painter, m_view);

        const auto text = layOut(index);
        QAbstractTextDocumentLayout::PaintContext context;
        context.palette = blank.palette;
        painter->save();
        painter->translate(option.rect.left(),
                           option.rect.top() + std::floor((option.rect.height() - text->size().height()) / 2));
        text->documentLayout()->draw(painter, context);
        painter->restore();
    }

private:
    std::unique_ptr<QTextDocument> layOut(const QModelIndex &index) const
    {
        auto text = std::make_unique<QTextDocument>();
        text->setDefaultFont(m_view->font());
        text->setHtml(messageHtml(index.data(messageRole).toString()));
        // QTreeView asks for a row's height without saying how wide its columns are.
        text->setTextWidth(m_view->columnWidth(index.column()));
        return text;
    }

    QTreeView *m_view;
};

QString placeOf(const Problem &problem)
{
    if (!problem.file.isEmpty())
        return QFileInfo(problem.file).fileName() + (problem.line ? ':' + QString::number(problem.line) : QString());
    if (problem.otherLine && problem.otherLine != problem.line)
        return ProblemList::tr("Lines %1, %2")
            .arg(std::min(problem.line, problem.otherLine))
            .arg(std::max(problem.line, problem.otherLine));
    return problem.line ? ProblemList::tr("Line %1").arg(problem.line) : QString();
}

} // namespace

ProblemList::ProblemList(QWidget *parent) : QStackedWidget(parent), m_list(new QTreeWidget)
{
    addWidget(new EmptyState("ok", tr("No problems so far"),
                             tr("Compiler errors appear here as you type, and what the checks find after a run.")));
    addWidget(m_list);
    setFocusProxy(m_list);

    m_list->setAccessibleName(tr("Problems"));
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setHeaderLabels({tr("Place"), tr("Message"), tr("Look into it")});
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(MessageColumn, QHeaderView::Stretch);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setAllColumnsShowFocus(true);
    m_list->setAlternatingRowColors(true);
    m_list->setWordWrap(true);
    m_list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_list->setItemDelegateForColumn(MessageColumn, new MessageDelegate(m_list));
    connect(m_list->header(), &QHeaderView::sectionResized, m_list, &QTreeView::doItemsLayout, Qt::QueuedConnection);
    for (const auto signal : {&QTreeWidget::clicked, &QTreeWidget::activated})
        connect(m_list, signal, this,
                [this](const QModelIndex &index) { emit activated(Problem(m_problems[index.row()])); });

    auto *copy = new QAction(tr("&Copy"), m_list);
    copy->setShortcut(QKeySequence::Copy);
    copy->setShortcutContext(Qt::WidgetShortcut);
    m_list->addAction(copy);
    m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(copy, &QAction::triggered, this, [this] {
        if (const QTreeWidgetItem *item = m_list->currentItem())
            QApplication::clipboard()->setText(item->text(PlaceColumn) + ": " +
                                               item->data(MessageColumn, messageRole).toString());
    });
    connect(&Theme::instance(), &Theme::changed, this, &ProblemList::fill);
}

void ProblemList::setProblems(const Problems &problems)
{
    if (problems == m_problems)
        return;
    m_problems = problems;
    fill();
}

void ProblemList::activateNext(int step)
{
    const int count = int(m_problems.size());
    if (count == 0)
        return;
    const int current = m_list->currentIndex().row();
    const int row = current < 0 && step < 0 ? count - 1 : (current + step + count) % count;
    m_list->setCurrentItem(m_list->topLevelItem(row));
    emit activated(Problem(m_problems[row]));
}

void ProblemList::fill()
{
    m_list->clear();
    for (const Problem &problem : m_problems) {
        const QString text = problem.fullText();
        auto *item = new QTreeWidgetItem(m_list, {placeOf(problem), messageText(text)});
        item->setData(MessageColumn, messageRole, text);
        item->setIcon(PlaceColumn, icon(problem.severity));
        item->setForeground(PlaceColumn, colors().mutedText);
        if (problem.isStale)
            item->setForeground(MessageColumn, colors().mutedText);
    }
    // A button has the rows laid out if one has been added since the last, so these come after all of them.
    for (int row = 0; row < m_list->topLevelItemCount(); ++row) {
        const Problem &problem = m_problems[row];
        if (!problem.isStale && (problem.finding ? problem.finding->thread.has_value() : !problem.buffer.isEmpty())) {
            auto *button = new QToolButton;
            button->setText(problem.finding ? tr("Step it") : tr("Why?"));
            button->setIcon(icon(problem.finding ? "bug" : "target", &Colors::accent));
            button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
            button->setAutoRaise(true);
            connect(button, &QToolButton::clicked, this, [this, problem] { emit inquiryRequested(problem); });
            m_list->setItemWidget(m_list->topLevelItem(row), InquiryColumn, button);
        }
    }
    m_list->resizeColumnToContents(InquiryColumn);
    m_list->resizeColumnToContents(PlaceColumn);
    m_list->setColumnWidth(PlaceColumn, m_list->columnWidth(PlaceColumn) + 12);
    setCurrentIndex(m_problems.empty() ? 0 : 1);
}

} // namespace wg::ui
