#pragma once

#include <QAbstractButton>

namespace wg::ui {

/// A wide button with an icon, a title, and a line of detail.
class Card : public QAbstractButton
{
    Q_OBJECT

public:
    Card(const QIcon &icon, const QString &title, const QString &detail, QWidget *parent = nullptr);

    void setDetail(const QString &detail);
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
};

} // namespace wg::ui
