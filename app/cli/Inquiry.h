#pragma once

#include "core/worker/Replayer.h"

namespace wg::cli {

/// Asks about one lab, and waits for each answer with a status line.
class Inquiry
{
public:
    explicit Inquiry(const run::Request &request);

    /// Throws replay::Failure.
    template <class Result>
    Result ask(replay::Query query)
    {
        replay::Answer answer = await(std::move(query));
        if (auto *result = std::get_if<Result>(&answer))
            return std::move(*result);
        throw std::get<replay::Failure>(std::move(answer));
    }

private:
    replay::Answer await(replay::Query query);

    worker::Replayer m_replayer;
};

} // namespace wg::cli
