#pragma once

#include <array>
#include <cctype>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace wg::fuzz {

/// Drops a word, a sign or a line, or puts another of the text's or an extreme number in its place. Changed bytes
/// seldom get past a lexer, and these do.
inline std::string withOtherWord(std::string_view text, unsigned seed)
{
    constexpr std::array<std::string_view, 12> numbers = {"0",
                                                          "1",
                                                          "-1",
                                                          "3",
                                                          "255",
                                                          "65536",
                                                          "2147483647",
                                                          "4294967295",
                                                          "4294967296",
                                                          "9223372036854775807",
                                                          "(-9223372036854775807-1)",
                                                          "1e308"};
    std::mt19937 random(seed);
    const bool takesLines = random() % 4 == 0;
    const auto continues = [&](unsigned char c) { return takesLines ? c != '\n' : std::isalnum(c) || c == '_'; };
    std::vector<std::string_view> words;
    for (size_t at = 0, end = 1; at < text.size(); at = end++) {
        while (end < text.size() && continues(text[end - 1]) && continues(text[end]))
            ++end;
        if (end > at + 1 || !std::isspace(static_cast<unsigned char>(text[at])))
            words.push_back(text.substr(at, end - at));
    }
    if (words.empty())
        return std::string(numbers[random() % numbers.size()]);

    const auto anyWord = [&] { return words[random() % words.size()]; };
    const std::string_view word = anyWord();
    const bool isNumber = std::isdigit(static_cast<unsigned char>(word[0])) != 0;
    const std::string_view other = isNumber && random() % 2 == 0 ? numbers[random() % numbers.size()]
                                   : random() % 3 == 0           ? std::string_view()
                                                                 : anyWord();
    return std::string(text).replace(word.data() - text.data(), word.size(), other);
}

} // namespace wg::fuzz
