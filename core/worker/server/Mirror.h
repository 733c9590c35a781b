#pragma once

#include "core/worker/Protocol.h"

#include <QTemporaryDir>

namespace wg::worker {

/// A remote client's files, in a temporary folder that stands for the root of its machine.
class Mirror
{
public:
    /// Writes the files, and points the request at them. Throws Error.
    Mirror(const Attachments &files, run::Request &request);

    /// Makes the paths in an answer the client's again.
    void restorePaths(Answer &answer) const;

private:
    QString mirrored(const std::string &path) const;

    QTemporaryDir m_root;
};

} // namespace wg::worker
