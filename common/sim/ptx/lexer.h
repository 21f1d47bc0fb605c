// Cuts PTX text into tokens, one at a time.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sim/ptx/module.h"

namespace sim::ptx {

struct Token {
    enum Kind : std::uint8_t { kEnd, kWord, kDirective, kNumber, kString, kPunctuation };

    Kind kind = kEnd;
    std::string_view text;
};

class Lexer {
public:
    explicit Lexer(std::string_view text) : rest_(text) { advance(); }

    [[nodiscard]] const Token& peek() const { return next_; }
    [[nodiscard]] bool at(Token::Kind kind) const { return next_.kind == kind; }
    [[nodiscard]] bool at(std::string_view text) const { return next_.text == text; }

    // Consumes the next token only if it is `text`.
    bool accept(std::string_view text);

    // These consume a token, and throw ParseError when it is not what they ask for.
    Token take();
    void expect(std::string_view text);
    std::string word();
    std::string quoted();
    Operand number();  // with its sign
    std::uint64_t integer();

    void skipPast(std::string_view text);
    [[noreturn]] void fail(const std::string& problem) const;

private:
    void skipBlanks();
    void advance();

    std::string_view rest_;
    Token next_;
    int line_ = 1;
};

}  // namespace sim::ptx
