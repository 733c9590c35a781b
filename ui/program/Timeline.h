#pragma once

#include "core/program/Recording.h"

#include <QAbstractTableModel>
#include <QCoreApplication>

namespace wg::ui {

/// What a program had the device do, a step to a row. It shares the recording.
class Timeline : public QAbstractTableModel
{
    Q_DECLARE_TR_FUNCTIONS(Timeline)

public:
    using QAbstractTableModel::QAbstractTableModel;

    void setRecording(std::shared_ptr<const program::Recording> recording);
    const program::Step &step(int row) const { return *m_rows[row].step; }
    /// How many launches have run once this row is done.
    quint64 launchesAfter(int row) const { return m_rows[row].launches; }

    int rowCount(const QModelIndex &parent = {}) const override { return parent.isValid() ? 0 : int(m_rows.size()); }
    int columnCount(const QModelIndex &parent = {}) const override { return parent.isValid() ? 0 : 3; }
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Row {
        const program::Step *step;
        quint64 launches;
    };

    QString describe(const Row &row) const;

    std::shared_ptr<const program::Recording> m_recording;
    std::vector<Row> m_rows;
};

} // namespace wg::ui
