#pragma once

#include <QProcessEnvironment>
#include <QSharedMemory>
#include <QTimer>

#include <functional>

namespace wg::worker {

/// Brings ssh's questions to a program that has no terminal. ssh starts warpglass-cli as its SSH_ASKPASS, which puts
/// the question into memory that only this user can map, and takes the answer out. Nothing listens on a socket.
class Prompts
{
public:
    explicit Prompts(std::function<void(const QString &question)> ask);
    /// A question that is still open gets no answer.
    ~Prompts();
    Prompts(const Prompts &) = delete;
    Prompts &operator=(const Prompts &) = delete;

    /// Makes an ssh with this environment ask here, by way of that warpglass-cli.
    void offerTo(QProcessEnvironment &environment, const QString &program) const;
    void answer(const QString &text);

private:
    void look();

    std::function<void(const QString &)> m_ask;
    QSharedMemory m_memory;
    QTimer m_looking;
};

/// If ssh has started this process to ask something, it does so, and gives the code to exit with.
std::optional<int> askForSsh(std::string_view argument);

} // namespace wg::worker
