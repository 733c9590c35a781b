#pragma once

#include <QWidget>

#include <array>

class QLineEdit;

namespace wg::ui {

/// Lays out the x, y and z fields of a grid or a block: side by side while their texts fit, and else one above another,
/// each with its letter.
class AxisFields : public QWidget
{
public:
    using Fields = std::array<QLineEdit *, 3>;

    /// It takes the fields.
    explicit AxisFields(const Fields &fields);

    const Fields &fields() const { return m_fields; }
    /// Call it when their texts have changed.
    void arrange();

protected:
    void resizeEvent(QResizeEvent * /*event*/) override { arrange(); }

private:
    Fields m_fields;
    std::array<QWidget *, 3> m_letters{};
};

} // namespace wg::ui
