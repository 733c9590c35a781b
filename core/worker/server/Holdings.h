#pragma once

#include "core/cells/Responder.h"
#include "core/worker/remote/Messages.h"

#include <list>

namespace wg::worker {

/// What a hub keeps for its client: large buffers, recordings, and the reductions of the planes last asked about.
class Holdings
{
public:
    /// Keeps the values, unless they are so small that they travel themselves. The handle is then empty.
    std::string hold(const run::Values &values);
    /// Throws Error if there are none.
    run::Values valuesAt(const std::string &handle) const;
    void release(const std::string &handle);

    /// Keeps the recording of the reply's report, if it has one, and adds the cells that the client will show at once.
    void prepare(ChannelReply &reply);
    /// Gives the request the recording that its own stands for.
    void complete(run::Request &request) const;

    std::shared_ptr<cells::Responder> responderFor(const PlaneQuestion &question);

private:
    std::map<std::string, run::Values> m_values;
    std::map<run::Values, std::shared_ptr<const program::Recording>> m_recordings;
    std::list<std::shared_ptr<cells::Responder>> m_responders; ///< The last that was used is first.
    uint64_t m_lastHandle = 0;
};

/// Throws Error if a range lies outside the values.
std::vector<char> bytesFor(const BytesQuestion &question);

} // namespace wg::worker
