#pragma once

#include "core/replay/Profile.h"

#include <QWidget>

namespace wg::ui {

/// One warp's access: its 32 lanes above, joined to the sectors or the banks that they reach below.
class AccessPicture : public QWidget
{
    Q_OBJECT

public:
    AccessPicture();

    void setAccess(std::optional<replay::WarpAccess> access);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    /// Each draws the lower row, and gives the x that every lane leads to.
    std::vector<double> drawSectors(QPainter &painter, const QRectF &row) const;
    std::vector<double> drawBanks(QPainter &painter, const QRectF &row) const;
    bool isActive(size_t lane) const { return m_access->lanes >> lane & 1; }

    std::optional<replay::WarpAccess> m_access;
};

} // namespace wg::ui
