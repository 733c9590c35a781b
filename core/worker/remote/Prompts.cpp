#include "core/worker/remote/Prompts.h"

#include <QThread>
#include <QUuid>

#include <cstdio>
#include <mutex>

namespace wg::worker {
namespace {

constexpr const char *deskVariable = "WARPGLASS_PROMPTS";
constexpr int lookMilliseconds = 40;

/// What both processes map. They touch it only while they hold its lock.
struct Desk {
    enum class State : uint8_t { Free, Asked, Seen, Answered, Closed };

    void put(State next, const QByteArray &bytes)
    {
        state = next;
        text.fill(0);
        qstrncpy(text.data(), bytes.constData(), text.size());
    }

    State state;
    uint32_t looks; ///< It stands still once the window has crashed.
    std::array<char, 4096> text;
};

Desk &deskIn(QSharedMemory &memory)
{
    return *static_cast<Desk *>(memory.data());
}

} // namespace

Prompts::Prompts(std::function<void(const QString &)> ask)
    : m_ask(std::move(ask)), m_memory(QUuid::createUuid().toString(QUuid::Id128))
{
    m_looking.callOnTimeout([this] { look(); });
    if (m_memory.create(sizeof(Desk)))
        m_looking.start(lookMilliseconds);
}

Prompts::~Prompts()
{
    if (!m_memory.isAttached())
        return;
    const std::lock_guard lock(m_memory);
    deskIn(m_memory).put(Desk::State::Closed, {});
}

void Prompts::offerTo(QProcessEnvironment &environment, const QString &program) const
{
    environment.insert("SSH_ASKPASS", program);
    environment.insert("SSH_ASKPASS_REQUIRE", "force");
    environment.insert(deskVariable, m_memory.key());
}

void Prompts::look()
{
    std::unique_lock lock(m_memory);
    Desk &desk = deskIn(m_memory);
    ++desk.looks;
    if (desk.state != Desk::State::Asked)
        return;
    const QString question = QString::fromUtf8(desk.text.data());
    desk.put(Desk::State::Seen, {});
    lock.unlock();
    m_ask(question);
}

void Prompts::answer(const QString &text)
{
    if (!m_memory.isAttached())
        return;
    const std::lock_guard lock(m_memory);
    if (deskIn(m_memory).state == Desk::State::Seen)
        deskIn(m_memory).put(Desk::State::Answered, text.toUtf8());
}

std::optional<int> askForSsh(std::string_view argument)
{
    if (!qEnvironmentVariableIsSet(deskVariable) || argument == "worker")
        return {};
    QSharedMemory memory(qEnvironmentVariable(deskVariable));
    if (!memory.attach())
        return 1;
    Desk &desk = deskIn(memory);
    if (const std::lock_guard lock(memory); desk.state != Desk::State::Closed)
        desk.put(Desk::State::Asked, QByteArray(argument.data(), qsizetype(argument.size())));

    constexpr int mostIdleRounds = 30'000 / lookMilliseconds;
    uint32_t looks = 0;
    for (int idleRounds = 0; idleRounds < mostIdleRounds; QThread::msleep(lookMilliseconds)) {
        const std::lock_guard lock(memory);
        if (desk.state == Desk::State::Closed)
            break;
        if (desk.state == Desk::State::Answered) {
            std::puts(desk.text.data());
            desk.put(Desk::State::Free, {});
            return 0;
        }
        idleRounds = std::exchange(looks, desk.looks) == desk.looks ? idleRounds + 1 : 0;
    }
    return 1;
}

} // namespace wg::worker
