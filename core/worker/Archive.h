#pragma once

#include "core/worker/Enumerators.h"
#include "core/worker/Fields.h"
#include "core/worker/Frames.h"
#include "core/worker/Soundness.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace wg::worker {

// Messages as bytes. Buffers travel as handles where they can, and a reader checks each length against what is left.

template <class Type>
concept PlainNumber = std::is_arithmetic_v<Type> || std::is_enum_v<Type>;

/// Any bytes make one, so a list of them is copied at once.
template <class Type>
concept RawNumber = (std::is_arithmetic_v<Type> && !std::is_same_v<Type, bool>) || std::is_same_v<Type, std::byte>;

template <class Type>
concept PlainStruct = std::is_aggregate_v<Type>;

class Writer
{
public:
    explicit Writer(Writing writing) : m_writing(std::move(writing)) {}

    std::string bytes;

    void put(const PlainNumber auto &number) { bytes.append(reinterpret_cast<const char *>(&number), sizeof number); }
    void put(const PlainStruct auto &value)
    {
        visitFields(value, [&](const auto &...fields) { (put(fields), ...); });
    }
    void put(const std::string &text)
    {
        if (m_writing.editText)
            return putText(m_writing.editText(text));
        putText(text);
    }
    template <class Item, size_t Size>
    void put(const std::array<Item, Size> &items)
    {
        for (const Item &item : items)
            put(item);
    }
    template <class Item>
    void put(const std::vector<Item> &items)
    {
        put(uint64_t{items.size()});
        if constexpr (RawNumber<Item>) {
            bytes.append(reinterpret_cast<const char *>(items.data()), items.size() * sizeof(Item));
        } else {
            for (const Item &item : items)
                put(item);
        }
    }
    template <class Key, class Value>
    void put(const std::map<Key, Value> &items)
    {
        put(uint64_t{items.size()});
        for (const auto &[key, value] : items) {
            put(key);
            put(value);
        }
    }
    template <class Value>
    void put(const std::optional<Value> &value)
    {
        put(value.has_value());
        if (value)
            put(*value);
    }
    template <class... Types>
    void put(const std::variant<Types...> &choice)
    {
        put(uint64_t{choice.index()});
        std::visit([&](const auto &value) { put(value); }, choice);
    }
    void put(const std::shared_ptr<const program::Recording> &recording)
    {
        put(recording != nullptr);
        if (recording)
            put(*recording);
    }
    /// By its number in the message, and in full only the first time.
    void put(const run::Values &values)
    {
        const uint64_t number = std::ranges::find(m_seen, values) - m_seen.begin();
        put(number);
        if (number < m_seen.size())
            return;
        m_seen.push_back(values);
        const std::string handle = m_writing.handleOf(values);
        putText(handle);
        put(values->size());
        if (handle.empty())
            bytes.append(reinterpret_cast<const char *>(values->data()), values->size());
    }

private:
    void putText(std::string_view text)
    {
        put(uint64_t{text.size()});
        bytes += text;
    }

    Writing m_writing;
    std::vector<run::Values> m_seen{nullptr};
};

class Reader
{
public:
    Reader(std::string_view bytes, Reading reading) : m_rest(bytes), m_reading(std::move(reading)) {}

    bool atEnd() const { return m_rest.empty(); }

    void get(bool &flag) { flag = take(1)[0] != 0; }
    template <PlainNumber Number>
    void get(Number &number)
    {
        std::memcpy(&number, take(sizeof number).data(), sizeof number);
        if constexpr (!std::is_convertible_v<Number, double>)
            requireIntact(isEnumerator(number));
    }
    void get(PlainStruct auto &value)
    {
        requireIntact(++m_depth <= deepest);
        visitFields(value, [&](auto &...fields) { (get(fields), ...); });
        --m_depth;
        if constexpr (requires { isSound(value); })
            requireIntact(isSound(value));
        if constexpr (requires { vet(value.file); })
            vet(value.file);
        if constexpr (requires { vet(value.path); })
            vet(value.path);
        if constexpr (requires { vet(value.headers); })
            vet(value.headers);
    }
    void get(std::string &text) { text = take(next<uint64_t>()); }
    template <class Item, size_t Size>
    void get(std::array<Item, Size> &items)
    {
        for (Item &item : items)
            get(item);
    }
    template <class Item>
    void get(std::vector<Item> &items)
    {
        const auto count = next<uint64_t>();
        requireIntact(count <= m_rest.size());
        if constexpr (RawNumber<Item>) {
            const std::string_view bytes = take(count * sizeof(Item));
            items.resize(count);
            std::ranges::copy(bytes, reinterpret_cast<char *>(items.data()));
        } else {
            while (items.size() < count)
                get(items.emplace_back());
        }
    }
    template <class Key, class Value>
    void get(std::map<Key, Value> &items)
    {
        for (auto left = next<uint64_t>(); left > 0; --left) {
            Value &value = items[next<Key>()];
            value = next<Value>();
        }
    }
    template <class Value>
    void get(std::optional<Value> &value)
    {
        value = next<bool>() ? std::optional(next<Value>()) : std::nullopt;
    }
    template <class... Types>
    void get(std::variant<Types...> &choice)
    {
        const auto index = next<uint64_t>();
        requireIntact(index < sizeof...(Types));
        size_t candidate = 0;
        ((candidate++ == index ? void(choice = next<Types>()) : void()), ...);
    }
    void get(std::shared_ptr<const program::Recording> &recording)
    {
        recording = next<bool>() ? std::make_shared<program::Recording>(next<program::Recording>()) : nullptr;
    }
    void get(run::Values &values)
    {
        const auto number = next<uint64_t>();
        requireIntact(number <= m_seen.size());
        if (number == m_seen.size())
            m_seen.push_back(nextMemory());
        values = m_seen[number];
    }

    template <class Type>
    Type next()
    {
        Type value{};
        get(value);
        return value;
    }

private:
    static constexpr int deepest = 200;

    std::string_view take(uint64_t count)
    {
        requireIntact(count <= m_rest.size());
        const std::string_view taken = m_rest.substr(0, count);
        m_rest.remove_prefix(count);
        return taken;
    }

    void vet(std::string &path) const
    {
        if (m_reading.vetPath)
            m_reading.vetPath(path);
    }

    void vet(std::vector<std::string> &paths) const
    {
        for (std::string &path : paths)
            vet(path);
    }

    run::Values nextMemory()
    {
        const auto handle = next<std::string>();
        const auto size = next<uint64_t>();
        if (!handle.empty())
            return m_reading.valuesAt(handle, size);
        const std::string_view bytes = take(size);
        const auto memory = std::make_shared<os::Memory>(size, os::Memory::Sharing::Private);
        std::memcpy(memory->data(), bytes.data(), size);
        return memory;
    }

    std::string_view m_rest;
    Reading m_reading;
    std::vector<run::Values> m_seen{nullptr};
    int m_depth = 0;
};

template <class Message>
std::string frameOf(const Message &message, Writing writing)
{
    Writer writer(std::move(writing));
    writer.put(FrameLength{});
    writer.put(message);
    const FrameLength length = writer.bytes.size() - sizeof length;
    std::memcpy(writer.bytes.data(), &length, sizeof length);
    return std::move(writer.bytes);
}

template <class Message>
Message messageIn(std::string_view payload, Reading reading)
{
    Reader reader(payload, std::move(reading));
    auto message = reader.next<Message>();
    requireIntact(reader.atEnd());
    return message;
}

} // namespace wg::worker
