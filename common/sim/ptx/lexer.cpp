#include "sim/ptx/lexer.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>

namespace sim::ptx {
namespace {

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isNameCharacter(char c) {
    return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

// Opcodes and special registers keep their dots; a run of directives splits at them.
std::size_t nameLength(std::string_view text, bool withDots) {
    std::size_t length = 1;
    while (length < text.size()) {
        if (text.substr(length, 2) == "::") {
            length += 2;
        } else if (isNameCharacter(text[length]) || (withDots && text[length] == '.')) {
            ++length;
        } else {
            break;
        }
    }
    return length;
}

std::size_t numberLength(std::string_view text) {
    const std::size_t length = nameLength(text, true);
    const bool isDecimal = text.substr(0, length).find_first_of("xXfFdD") == std::string_view::npos;
    const bool endsInExponent = isDecimal && (text[length - 1] == 'e' || text[length - 1] == 'E');
    if (endsInExponent && length < text.size() && (text[length] == '-' || text[length] == '+')) {
        return length + nameLength(text.substr(length), false);
    }
    return length;
}

std::size_t stringLength(std::string_view text) {
    std::size_t length = 1;
    while (length < text.size() && text[length] != '"') {
        length += text[length] == '\\' ? 2 : 1;
    }
    return std::min(length + 1, text.size());
}

std::optional<Operand> digitsOf(Operand::Kind kind, std::string_view digits, int base) {
    Operand operand;
    operand.kind = kind;
    const char* end = digits.data() + digits.size();
    const auto [stop, error] =
        std::from_chars(digits.data(), digits.data() + digits.size(), operand.value, base);
    if (error != std::errc() || stop != end) {
        return std::nullopt;
    }
    return operand;
}

std::optional<Operand> literalOf(std::string_view text) {
    if (text.back() == 'U') {
        text.remove_suffix(1);
    }
    if (text.size() > 2 && text[0] == '0') {
        const char form = static_cast<char>(text[1] | ('a' - 'A'));
        if (form == 'x') {
            return digitsOf(Operand::kInteger, text.substr(2), 16);
        }
        if (form == 'b') {
            return digitsOf(Operand::kInteger, text.substr(2), 2);
        }
        if (form == 'f') {
            return digitsOf(Operand::kFloat32, text.substr(2), 16);
        }
        if (form == 'd') {
            return digitsOf(Operand::kFloat64, text.substr(2), 16);
        }
    }
    if (text.find_first_of(".eE") == std::string_view::npos) {
        return digitsOf(Operand::kInteger, text, text[0] == '0' ? 8 : 10);
    }
    double real = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), text.data() + text.size(), real).ptr != end) {
        return std::nullopt;
    }
    Operand operand;
    operand.kind = Operand::kFloat64;
    std::memcpy(&operand.value, &real, sizeof real);
    return operand;
}

}  // namespace

bool Lexer::accept(std::string_view text) {
    if (!at(text)) {
        return false;
    }
    advance();
    return true;
}

Token Lexer::take() {
    if (at(Token::kEnd)) {
        fail("the text ends too early");
    }
    const Token token = next_;
    advance();
    return token;
}

void Lexer::expect(std::string_view text) {
    if (!accept(text)) {
        fail("expected " + std::string(text));
    }
}

std::string Lexer::word() {
    if (!at(Token::kWord)) {
        fail("expected a name");
    }
    return std::string(take().text);
}

// File names arrive with C's escapes, and bytes beyond ASCII in octal.
std::string Lexer::quoted() {
    if (!at(Token::kString)) {
        fail("expected a string");
    }
    const std::string_view text = take().text;
    std::string plain;
    for (std::size_t i = 1; i + 1 < text.size(); ++i) {
        if (text[i] != '\\') {
            plain += text[i];
        } else if (const auto octal = digitsOf(Operand::kInteger, text.substr(i + 1, 3), 8)) {
            plain += static_cast<char>(octal->value);
            i += 3;
        } else {
            plain += text[++i];
        }
    }
    return plain;
}

Operand Lexer::number() {
    const bool isNegative = accept("-");
    std::optional<Operand> literal = at(Token::kNumber) ? literalOf(next_.text) : std::nullopt;
    if (!literal) {
        fail("expected a number");
    }
    advance();
    if (isNegative && literal->kind == Operand::kInteger) {
        literal->value = 0 - literal->value;
    } else if (isNegative) {
        literal->value ^= 1ULL << (literal->kind == Operand::kFloat32 ? 31 : 63);
    }
    return *literal;
}

std::uint64_t Lexer::integer() {
    const Operand literal = number();
    if (literal.kind != Operand::kInteger) {
        fail("expected a whole number");
    }
    return literal.value;
}

void Lexer::skipPast(std::string_view text) {
    while (!accept(text)) {
        take();
    }
}

void Lexer::fail(const std::string& problem) const {
    throw ParseError("line " + std::to_string(line_) + " of the PTX, at '" +
                     std::string(next_.text.substr(0, 40)) + "': " + problem);
}

void Lexer::skipBlanks() {
    while (!rest_.empty()) {
        std::size_t length = 1;
        if (rest_.substr(0, 2) == "//") {
            length = std::min(rest_.find('\n'), rest_.size());
        } else if (rest_.substr(0, 2) == "/*") {
            length = std::min(rest_.find("*/", 2), rest_.size() - 2) + 2;
        } else if (static_cast<unsigned char>(rest_[0]) > ' ') {
            return;
        }
        line_ += static_cast<int>(std::count(rest_.begin(), rest_.begin() + length, '\n'));
        rest_.remove_prefix(length);
    }
}

void Lexer::advance() {
    skipBlanks();
    if (rest_.empty()) {
        next_ = {};
    } else if (isDigit(rest_[0])) {
        next_ = {Token::kNumber, rest_.substr(0, numberLength(rest_))};
    } else if (isNameCharacter(rest_[0]) || rest_[0] == '%') {
        next_ = {Token::kWord, rest_.substr(0, nameLength(rest_, true))};
    } else if (rest_[0] == '.') {
        next_ = {Token::kDirective, rest_.substr(0, nameLength(rest_, false))};
    } else if (rest_[0] == '"') {
        next_ = {Token::kString, rest_.substr(0, stringLength(rest_))};
    } else {
        next_ = {Token::kPunctuation, rest_.substr(0, 1)};
    }
    rest_.remove_prefix(next_.text.size());
}

}  // namespace sim::ptx
