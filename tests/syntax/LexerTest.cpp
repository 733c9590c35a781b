#include "core/syntax/Lexer.h"

#include <gtest/gtest.h>

#include <random>

namespace wg::syntax {
namespace {

/// With a space after each token, and `~` for a comment.
std::string split(std::string_view text, Reading reading = Reading::Expressions)
{
    std::string all;
    Lexer lexer(text, reading);
    while (const std::optional<Token> token = lexer.next())
        all.append(token->kind == Token::Kind::Comment ? "~" : token->text).append(" ");
    return all;
}

TEST(Lexer, JoinsMarksAsTheReadingNeeds)
{
    const std::string_view text = "k<<<a>>b>>> x+=y>=z->w ...##::";
    EXPECT_EQ(split(text), "k <<< a >> b >>> x + = y >= z -> w . . . # # :: ");
    EXPECT_EQ(split(text, Reading::Declarations), "k << < a > > b > > > x += y > = z -> w ... ## :: ");
}

TEST(Lexer, KeepsLiteralsWhole)
{
    EXPECT_EQ(split("1'000 1e-3f 0xe+1 .5 case 1:'a'"), "1'000 1e-3f 0xe + 1 .5 case 1 : 'a' ");
    EXPECT_EQ(split("u8R\"x(\n//)\")x\"a$b \"\\\"//\" 'open\nx"), "u8R\"x(\n//)\")x\" a$b \"\\\"//\" 'open x ");
}

TEST(Lexer, ABackslashContinuesACommentByOneLine)
{
    EXPECT_EQ(split("a // b \\\r\n c d\ne // f \\\n\ng"), "a ~ ~ e ~ g ");
}

TEST(Lexer, ALineEndsAfterItsContinuations)
{
    Lexer lexer("# a \\\n b /*\n*/ c // d\ne");
    EXPECT_EQ(lexer.restOfLine().size(), 4);
    EXPECT_EQ(lexer.line(), 3);
    EXPECT_TRUE(lexer.next().value().startsLine);
}

TEST(Lexer, EveryTokenOfAnyTextKnowsItsPlace)
{
    const std::string_view pieces[] = {"\n", "\r", "\\", " ", "/", "*", "\"", "'", "R",    "(",   ")",
                                       "1",  "e",  "+",  ".", "<", ">", "=",  "#", "\xc2", "\xa0"};
    std::mt19937 random(1);
    for (int round = 0; round < 4000; ++round) {
        std::string text;
        while (text.size() < 30)
            text += pieces[random() % std::size(pieces)];
        Lexer lexer(text, Reading(round % 2));
        size_t end = 0;
        while (const std::optional<Token> token = lexer.next()) {
            ASSERT_GE(token->offset, end) << text;
            end = token->offset + token->text.size();
            ASSERT_GT(end, token->offset) << text;
            ASSERT_EQ(text.substr(token->offset, token->text.size()), token->text);
            int line = 1;
            size_t lineStart = 0;
            for (size_t at = 0; at < token->offset; ++at) {
                if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n')) {
                    ++line;
                    lineStart = at + 1;
                }
            }
            ASSERT_EQ(token->line, line) << text;
            ASSERT_EQ(token->column, token->offset - lineStart + 1) << text;
        }
    }
}

} // namespace
} // namespace wg::syntax
