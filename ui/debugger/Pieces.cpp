#include "ui/debugger/Pieces.h"

#include "ui/common/Widgets.h"

#include <QComboBox>
#include <QEvent>
#include <QFileInfo>
#include <QLabel>
#include <QPainter>
#include <QSplitter>

namespace wg::ui {
namespace {

class ElidingLabel : public QLabel
{
protected:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        QPainter painter(this);
        painter.setPen(palette().color(foregroundRole()));
        painter.drawText(contentsRect(), Qt::AlignVCenter,
                         fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
    }

    bool event(QEvent *event) override
    {
        if (event->type() == QEvent::ToolTip)
            setToolTip(plainToolTip(text()));
        return QLabel::event(event);
    }
};

} // namespace

QLabel *elidingLabel(const QString &accessibleName)
{
    auto *label = new ElidingLabel;
    label->setTextFormat(Qt::PlainText);
    label->setObjectName(accessibleName);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

QWidget *sideBySide(std::initializer_list<std::pair<QWidget *, int>> parts)
{
    auto *splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    QList<int> sizes;
    for (const auto &[widget, share] : parts) {
        splitter->addWidget(widget);
        sizes << share * 100;
    }
    splitter->setSizes(sizes);
    return splitter;
}

QString lineText(const replay::Place &place)
{
    const QString line = QString::number(place.line);
    return place.file.empty() ? line : QFileInfo(QString::fromStdString(place.file)).fileName() + ':' + line;
}

QComboBox *extentChoice(const QString &first)
{
    auto *choice = new QComboBox;
    choice->addItems({first, QComboBox::tr("All the thread's cells"), QComboBox::tr("All the warp's cells"),
                      QComboBox::tr("All the block's cells")});
    choice->setAccessibleName(QComboBox::tr("Light up"));
    choice->setToolTip(QComboBox::tr("What to light up in the buffers"));
    return choice;
}

std::optional<replay::FootprintQuery::Extent> extentOf(const QComboBox &choice)
{
    return choice.currentIndex() > 0 ? std::optional(replay::FootprintQuery::Extent(choice.currentIndex() - 1))
                                     : std::nullopt;
}

} // namespace wg::ui
