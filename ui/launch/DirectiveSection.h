#pragma once

#include <QWidget>

#include <vector>

class QToolButton;
class QTreeWidget;

namespace wg::ui {

/// A heading with an add button, over a list of directives that is as tall as its rows.
class DirectiveSection : public QWidget
{
    Q_OBJECT

public:
    struct Row {
        size_t directive = 0;
        QString name;
        QString value;

        bool operator==(const Row &) const = default;
    };

    DirectiveSection(const QString &title, const QString &addName, QWidget *parent = nullptr);

    QToolButton &addButton() const { return *m_add; }
    void setRows(const std::vector<Row> &rows);

signals:
    void editRequested(size_t directive);
    void removeRequested(size_t directive);

private:
    std::vector<Row> m_rows;
    QToolButton *m_add;
    QTreeWidget *m_list;
};

} // namespace wg::ui
