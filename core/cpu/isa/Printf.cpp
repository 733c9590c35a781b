#include "core/cpu/isa/Printf.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <string_view>

namespace wg::cpu::isa {
namespace {

/// Keeps a mistaken width or precision from taking gigabytes.
constexpr int maxFieldSize = 4096;

class Formatter
{
public:
    Formatter(std::string_view format, const PrintfArguments &arguments) : m_rest(format), m_arguments(arguments) {}

    Printed run()
    {
        while (!m_rest.empty()) {
            m_printed.text += take(m_rest.find('%'));
            if (!m_rest.empty())
                convert();
        }
        return std::move(m_printed);
    }

private:
    std::string_view take(size_t count)
    {
        const std::string_view taken = m_rest.substr(0, count);
        m_rest.remove_prefix(taken.size());
        return taken;
    }

    std::string_view takeAll(std::string_view characters) { return take(m_rest.find_first_not_of(characters)); }

    /// Each argument is aligned to its size.
    uint64_t next(uint32_t bytes)
    {
        const uint32_t offset = (m_offset + bytes - 1) / bytes * bytes;
        m_offset = offset + bytes;
        ++m_printed.argumentCount;
        return m_arguments.read(offset, bytes);
    }

    int takeNumber()
    {
        if (m_rest.starts_with('*')) {
            take(1);
            return std::clamp(int32_t(next(4)), -maxFieldSize, maxFieldSize);
        }
        int number = 0;
        for (const char digit : takeAll("0123456789"))
            number = std::min(number * 10 + (digit - '0'), maxFieldSize);
        return number;
    }

    template <class Value>
    void append(const std::string &conversion, Value value)
    {
        const std::string format = '%' + std::string(m_flags) + "*.*" + conversion;
        std::string text(std::max(0, std::snprintf(nullptr, 0, format.c_str(), m_width, m_precision, value)), '\0');
        std::snprintf(text.data(), text.size() + 1, format.c_str(), m_width, m_precision, value);
        m_printed.text += text;
    }

    void convert()
    {
        const std::string_view start = m_rest;
        take(1);
        m_flags = takeAll("#0- +");
        m_width = takeNumber();
        m_precision = -1;
        if (m_rest.starts_with('.')) {
            take(1);
            m_precision = takeNumber();
        }
        const std::string_view size = takeAll("hlzjt");
        const std::string type(take(1));
        const auto isAmong = [&](std::string_view types) { return !type.empty() && types.find(type) != types.npos; };

        if (isAmong("diouxX")) {
            // A device's `long` is as wide as the host's.
            const bool wide = size == "l" ? sizeof(long) == 8 : !size.empty() && size[0] != 'h';
            if (wide)
                append("ll" + type, static_cast<unsigned long long>(next(8)));
            else
                append(std::string(size.substr(0, 2)) + type, uint32_t(next(4)));
        } else if (isAmong("fFeEgGaA")) {
            append(type, std::bit_cast<double>(next(8)));
        } else if (type == "c") {
            append(type, int(next(4)));
        } else if (type == "s") {
            const uint64_t address = next(8);
            append(type, address ? m_arguments.string(address).c_str() : "(null)");
        } else if (type == "p") {
            appendPointer(next(8));
        } else {
            m_printed.text += type == "%" ? "%" : start.substr(0, start.size() - m_rest.size());
        }
    }

    void appendPointer(unsigned long long address)
    {
        const std::string flags = '#' + std::string(m_flags);
        m_flags = flags;
        if (address)
            append("llx", address);
        else
            append("s", "(nil)");
        m_flags = {};
    }

    std::string_view m_rest;
    const PrintfArguments &m_arguments;
    Printed m_printed;
    uint32_t m_offset = 0;
    std::string_view m_flags;
    int m_width = 0;
    int m_precision = -1;
};

} // namespace

Printed formatPrintf(std::string_view format, const PrintfArguments &arguments)
{
    return Formatter(format, arguments).run();
}

} // namespace wg::cpu::isa
