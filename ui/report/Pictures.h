#pragma once

#include "core/run/Report.h"

#include <QImage>
#include <QObject>

namespace wg::ui {

struct Picture {
    QString section; ///< The heading that it stands under.
    QString caption;
    QImage image; ///< With its device pixel ratio.
};

/// Pictures of a run's buffers and charts, drawn out of sight by the window's own panels. It does not block.
class Pictures : public QObject
{
    Q_OBJECT

public:
    static constexpr size_t maxBuffers = 12;

    /// Starts at once; drawn() comes later.
    explicit Pictures(const run::Report &report, QObject *parent = nullptr);
    ~Pictures() override;

signals:
    void drawn(const std::vector<wg::ui::Picture> &pictures);

private:
    struct Private;
    std::unique_ptr<Private> m_private;
};

} // namespace wg::ui
