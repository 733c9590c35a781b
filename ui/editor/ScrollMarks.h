#pragma once

#include <QWidget>

namespace wg::ui {

class CodeView;

/// Ticks on a view's scroll bar, which owns them, at the lines that have an error or a warning in the margin.
class ScrollMarks : public QWidget
{
public:
    explicit ScrollMarks(CodeView &view);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    const CodeView &m_view;
};

} // namespace wg::ui
