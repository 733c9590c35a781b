#pragma once

#include "ui/common/Job.h"

#include <QLabel>

namespace wg::ui {

class PlaneView;
struct Scene;

/// The words under the panes: on the selection, or else on the current cell, or else on the buffer.
class Details : public QLabel
{
    Q_OBJECT

public:
    Details();

    void describe(const Scene &scene, const PlaneView &view);
    /// Stays until the next call of either.
    void say(const QString &message);

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    /// Leaves out the last sentences, rather than cut a line in half. The tool tip has them all.
    void showWhatFits();

    QString m_message;
    Job m_job;
};

} // namespace wg::ui
