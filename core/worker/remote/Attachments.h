#pragma once

#include "core/worker/remote/Messages.h"

#include <QString>

#include <set>

namespace wg::worker {

inline constexpr uint64_t maxAttachedBytes = uint64_t{1} << 30;

/// The files of this machine that labs have named, of which a hub has copies. Nothing else is read or written for it.
class Attachments
{
public:
    /// Sets the order's outputs, and gives what brings the hub's copies up to date for it. They are a lab's data
    /// files, the headers that it names by a relative path, and the files that a program's strings and arguments name.
    /// One that is missing is left to the worker to report. Throws Error if they are too large.
    std::vector<FileCopy> prepare(ChannelOrder &order);

    /// Makes a path from the hub that no lab has named into a mere label, which no view can open.
    void vet(std::string &path) const;
    /// Whether the channel's last order lets its program write that file.
    bool isOutput(uint32_t channel, const FileCopy &output) const;
    /// Throws Error.
    void writeOutput(const FileCopy &output);

private:
    struct Copy {
        QString source; ///< As the lab reaches it, which may be through a link.
        QByteArray stamp;
    };

    std::map<std::string, Copy> m_copies; ///< By clean, absolute path.
    std::set<std::string> m_named;
    std::map<uint32_t, std::vector<std::string>> m_outputs; ///< By channel.
};

} // namespace wg::worker
