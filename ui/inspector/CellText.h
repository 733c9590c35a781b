#pragma once

#include "core/cells/Measures.h"

#include <QCoreApplication>

namespace wg::ui {

/// Cells in words. All of it is plain text, and any thread may ask.
class CellText
{
    Q_DECLARE_TR_FUNCTIONS(CellText)

public:
    /// The number alone, exactly.
    static QString value(const cells::Plane &plane, uint64_t position, buffer::Notation notation);
    /// "C[3][5]", "points[7].x"
    static QString name(const run::Buffer &buffer, cells::Cell cell);
    /// Its name, all its values, and how they differ.
    static QString describe(const cells::Subject &subject, cells::Cell cell, buffer::Notation notation);
    static QString describe(const cells::Summary &summary);
    /// The type and shape, and how the buffer compares.
    static QString describe(const run::Buffer &buffer);

    static QString rowLabel(const cells::Plane &plane, uint64_t row);
    static QString columnLabel(const cells::Plane &plane, uint64_t column);
    static QString laneLabel(const cells::Plane &plane, uint64_t lane);
    /// Rows of values with tabs between them.
    static QString table(const cells::Plane &plane, const cells::Rect &rect, buffer::Notation notation);

    struct Target {
        const run::Buffer *buffer = nullptr;
        uint64_t element = 0;
        QString problem;
    };
    /// Reads "17", "3, 5", "[3][5]" or "C[3][5]". One number is a flat index.
    static Target parseIndex(const QString &text, const run::Buffer &shown,
                             const std::vector<std::shared_ptr<const cells::Subject>> &subjects);
};

} // namespace wg::ui
