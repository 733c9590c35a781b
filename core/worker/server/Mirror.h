#pragma once

#include "core/worker/remote/Messages.h"

#include <QDateTime>
#include <QTemporaryDir>

namespace wg::worker {

/// A remote client's files, in a temporary folder that stands for the root of its machine.
class Mirror
{
public:
    /// Each file's size and time, by the client's path.
    using Inventory = std::map<std::string, std::pair<qint64, QDateTime>>;

    /// These three throw Error.
    Mirror();
    void store(const FileCopy &copy) const;
    /// Points the order's request at the copies.
    void redirect(ChannelOrder &order) const;

    /// The text with its paths made the client's again.
    std::string restore(std::string text) const;
    Inventory inventory() const;
    /// Adds those of the outputs that have changed since then to the reply, and a warning on any other new file.
    void collect(const Inventory &before, const std::vector<std::string> &outputs, ChannelReply &reply) const;

private:
    QString mirrored(const std::string &path) const;

    QTemporaryDir m_folder;
    std::string m_root;
};

} // namespace wg::worker
