#pragma once

#include "core/replay/Answer.h"

#include <QTreeWidget>

namespace wg::ui {

/// A function's variables. What is open stays open from step to step, and what has just changed stands out.
class VariableTree : public QTreeWidget
{
    Q_OBJECT

public:
    VariableTree();

    void setVariables(const std::vector<replay::Variable> &variables);

private:
    void fill(QTreeWidgetItem *parent, const std::vector<replay::Variable> &variables);
};

} // namespace wg::ui
