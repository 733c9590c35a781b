#pragma once

#include <QIcon>
#include <QWidget>

class QLabel;
class QPushButton;

namespace wg::ui {

/// What a panel shows while it has nothing: what will appear here, and how to get it. The hint is a message
/// (Message.h).
class EmptyState : public QWidget
{
    Q_OBJECT

public:
    EmptyState(const char *iconName, const QString &title, const QString &hint, QWidget *parent = nullptr);

    void setText(const QString &title, const QString &hint);
    /// Shows a button with this text, or none if it is empty.
    void setButton(const QString &text);

signals:
    void clicked();

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    QIcon m_icon;
    QWidget *m_iconSpace;
    QLabel *m_title;
    QLabel *m_hint;
    QPushButton *m_button;
};

} // namespace wg::ui
