#pragma once

#include <QWidget>

class QBoxLayout;
class QLabel;
class QProgressBar;
class QStackedLayout;
class QTreeWidget;

namespace wg::ui {

/// One figure in large type, with what it is above and a remark below. All its text is plain text.
class Figure : public QWidget
{
public:
    explicit Figure(const QString &name);

    /// An empty value shows as a dash. A fraction from 0 to 1 is drawn as a bar.
    void set(const QString &value, const QString &remark = {}, double fraction = -1);

private:
    QLabel *m_value;
    QProgressBar *m_bar;
    QLabel *m_remark;
};

/// A widget on the colour of content, with a layout that has no margins.
QBoxLayout *makeSheet(Qt::Orientation orientation);
/// Fills `panel` with two pages: the empty state, and the sheet that holds `content`.
QStackedLayout *makePages(QWidget *panel, QWidget *empty, QBoxLayout *content);
/// A slim bar without text.
QProgressBar *makeMeter(const QString &name);
/// A flat list with headings.
QTreeWidget *makeList(const QString &name, const QStringList &headings);
/// A thin line between the parts of a sheet.
QWidget *makeDivider();
/// Makes the layout a row while `panel` is wide, and a column while it is not, so that it suits any dock.
void followShape(QBoxLayout *layout, QWidget *panel);

} // namespace wg::ui
