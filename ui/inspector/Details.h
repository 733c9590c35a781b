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

private:
    Job m_job;
};

} // namespace wg::ui
