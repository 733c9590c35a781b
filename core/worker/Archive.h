#pragma once

#include "core/worker/Fields.h"
#include "core/worker/Protocol.h"

#include <algorithm>
#include <cstring>

namespace wg::worker {

// Messages as bytes. Buffers travel as handles where they can, and a reader checks each length against what is left.

template <class Type>
concept PlainNumber = std::is_arithmetic_v<Type> || std::is_enum_v<Type>;

template <class Type>
concept PlainStruct = std::is_aggregate_v<Type>;

class Writer
{
public:
    explicit Writer(SharedValues *lent) : m_lent(lent) {}

    std::string bytes;

    void put(const PlainNumber auto &number) { bytes.append(reinterpret_cast<const char *>(&number), sizeof number); }
    void put(const PlainStruct auto &value)
    {
        visitFields(value, [this](const auto &...fields) { (put(fields), ...); });
    }
    void put(const std::string &text)
    {
        put(uint64_t{text.size()});
        bytes += text;
    }
    template <class Item>
    void put(const std::vector<Item> &items)
    {
        put(uint64_t{items.size()});
        for (const Item &item : items)
            put(item);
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
        std::visit([this](const auto &value) { put(value); }, choice);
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
        const std::string handle = values->handle();
        put(handle);
        put(values->size());
        if (handle.empty())
            bytes.append(reinterpret_cast<const char *>(values->data()), values->size());
        else if (m_lent)
            (*m_lent)[handle] = values;
    }

private:
    SharedValues *m_lent;
    std::vector<run::Values> m_seen{nullptr};
};

class Reader
{
public:
    Reader(std::string_view bytes, SharedValues *mapped) : m_rest(bytes), m_mapped(mapped) {}

    static void require(bool condition)
    {
        if (!condition)
            throw Error("A message between Warpglass and its worker was damaged.");
    }
    bool atEnd() const { return m_rest.empty(); }

    void get(bool &flag) { flag = take(1)[0] != 0; }
    void get(PlainNumber auto &number) { std::memcpy(&number, take(sizeof number).data(), sizeof number); }
    void get(PlainStruct auto &value)
    {
        visitFields(value, [this](auto &...fields) { (get(fields), ...); });
    }
    void get(std::string &text) { text = take(next<uint64_t>()); }
    template <class Item>
    void get(std::vector<Item> &items)
    {
        for (auto left = next<uint64_t>(); left > 0; --left)
            get(items.emplace_back());
    }
    template <class Key, class Value>
    void get(std::map<Key, Value> &items)
    {
        for (auto left = next<uint64_t>(); left > 0; --left)
            get(items[next<Key>()]);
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
        require(index < sizeof...(Types));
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
        require(number <= m_seen.size());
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
    std::string_view take(uint64_t count)
    {
        require(count <= m_rest.size());
        const std::string_view taken = m_rest.substr(0, count);
        m_rest.remove_prefix(count);
        return taken;
    }

    run::Values nextMemory()
    {
        const auto handle = next<std::string>();
        const auto size = next<uint64_t>();
        if (!handle.empty()) {
            require(m_mapped);
            return (*m_mapped)[handle] = std::make_shared<os::Memory>(handle, size);
        }
        const std::string_view bytes = take(size);
        const auto memory = std::make_shared<os::Memory>(size, os::Memory::Sharing::Private);
        std::memcpy(memory->data(), bytes.data(), size);
        return memory;
    }

    std::string_view m_rest;
    SharedValues *m_mapped;
    std::vector<run::Values> m_seen{nullptr};
};

} // namespace wg::worker
