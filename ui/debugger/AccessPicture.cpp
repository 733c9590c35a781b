#include "ui/debugger/AccessPicture.h"

#include "ui/common/Theme.h"

#include <QPainter>

#include <map>
#include <set>

namespace wg::ui {

using replay::bankBytes;
using replay::bankCount;
using replay::sectorBytes;

AccessPicture::AccessPicture()
{
    setAccessibleName(tr("One warp's access"));
    setMinimumHeight(64);
}

void AccessPicture::setAccess(std::optional<replay::WarpAccess> access)
{
    m_access = std::move(access);
    setAccessibleDescription(m_access ? QString::fromStdString(m_access->advice) : QString());
    update();
}

// Sectors that are not neighbours in memory stand apart. The bytes that the lanes use are filled in.
std::vector<double> AccessPicture::drawSectors(QPainter &painter, const QRectF &row) const
{
    constexpr double gap = 0.35;
    std::map<int64_t, double> places;
    for (size_t lane = 0; lane < m_access->addresses.size(); ++lane)
        if (isActive(lane))
            places[m_access->addresses[lane] / sectorBytes] = 0;
    double length = 0;
    for (auto &[sector, place] : places) {
        place = length + (length == 0 || places.contains(sector - 1) ? 0 : gap);
        length = place + 1;
    }
    const double width = row.width() / std::max(length, 4.0);
    const double left = row.center().x() - length * width / 2;
    const Colors &c = colors();
    for (const auto &[sector, place] : places)
        painter.fillRect(QRectF(left + place * width, row.top(), width, row.height()), c.tint(c.error, 0.22));

    std::vector<double> targets;
    for (size_t lane = 0; lane < m_access->addresses.size(); ++lane) {
        const int64_t address = m_access->addresses[lane];
        const double start =
            isActive(lane) ? places.at(address / sectorBytes) + double(address % sectorBytes) / sectorBytes : 0;
        const QRectF used(left + start * width, row.top(), width * m_access->bytes / sectorBytes, row.height());
        if (isActive(lane))
            painter.fillRect(used, c.good);
        targets.push_back(used.center().x());
    }
    painter.setPen(c.text);
    painter.setBrush(Qt::NoBrush);
    for (const auto &[sector, place] : places)
        painter.drawRect(QRectF(left + place * width, row.top(), width, row.height()));
    return targets;
}

// Each bank shows how many different words are asked of it.
std::vector<double> AccessPicture::drawBanks(QPainter &painter, const QRectF &row) const
{
    const double width = row.width() / bankCount;
    std::array<std::set<int64_t>, bankCount> words;
    std::vector<double> targets;
    for (size_t lane = 0; lane < m_access->addresses.size(); ++lane) {
        const int64_t first = m_access->addresses[lane] / bankBytes;
        const int64_t count = (m_access->bytes + bankBytes - 1) / bankBytes;
        for (int64_t word = first; isActive(lane) && word < first + count; ++word)
            words[word % bankCount].insert(word);
        targets.push_back(row.left() + (double(first % bankCount) + double(count) / 2) * width);
    }
    const Colors &c = colors();
    for (size_t bank = 0; bank < bankCount; ++bank) {
        const QRectF box(row.left() + double(bank) * width, row.top(), width - 1, row.height());
        const size_t count = words[bank].size();
        painter.fillRect(box, count == 0 ? c.tint(c.text, 0.08)
                                         : c.tint(count > m_access->idealCost ? c.error : c.good, 0.4));
        painter.setPen(c.text);
        if (count > 0)
            painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, QString::number(count));
    }
    return targets;
}

void AccessPicture::paintEvent(QPaintEvent * /*event*/)
{
    if (!m_access)
        return;
    QPainter painter(this);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.8);
    painter.setFont(small);
    const Colors &c = colors();
    const QString lowerName = m_access->isShared ? tr("banks") : tr("sectors");
    const double nameWidth = painter.fontMetrics().horizontalAdvance(tr("sectors")) + 12;
    const QRectF upper(nameWidth, 4, width() - nameWidth - 8, 14);
    const QRectF lower(upper.left(), std::min(height() - 22, 150), upper.width(), 18);
    painter.setPen(c.mutedText);
    painter.drawText(QRectF(0, upper.top(), nameWidth - 5, upper.height()), Qt::AlignRight | Qt::AlignVCenter,
                     tr("lanes"));
    painter.drawText(QRectF(0, lower.top(), nameWidth - 5, lower.height()), Qt::AlignRight | Qt::AlignVCenter,
                     lowerName);

    const std::vector<double> targets = m_access->isShared ? drawBanks(painter, lower) : drawSectors(painter, lower);
    const double step = upper.width() / double(targets.size());
    painter.setRenderHint(QPainter::Antialiasing);
    for (size_t lane = 0; lane < targets.size(); ++lane) {
        const QRectF box(upper.left() + double(lane) * step, upper.top(), step - 1, upper.height());
        painter.fillRect(box, isActive(lane) ? c.tint(c.accent, 0.3) : c.tint(c.text, 0.08));
        painter.setPen(isActive(lane) ? c.text : c.mutedText);
        if (step >= 16 || lane % 4 == 0)
            painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, QString::number(lane));
        painter.setPen(c.tint(c.accent, 0.7));
        if (isActive(lane))
            painter.drawLine(QPointF(box.center().x(), box.bottom()), QPointF(targets[lane], lower.top()));
    }
}

} // namespace wg::ui
