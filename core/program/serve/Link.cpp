#include "core/program/serve/Link.h"

#include "core/base/Phrase.h"
#include "core/compile/Types.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace wg::program {
namespace {

using Received = os::Child::Received;

template <class Value>
std::span<std::byte> writableBytesOf(Value &value)
{
    return std::as_writable_bytes(std::span(&value, 1));
}

} // namespace

std::string Call::argument(size_t index) const
{
    const compile::Tokens tokens = compile::lex(argumentText).code;
    const std::vector<compile::TokenRange> arguments = compile::splitAtCommas(tokens, {0, tokens.size() - 2});
    return index < arguments.size() ? compile::spell(tokens, arguments[index]) : std::string();
}

std::string Call::operand(size_t side) const
{
    // Each pointer of a pitched copy is followed by its pitch.
    const size_t index = function.starts_with("cudaMemcpy2D") ? 2 * side : side;
    const std::string text =
        function.starts_with("cudaMemcpy3D") || function == "cudaMemcpyPeer" ? "" : argument(index);
    return !text.empty() ? text : side == 0 ? phrase("the destination") : phrase("the source");
}

std::string Call::type(size_t index) const
{
    const std::string text = ptx::demangle("_ZTS" + types);
    const size_t open = text.find("(*)(");
    if (open == std::string::npos)
        return {};
    return Call{.argumentText = text.substr(open + 4, text.size() - open - 5)}.argument(index);
}

std::optional<compile::Type> Call::pointee(size_t index) const
{
    const std::string type = this->type(index);
    const std::string plain = type.substr(0, std::min(type.find_first_of("*("), type.find(" const")));
    const std::optional<compile::Type> found = compile::builtInType(plain.substr(0, plain.find_last_not_of(' ') + 1));
    return found && found->bytes > 0 && plain != type ? found : std::nullopt;
}

Received Link::nextCall(Call &call, os::Child::Deadline deadline)
{
    WgMessage message = m_unread.value_or(WgMessage());
    if (!std::exchange(m_unread, std::nullopt)) {
        if (const Received received = m_child.receive(writableBytesOf(message), deadline); received != Received::All)
            return received;
    }
    // The program shares its memory with its end of the channel, and may have overwritten it.
    if (message.kind != WgKind::Call || message.payloadBytes > wgChunkBytes ||
        size_t(message.unit) >= m_program.units.size())
        return Received::Closed;
    std::string payload(message.payloadBytes, '\0');
    if (const Received received = m_child.receive(std::as_writable_bytes(std::span(payload)));
        received != Received::All)
        return received;

    size_t at = 0;
    std::string file;
    for (std::string *text : {&call.operation, &call.function, &file, &call.argumentText, &call.types}) {
        *text = payload.c_str() + at;
        at = std::min(at + text->size() + 1, payload.size());
    }
    call.data = payload.substr(at);
    call.place = m_program.units[message.unit].placeOf(file, message.line);
    std::ranges::copy(message.values, call.values.begin());
    return Received::All;
}

void Link::send(WgMessage message, std::span<const std::byte> payload)
{
    message.payloadBytes = uint32_t(payload.size());
    m_child.send(writableBytesOf(message));
    m_child.send(payload);
}

void Link::receiveData(std::span<std::byte> to)
{
    while (!to.empty()) {
        WgMessage message{};
        if (m_child.receive(writableBytesOf(message)) != Received::All)
            throw Hangup();
        if (message.kind != WgKind::Data || message.payloadBytes > to.size()) {
            m_unread = message;
            throw Hangup();
        }
        if (m_child.receive(to.first(message.payloadBytes)) != Received::All)
            throw Hangup();
        to = to.subspan(message.payloadBytes);
    }
}

uint64_t Link::receiveAnswer()
{
    uint64_t answer = 0;
    receiveData(writableBytesOf(answer));
    return answer;
}

void Link::read(std::span<std::byte> to, uint64_t address)
{
    send({WgKind::Read, 0, 0, 0, {address, to.size()}});
    receiveData(to);
}

void Link::write(uint64_t address, std::span<const std::byte> from)
{
    for (size_t at = 0; at < from.size(); at += wgChunkBytes)
        send({WgKind::Write, 0, 0, 0, {address + at}},
             from.subspan(at, std::min<size_t>(wgChunkBytes, from.size() - at)));
}

void Link::print(std::string_view text)
{
    for (size_t at = 0; at < text.size(); at += wgChunkBytes)
        send({WgKind::Print}, std::as_bytes(std::span(text.substr(at, wgChunkBytes))));
}

uint64_t Link::map(uint64_t address, uint64_t bytes, std::string_view handle)
{
    send({WgKind::Map, 0, 0, 0, {address, bytes}}, std::as_bytes(std::span(handle)));
    return receiveAnswer();
}

bool Link::isHostMemory(uint64_t address)
{
    send({WgKind::Probe, 0, 0, 0, {address}});
    return receiveAnswer() != 0;
}

WgHostObject Link::findHostObject(uint64_t address)
{
    WgHostObject object{};
    send({WgKind::Find, 0, 0, 0, {address}});
    receiveData(writableBytesOf(object));
    object.name[sizeof object.name - 1] = 0;
    return object;
}

host::Place Link::placeOfBacktrace(const Call &call, int skipped) const
{
    std::vector<uint64_t> frames(std::min(call.data.size(), backtraceBytes) / sizeof(uint64_t));
    std::memcpy(frames.data(), call.data.data(), frames.size() * sizeof(uint64_t));
    return placeOf(std::move(frames), skipped);
}

host::Place Link::placeOf(std::vector<uint64_t> returnAddresses, int skipped) const
{
    std::erase(returnAddresses, 0);
    // A return address is that of the next instruction, which may be on the next line.
    for (uint64_t &frame : returnAddresses)
        --frame;
    host::Place found;
    for (const std::string &text :
         returnAddresses.empty() ? std::vector<std::string>() : host::linesAt(m_program.executable, returnAddresses)) {
        const size_t colon = text.rfind(':');
        for (const Unit &unit : m_program.units) {
            const host::Place place = unit.placeOf(text.substr(0, colon), std::atoi(text.c_str() + colon + 1));
            if (place.line > 0) {
                found = place;
                if (skipped-- == 0)
                    return found;
                break;
            }
        }
    }
    return found;
}

} // namespace wg::program
